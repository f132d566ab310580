#include "pipeline/extract/extract.hpp"

#include <algorithm>
#include <cctype>

#include "messages/id.hpp"
#include "pipeline/extract/annotate.hpp"
#include "pipeline/extract/claim.hpp"
#include "pipeline/extract/extractors.hpp"
#include "pipeline/extract/goal.hpp"
#include "pipeline/extract/phrase.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/checkout_files.hpp"

namespace gitmem::extract {
namespace {

constexpr std::array clause_extractors{
#define GITMEM_CLAUSE_EXTRACTOR(name) name,
#define GITMEM_STORY_EXTRACTOR(name)
#include "pipeline/extract/extractors.inc"
};

constexpr std::array story_extractors{
#define GITMEM_CLAUSE_EXTRACTOR(name)
#define GITMEM_STORY_EXTRACTOR(name) name,
#include "pipeline/extract/extractors.inc"
};

constexpr phrase every_project{"every-project"};
constexpr phrase news{"news"};
constexpr phrase small_talk{"filler"};

constexpr std::size_t most_cue_words = 14;
constexpr std::size_t bytes_read_for_cues = 500;

double confidence_of(const lead& found) {
  if (found.doubted)
    return 0.4;
  return found.source == source_type::llm_inference ? 0.7 : 0.9;
}

/// Whether `later` adds nothing to `earlier`, as when an agent repeats the user or a fix already
/// names the command.
bool is_covered(const lead& later, const lead& earlier) {
  if (later.does != effect::asserts || earlier.does != effect::asserts || earlier.doubted)
    return false;
  if (later.kind == fact_kind::command)
    return earlier.kind == fact_kind::fix &&
           earlier.text.starts_with(format("Use `{}`", later.cues.complies.front()));
  if (later.source == source_type::user_prompt)
    return later.event == earlier.event &&
           contains(wording_key(earlier.text),
                    wording_key(replace_all(later.text, "Decided: ", "")));
  if (later.kind == fact_kind::fix || earlier.kind == fact_kind::command)
    return false;
  const auto terms = later.kind == fact_kind::task ? work_terms(later.text) : terms_in(later.text);
  const auto shared = count_shared(terms, terms_in(earlier.text));
  return later.kind == fact_kind::task
             ? earlier.kind == fact_kind::task && 2 * shared >= terms.size()
             : 5 * shared >= 4 * terms.size();
}

leads leads_in(const story& told) {
  leads all;
  const auto take = [&](lead found) {
    if (found.source == source_type::user_prompt && found.does == effect::asserts)
      std::erase_if(all, [&](const lead& earlier) {
        return earlier.event == found.event && earlier.kind == found.kind &&
               is_covered(earlier, found);
      });
    if (std::ranges::none_of(all, [&](const lead& earlier) { return is_covered(found, earlier); }))
      all.push_back(std::move(found));
  };
  for (const auto& current : told.turns)
    for (const auto& said : current.said)
      for (const auto extractor : clause_extractors)
        if (auto found = extractor({said, current, told})) {
          found->event = current.event;
          take(std::move(*found));
          break;
        }
  for (const auto extractor : story_extractors)
    std::ranges::for_each(extractor(told), take);
  std::ranges::stable_sort(all, {}, &lead::event);
  return all;
}

/// The words in which the matter came up, which a later prompt may use instead of the fact's own.
strings telling_words(const story& told, const lead& found) {
  const auto& current = told.turn_at(found.event);
  const auto* earlier = told.before(current);
  std::string context;
  if (found.source != source_type::user_prompt) {
    context = head_bytes(current.prompt, bytes_read_for_cues);
  } else if (earlier != nullptr && (current.objects || found.kind == fact_kind::decision)) {
    context = format("{} {}", earlier->replies.empty() ? "" : earlier->replies.back().words.text(),
                     head_bytes(earlier->prompt, bytes_read_for_cues));
  }
  auto known = terms_in(found.text);
  strings words;
  for (const auto& said : sentences_of(context))
    for (const auto word : split(said.words.text(), " ,.;:!?()`\"")) {
      const bool is_plain = word.size() > 2 && std::ranges::all_of(word, [](unsigned char c) {
                              return std::isalpha(c) || c >= 0x80;
                            });
      const auto terms = is_plain && !small_talk.is(word) ? terms_in(word) : strings{};
      if (terms.size() == 1 && !contains(known, terms.front()) && words.size() < most_cue_words) {
        known.push_back(terms.front());
        words.push_back(lower(word));
      }
    }
  return words;
}

/// Gives leads what every fact needs.
class finisher {
 public:
  finisher(const story& told, const gather::gathered& dream) : told_{told}, dream_{dream} {
    for (const auto& ran : told.runs)
      for (const auto& command : ran.commands)
        if (const auto program = core_of(command).front();
            is_goal(command) && !stop_word.is(program))
          add_once(programs_, program);
  }

  candidate operator()(const lead& found) const {
    const auto& meta = told_.source.meta;
    const auto stamped = told_.source.events[found.event].time;
    const auto time = stamped == timestamp{} ? meta.started : stamped;
    const auto whole = fact_text(
        gather::apply_vocabulary(dream_.rules, without_local_paths(found.text, meta.cwd)));
    fact item{.id = derived_id(time, wording_key(found.text)),
              .text = shorten(whole, longest_fact),
              .place = {.topic = gather::choose_topic(dream_.rules, whole, found.kind)},
              .kind = found.kind,
              .strength = found.strength,
              .confidence = confidence_of(found),
              .source = found.source,
              .subject = found.subject,
              .value = found.value,
              .anchor = found.anchor,
              .cues = found.cues,
              .from = {meta.tool, format("{}{}", extractor_prefix, name(found.kind)), meta.id},
              .support = {{meta.id, found.event, time, meta.tool}},
              .created = time};
    if (found.does != effect::asserts)
      return {std::move(item), found.does};
    if (found.kind == fact_kind::task)
      item.task = task_status::open;
    annotate(item, programs_);
    add_option_cues(item, found);
    if (found.kind != fact_kind::command && found.kind != fact_kind::fix)
      item.cues.words = telling_words(told_, found);
    choose_scope(item);
    if (const auto threat = redact::screen(whole))
      hold(item, fact_shelf::quarantine, name(*threat));
    else if (found.doubted || item.text != whole)
      hold(item, fact_shelf::drafts, name(found.doubted.value_or(doubt::too_long)));
    const auto prompt = head_bytes(told_.turn_at(found.event).prompt, bytes_read_for_cues);
    return {.proposed = std::move(item),
            .is_news = found.source == source_type::user_prompt && news.in(prompt)};
  }

 private:
  static void hold(fact& item, fact_shelf shelf, std::string_view code) {
    item.place.shelf = shelf;
    item.tags.push_back(tag::for_reason(code));
  }

  /// A rule that names only an option is about the command that then ran with it.
  void add_option_cues(fact& item, const lead& found) const {
    if (found.kind != fact_kind::rule || !item.cues.commands.empty() || negation.in(item.text))
      return;
    const auto end = told_.turn_at(found.event).end;
    for (const auto& value : values_in(item.text))
      for (const auto& ran : told_.runs)
        for (const auto& command : ran.commands)
          if (value.text.starts_with("--") && ran.event > found.event && ran.event < end &&
              shell::complies(value.text, command)) {
            add_once(item.cues.commands, join(core_of(command), " "));
            add_once(item.cues.complies, value.text);
          }
  }

  void choose_scope(fact& item) const {
    const auto is_ignored = [&](const std::string& path) {
      return storage::is_ignored(path, dream_.where.project.checkout, dream_.where.env);
    };
    const bool describes_paths =
        item.kind == fact_kind::code || item.kind == fact_kind::environment;
    if (describes_paths && std::ranges::any_of(item.cues.paths, is_ignored))
      item.place.scope = fact_scope::project_private;
    else if (item.kind == fact_kind::rule && every_project.in(item.text))
      item.place = {.repo = repo_kind::user, .scope = fact_scope::user, .topic = item.place.topic};
  }

  const story& told_;
  const gather::gathered& dream_;
  strings programs_;
};

}  // namespace

candidate candidate_of(const lead& found, const story& told, const gather::gathered& dream) {
  return finisher{told, dream}(found);
}

result<findings> extract(const session& source, const gather::gathered& dream) {
  const auto told = read_story(source, dream.where.project.checkout);
  const finisher finish{told, dream};
  findings found{.session = source.meta.id};
  for (const auto& item : leads_in(told))
    if (!contains(item.text, "[REDACTED") || item.kind == fact_kind::fix)
      found.candidates.push_back(finish(item));
  return found;
}

}  // namespace gitmem::extract
