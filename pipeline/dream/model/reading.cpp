#include "storage/sessions/reading.hpp"

#include <algorithm>

#include "config/embedded.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/dream/model/grounding.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::dream::model {
namespace {

constexpr std::size_t longest_reading_answer = 1000;
constexpr std::size_t most_known_facts = 20;

/// A session with all that was made of it. The story points into it, so it never moves.
struct studied_session {
  studied_session(session stored, gather::gathered surroundings)
      : source{std::move(stored)},
        dream{std::move(surroundings)},
        told{episodes::read_story(source, dream.where.project.checkout)} {}

  session source;
  gather::gathered dream;
  episodes::story told;
  /// Its stored facts, and all that the built-in extractors find: a forgotten fact must not return
  /// in new words.
  std::vector<extract::suggestion> known;
  excerpt part;
};

bool restates(const extract::lead& found, const extract::suggestion& known) {
  const auto terms = text::terms_in(found.text);
  const auto others = text::terms_in(known.proposed.text);
  const auto shared = text::count_shared(terms, others);
  const bool has_same_source = contains(known.proposed.support, found.event, &evidence::event);
  return has_same_source ? 2 * shared >= std::min(terms.size(), others.size())
                         : 4 * shared >= 3 * terms.size();
}

void quarantine_for(fact& item, redact::threat danger) {
  tag::drop_reason(item.tags);
  item.place.shelf = fact_shelf::quarantine;
  item.tags.push_back(tag::for_reason(name(danger)));
}

result<understood> understand_reading(const studied_session& studied, std::string_view answer,
                                      const std::string& model) {
  GITMEM_TRY(const auto proposals, proposals_in(answer));
  understood outcome{.proposed = proposals.size()};
  for (const auto& offered : proposals) {
    const auto found = ground(offered, studied.part.lines);
    if (!found) {
      ++outcome.ungrounded;
      continue;
    }
    if (contains(found->text, "[REDACTED") ||
        std::ranges::any_of(studied.known,
                            [&](const auto& known) { return restates(*found, known); }))
      continue;
    auto item = extract::suggestion_of(*found, studied.told, studied.dream).proposed;
    item.from.extracted_by = format("{}{}", facts::model_prefix, model);
    // A model may have put a planted order into milder words.
    if (const auto danger = redact::screen(offered.quote))
      quarantine_for(item, *danger);
    outcome.given.proposals.push_back(std::move(item));
  }
  return outcome;
}

std::string reading_text(const studied_session& studied, const private_filter& filter) {
  const auto& lines = studied.part.lines;
  strings known;
  for (const auto& [item, does, is_news] : studied.known)
    if (does == extract::effect::asserts && is_active(item) && known.size() < most_known_facts &&
        item.support.front().event >= lines.front().event &&
        item.support.front().event < studied.part.end && !is_confidential(item.place))
      add_once(known, filter.cleared(item.text));
  return known.empty() ? render(lines)
                       : format("{}\nKnown already:\n- {}\n", render(lines), join(known, "\n- "));
}

}  // namespace

result<std::optional<inquiry>> next_reading(bookmarks& marks, const private_filter& filter,
                                            const storage::memory& memory, const workspace& where) {
  GITMEM_TRY(const auto rules, facts::read_conventions(where.repo()));
  for (const auto& file : marks.unread(where.repo())) {
    GITMEM_TRY(auto stored, storage::read_session(where.repo(), file));
    const auto studied = std::make_shared<studied_session>(
        filter.redacted(std::move(stored)), gather::gathered{.where = where, .rules = rules});
    GITMEM_TRY(auto built_in, extract::extract(studied->source, studied->dream));
    studied->known = std::move(built_in.suggestions);
    GITMEM_TRY(auto held, memory.facts({.state = storage::standing::any, .session = file.id}));
    for (auto& item : held)
      if (!item.support.empty())
        studied->known.push_back({std::move(item)});
    auto own_filter = filter;
    for (const auto& known : studied->known)
      if (is_confidential(known.proposed.place))
        own_filter.keep_back(known.proposed);

    const auto events = studied->source.events.size();
    const auto start = marks.sessions[file.id].event;
    // A session that has shrunk was written anew.
    studied->part = promising_part(studied->told, start <= events ? start : 0, own_filter);
    const bookmarks::place reached{studied->part.end,
                                   studied->part.end == events ? gather::state_of(file.stamp) : ""};
    const auto mark = [id = file.id, reached](bookmarks& into) { into.sessions[id] = reached; };
    if (studied->part.lines.empty()) {
      mark(marks);
      continue;
    }
    return inquiry{{.instructions = std::string{config::embedded("models/extract.md")},
                    .text = reading_text(*studied, own_filter),
                    .longest_answer = longest_reading_answer},
                   [studied](std::string_view answer, const std::string& model) {
                     return understand_reading(*studied, answer, model);
                   },
                   mark};
  }
  return std::nullopt;
}

}  // namespace gitmem::dream::model
