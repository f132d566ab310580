#include "pipeline/dream/model/excerpt.hpp"

#include <algorithm>

#include "pipeline/episodes/parts.hpp"
#include "pipeline/scorer/scorer.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::dream::model {
namespace {

constexpr std::size_t bytes_of_a_message = 800;
constexpr std::size_t bytes_of_a_brief = 500;
constexpr std::size_t bytes_of_context = 200;
constexpr std::size_t bytes_of_a_line = 400;
constexpr std::size_t fewest_terms_of_a_message = 2;
constexpr std::size_t most_errors_shown = 2;
/// Far below what makes a fact, since a model is there for what the scorer misses.
constexpr double worth_a_look = 0.1;

/// Its arguments and output are memory, some of which may be private.
bool runs_gitmem(std::string_view command) {
  return std::ranges::any_of(split(command), [](std::string_view word) {
    return contains(names("gitmem", "umx", "aip-mem"), word.substr(word.rfind('/') + 1)) ||
           contains(word, ".umx/");
  });
}

/// The sentences that are likeliest to last and fit in `bytes`, in the order in which they were
/// typed.
strings likeliest_of(strings sentences, std::size_t bytes, double least) {
  std::multimap<double, std::size_t, std::greater<>> by_score;
  for (std::size_t n = 0; n < sentences.size(); ++n)
    by_score.emplace(scorer::score_of(sentences[n]).lasts(), n);
  for (const auto& [score, n] : by_score)
    if (score < least || sentences[n].size() > bytes)
      sentences[n].clear();
    else
      bytes -= sentences[n].size();
  std::erase(sentences, "");
  return sentences;
}

class turn_writer {
 public:
  turn_writer(const episodes::story& told, const private_filter& filter)
      : told_{told}, filter_{filter} {}

  /// An objection or a short answer makes sense only after what the agent had said.
  void add_message(const episodes::turn& current) {
    const auto words = typed_in(current);
    if (text::terms_in(words).size() < fewest_terms_of_a_message)
      return;
    if (const auto* earlier = told_.before(current);
        earlier != nullptr && !earlier->replies.empty()) {
      const auto& last = earlier->replies.back();
      const bool answers = last.words.text().ends_with('?') && text::points.in(words) &&
                           words.size() < bytes_of_context;
      if (current.objects || answers)
        add(voice::agent, last.event, last.words.text(), bytes_of_context);
    }
    lines_.push_back({voice::user, told_.evidence_at(current.event), words});
  }

  /// A cause counts if it took errors or an objection to find, and an error if it could be avoided.
  void add_lessons(const episodes::stretch& work) {
    auto errors = episodes::errors_of(work);
    const bool was_hard =
        !errors.empty() || std::ranges::any_of(work.turns, &episodes::turn::objects);
    std::erase_if(errors, [](const episode_error& each) {
      return !each.is_avoidable || each.worked.empty() || runs_gitmem(each.command) ||
             runs_gitmem(each.worked);
    });
    keep_first(errors, most_errors_shown);
    for (const auto& failed : errors) {
      add(voice::command, failed.event,
          format("{} failed, and then {} worked", failed.command, failed.worked));
      add(voice::output, failed.event, failed.line);
    }
    if (const auto* cause = was_hard ? episodes::cause_in(work) : nullptr)
      add(voice::agent, cause->event, cause->words.text());
  }

  void add_last_reply(const episodes::turn& current) {
    if (!current.replies.empty())
      add(voice::agent, current.replies.back().event, current.replies.back().words.text());
  }

  std::vector<line> take() { return std::exchange(lines_, {}); }

 private:
  std::string cleared(std::string_view words, std::size_t event) const {
    return filter_.keeps_back(told_.source.meta.id, event)
               ? ""
               : filter_.cleared(text::without_local_paths(words, told_.source.meta.cwd));
  }

  std::string typed_in(const episodes::turn& current) const {
    const bool is_a_scripts = told_.source.meta.headless ||
                              text::machine_prompt.in(head_bytes(current.prompt, bytes_of_context));
    strings sentences;
    for (const auto& said :
         current.is_plan ? std::vector<text::sentence>{} : text::sentences_of(current.prompt))
      if (!is_a_scripts || text::reaches_ahead.in(said.words.own_words()))
        add_once(sentences, cleared(said.words.text(), current.event));
    if (current.is_brief)
      return join(likeliest_of(std::move(sentences), bytes_of_a_brief, worth_a_look), " ");
    const auto whole = join(sentences, " ");
    return whole.size() <= bytes_of_a_message
               ? whole
               : join(likeliest_of(std::move(sentences), bytes_of_a_message, 0), " ");
  }

  /// It is cleared before it is cut, since half a secret is no longer known as one.
  void add(voice who, std::size_t event, std::string_view words,
           std::size_t bytes = bytes_of_a_line) {
    if (const auto whole = cleared(words, event); !whole.empty())
      lines_.push_back({who, told_.evidence_at(event), std::string{head_bytes(whole, bytes)}});
  }

  const episodes::story& told_;
  const private_filter& filter_;
  std::vector<line> lines_;
};

}  // namespace

std::string render(std::span<const line> lines) {
  std::string text;
  for (const auto& each : lines)
    text += format("{}: {}\n", name(each.who), each.text);
  return text;
}

excerpt excerpt_from(const episodes::story& told, std::size_t start, std::size_t bytes,
                     const private_filter& filter) {
  excerpt part{.end = told.source.events.size()};
  // The user chose a model for their own words, and what it writes down becomes a fact.
  if (told.source.meta.by_others)
    return part;
  turn_writer writer{told, filter};
  for (const auto& work : episodes::cut_at_new_requests(told))
    for (const auto& current : work.turns) {
      if (current.event >= start)
        writer.add_message(current);
      if (&current == &work.turns.back() && current.end > start)
        writer.add_lessons(work);
      auto lines = writer.take();
      std::erase_if(lines, [&](const line& each) {
        return each.seen.event < start && current.event < start;
      });
      const auto size = render(lines).size();
      if (size > bytes) {
        part.end = std::max(start, current.event);
        return part;
      }
      bytes -= size;
      append_all(part.lines, std::move(lines));
    }
  return part;
}

std::vector<line> lines_around(const episodes::story& told, std::size_t event,
                               const private_filter& filter) {
  if (told.source.meta.by_others)
    return {};
  turn_writer writer{told, filter};
  writer.add_message(told.turn_at(event));
  writer.add_last_reply(told.turn_at(event));
  return writer.take();
}

}  // namespace gitmem::dream::model
