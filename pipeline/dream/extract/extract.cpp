#include "pipeline/dream/extract/extract.hpp"

#include <algorithm>

#include "config/access.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/values.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/checkout/checkout_files.hpp"

namespace gitmem::dream::extract {
namespace {

constexpr std::array statement_extractors{
#define GITMEM_STATEMENT_EXTRACTOR(name) name,
#define GITMEM_STORY_EXTRACTOR(name)
#define GITMEM_SIGHTING_EXTRACTOR(name)
#include "pipeline/dream/extract/extractors.inc"
};

constexpr std::array story_extractors{
#define GITMEM_STATEMENT_EXTRACTOR(name)
#define GITMEM_STORY_EXTRACTOR(name) name,
#define GITMEM_SIGHTING_EXTRACTOR(name)
#include "pipeline/dream/extract/extractors.inc"
};

constexpr std::array sighting_extractors{
#define GITMEM_STATEMENT_EXTRACTOR(name)
#define GITMEM_STORY_EXTRACTOR(name)
#define GITMEM_SIGHTING_EXTRACTOR(name) name,
#include "pipeline/dream/extract/extractors.inc"
};

constexpr text::phrase every_project{"every-project"};
constexpr text::phrase news{"news"};

constexpr std::size_t bytes_read_for_news = 500;

double confidence_of(const lead& found) {
  if (found.doubted)
    return 0.4;
  return found.source == source_type::llm_inference ? 0.7 : 0.9;
}

/// A ban takes a duty back, and may be a rule of its own too.
bool is_a_ban(const lead& found) {
  return found.does == effect::withdraws && text::forbids.in(found.text) &&
         !text::excuses.in(found.text);
}

/// The first extractor's that finds one and, after a ban, the next one's.
leads leads_in(const utterance& heard) {
  leads all;
  for (const auto extractor : statement_extractors)
    if (auto found = extractor(heard)) {
      found->event = heard.now.event;
      all.push_back(std::move(*found));
      if (!is_a_ban(all.back()))
        break;
    }
  return all;
}

/// A statement that leans on the one before it quotes that too, and takes its place.
void add_lead(lead found, leads& all) {
  std::erase_if(all, [&](const lead& earlier) {
    return earlier.event == found.event && earlier.does == found.does &&
           contains(wording_key(found.text), wording_key(earlier.text));
  });
  all.push_back(std::move(found));
}

/// Gives leads what every fact needs.
class finisher {
 public:
  finisher(const episodes::story& told, const gather::gathered& dream)
      : told_{told}, dream_{dream} {
    for (const auto& ran : told.runs)
      for (const auto& command : ran.commands)
        if (const auto program = shell::core_of(command).front();
            shell::is_goal(command) && !text::is_empty_word(program))
          add_once(programs_, program);
  }

  suggestion operator()(const lead& found) const {
    const auto& meta = told_.source.meta;
    const auto seen = told_.evidence_at(found.event);
    const auto whole = fact_text(
        facts::apply_vocabulary(dream_.rules, text::without_local_paths(found.text, meta.cwd)));
    fact item{.id = derived_id(seen.time, wording_key(found.text)),
              .text = shorten(whole, longest_fact),
              .place = {.topic = facts::choose_topic(dream_.rules, whole, found.kind)},
              .kind = found.kind,
              .strength = found.strength,
              .confidence = confidence_of(found),
              .source = found.source,
              .subject = found.subject,
              .value = found.value,
              .anchor = found.anchor,
              .cues = found.cues,
              .from = {meta.tool, format("{}{}", facts::stated_prefix, name(found.kind)), meta.id},
              .support = {seen},
              .created = seen.time};
    if (found.does == effect::withdraws || found.does == effect::completes)
      return {std::move(item), found.does};
    if (found.kind == fact_kind::task)
      item.task = task_status::open;
    facts::annotate(item, programs_);
    add_option_cues(item, found);
    choose_scope(item);
    if (const auto threat = redact::screen(whole))
      hold(item, fact_shelf::quarantine, name(*threat));
    else if (found.doubted || item.text != whole)
      hold(item, fact_shelf::drafts, name(found.doubted.value_or(doubt::too_long)));
    const auto prompt = head_bytes(told_.turn_at(found.event).prompt, bytes_read_for_news);
    return {.proposed = std::move(item),
            .does = found.does,
            .is_news = found.source == source_type::user_prompt && news.in(prompt)};
  }

 private:
  static void hold(fact& item, fact_shelf shelf, std::string_view code) {
    item.place.shelf = shelf;
    item.tags.push_back(tag::for_reason(code));
  }

  /// A rule that names only an option is about the command that then ran with it.
  void add_option_cues(fact& item, const lead& found) const {
    if (found.kind != fact_kind::rule || !item.cues.commands.empty() ||
        text::negation.in(item.text))
      return;
    const auto end = told_.turn_at(found.event).end;
    for (const auto& value : text::values_in(item.text))
      for (const auto& ran : told_.runs)
        for (const auto& command : ran.commands)
          if (value.text.starts_with("--") && ran.event > found.event && ran.event < end &&
              shell::complies(value.text, command)) {
            add_once(item.cues.commands, join(shell::core_of(command), " "));
            add_once(item.cues.complies, value.text);
          }
  }

  void choose_scope(fact& item) const {
    if (item.kind == fact_kind::code || item.kind == fact_kind::environment)
      place_by_its_paths(item, dream_.where);
    else if (item.kind == fact_kind::rule && every_project.in(item.text) &&
             !told_.source.meta.by_others &&
             config::access_of(dream_.where.settings) == config::access::open)
      item.place = {.repo = repo_kind::user, .scope = fact_scope::user, .topic = item.place.topic};
  }

  const episodes::story& told_;
  const gather::gathered& dream_;
  strings programs_;
};

/// Other people's words change nothing that is known, and their machines are not this one. So only
/// their rules and decisions are kept, for the user to judge.
void keep_as_drafts(leads& all, findings& found) {
  const auto lasts = [](fact_kind kind) {
    return kind == fact_kind::rule || kind == fact_kind::decision;
  };
  std::erase_if(
      all, [&](const lead& each) { return each.does != effect::asserts || !lasts(each.kind); });
  for (auto& each : all)
    each.doubted = doubt::said_by_others;
  std::erase_if(found.sightings, [&](const sighting& each) { return !lasts(each.kind); });
  for (auto& each : found.sightings)
    each.by_others = true;
  found.worked.clear();
}

}  // namespace

void place_by_its_paths(fact& item, const workspace& where) {
  auto annotated = item;
  facts::annotate(annotated);
  if (std::ranges::any_of(annotated.cues.paths, [&](const std::string& path) {
        return storage::is_ignored(path, where.project.checkout, where.env);
      }))
    item.place.scope = fact_scope::project_private;
}

result<findings> extract(const session& source, const gather::gathered& dream,
                         std::size_t whole_from) {
  const auto told = episodes::read_story(source, dream.where.project.checkout);
  findings found{.session = source.meta.id,
                 .started = source.meta.started,
                 .worked = what_worked_in(told),
                 .whole_from = whole_from};
  leads all;
  for (const auto& current : told.turns | std::views::drop_while([&](const episodes::turn& each) {
                               return each.event < whole_from;
                             }))
    for (const auto& said : current.said) {
      auto stated = leads_in({said, current, told});
      if (stated.empty() || stated.back().does == effect::updates || is_a_ban(stated.back()))
        append_all(found.sightings, possible_rules_in({said, current, told}));
      for (auto& each : stated)
        add_lead(std::move(each), all);
    }
  for (const auto extractor : story_extractors)
    append_all(all, extractor(told));
  for (const auto extractor : sighting_extractors)
    append_all(found.sightings, extractor(told));
  if (source.meta.by_others)
    keep_as_drafts(all, found);

  std::ranges::stable_sort(all, {}, &lead::event);
  const finisher finish{told, dream};
  for (const auto& item : all)
    if (!contains(item.text, "[REDACTED"))
      found.suggestions.push_back(finish(item));
  for (auto& each : found.sightings)
    each.text = fact_text(text::without_local_paths(each.text, source.meta.cwd));
  std::erase_if(found.sightings, [](const sighting& each) {
    return (contains(each.text, "[REDACTED") && each.kind != fact_kind::fix) ||
           redact::screen(each.text);
  });
  return found;
}

}  // namespace gitmem::dream::extract
