#include "messages/model/fact.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/lessons.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/recall/earlier_work.hpp"
#include "pipeline/recall/sources.hpp"
#include "pipeline/text/documents.hpp"

namespace gitmem::recall {
namespace {

using storage::schema::key_type;

/// With this, a budget tells how many facts are worth reading.
constexpr std::size_t usual_line = 100;
constexpr std::size_t first_batch = 24;
constexpr std::size_t most_notes_read = 256;
constexpr std::size_t facts_of_a_full_memory = 12;
constexpr std::size_t most_other_facts = 6;
constexpr double handover_days = 14;

/// However much room there is, a block holds only so much of each kind that nobody has vouched for.
struct allowance {
  std::size_t lines = 0;
  std::size_t bytes = 0;
};
constexpr allowance of_rules{14, 1150};
constexpr allowance of_commands{5, 300};
constexpr allowance of_mistakes{6, 700};
constexpr allowance of_background{5, 500};

bool waits_for_its_file(const fact& item) {
  return is_path_scope(item.place.scope);
}

/// The facts with a key that can stand in an opening block: first those that were saved on purpose,
/// by trust, and then the dreamed ones, by their evidence.
std::vector<remark> ranked_facts(const selection& block, key_type type, std::string_view value,
                                 reason why) {
  auto found = keyed_facts(block.stores, type, value, why,
                           block.fact_count() + first_batch + (block.room() / usual_line));
  std::erase_if(found, [&](const remark& each) {
    return !each.item || waits_for_its_file(*each.item) ||
           each.text.size() >= std::max(block.budget() / 4, 4 * longest_fact);
  });
  for (auto& each : found)
    each.score = facts::is_dreamed(*each.item) ? each.item->confidence
                                               : 1 + facts::trust(*each.item, block.where.settings);
  if (!std::ranges::is_sorted(found, std::greater{}, &remark::score))
    std::ranges::stable_sort(found, std::greater{}, &remark::score);
  return found;
}

void offer_within(selection& block, std::vector<remark> remarks, allowance left) {
  for (auto& each : remarks) {
    const auto before = block.room();
    if (left.lines == 0 || each.text.size() > left.bytes) {
      block.pass_over(std::move(each), omission::over_budget);
    } else if (block.offer(std::move(each))) {
      --left.lines;
      left.bytes -= std::min(left.bytes, before - block.room());
    }
  }
}

/// Those that were saved on purpose may take `bytes`, and the dreamed ones their allowance.
void offer_kind(selection& block, std::vector<remark> ranked, std::size_t bytes,
                allowance dreamed) {
  const auto first_dreamed = std::ranges::find_if(
      ranked, [](const remark& each) { return facts::is_dreamed(*each.item); });
  std::vector<remark> rest{std::move_iterator{first_dreamed}, std::move_iterator{ranked.end()}};
  ranked.erase(first_dreamed, ranked.end());
  block.offer_all(std::move(ranked), bytes);
  offer_within(block, std::move(rest), {dreamed.lines, std::min(dreamed.bytes, bytes)});
}

/// An agent deploys only when it is asked to, and is told how then.
void offer_commands(selection& block) {
  auto found =
      ranked_facts(block, key_type::kind, name(fact_kind::command), reason::proven_command);
  std::erase_if(found, [](const remark& each) {
    return facts::is_dreamed(*each.item) && each.item->subject.ends_with("deploy");
  });
  offer_kind(block, std::move(found), block.room() / 2, of_commands);
}

/// A warning ahead of a command comes too late, so one that was needed twice is given at the start.
void offer_mistakes(selection& block) {
  auto found = ranked_facts(block, key_type::kind, name(fact_kind::fix), reason::mistake);
  std::erase_if(found, [](const remark& each) {
    return each.item->support.size() < 2 || each.item->confidence < facts::least_of_a_warning;
  });
  offer_within(block, std::move(found), of_mistakes);
}

/// Hosts, decisions and the like wait for a prompt that asks for them, unless there are so few that
/// all can be said, or a person has vouched for them.
void offer_other_facts(selection& block) {
  auto found = ranked_facts(block, key_type::active, {}, reason::digest);
  std::erase_if(found, [](const remark& each) {
    const auto& item = *each.item;
    const bool is_a_setting =
        item.kind == fact_kind::environment || item.kind == fact_kind::decision;
    return item.task || (item.kind ? item.kind == fact_kind::rule : reads_as_a_rule(item.text)) ||
           item.kind == fact_kind::command || (facts::is_dreamed(item) && !is_a_setting) ||
           !facts::has_earned_its_place(item) || contains(item.tags, facts::undone_tag);
  });
  const auto count = found.size();
  std::erase_if(found, [&](const remark& each) {
    return !is_confirmed(*each.item) &&
           count > (facts::is_dreamed(*each.item) ? most_other_facts : facts_of_a_full_memory);
  });
  offer_within(block, std::move(found), {facts_of_a_full_memory, block.room()});
}

remark quotation(reason why, std::string text, std::string title, std::string source) {
  return {.why = why,
          .id = format("{}#{:x}", name(why), stable_hash(text)),
          .text = std::move(text),
          .title = std::move(title),
          .source = std::move(source)};
}

/// A layer's line is said as the fact that it names is now, so an old layer repeats nothing wrong.
void offer_layer(selection& block, const std::string& path) {
  const std::string layer = fs::path{path}.stem();
  const auto content = text::read_document(block.where.repo().root / path);
  for (const auto line : lines_of(content)) {
    if (block.is_full())
      return;
    if (!line.starts_with("- "))
      continue;
    const auto opens = line.rfind("[id:");
    if (opens == std::string_view::npos) {
      block.offer(quotation(reason::layer, one_line(line.substr(2)), layer, path));
    } else if (auto found =
                   active_fact(block.stores, trim(line.substr(opens + 4), "] "), reason::layer);
               found && found->item && !waits_for_its_file(*found->item)) {
      found->title = layer;
      found->trigger = path;
      block.offer(std::move(*found));
    }
  }
}

bool has_own_instructions(const selection& block) {
  return std::ranges::any_of(block.stores, [&](const auto& index) {
    return index.repo().kind == repo_kind::project &&
           std::ranges::any_of(
               index.rows_with(key_type::note, name(note_kind::instructions), most_notes_read),
               [&](const auto row) {
                 const auto item = index.entry_at(row);
                 return item && contains(std::get<note>(*item).loaded_by, block.asked.client);
               });
  });
}

/// What other agents remember and, for an agent that has no instruction file, the rules in theirs.
void offer_background(selection& block) {
  if (block.fact_count() >= facts_of_a_full_memory)
    return;
  std::vector<remark> rules;
  std::vector kinds{note_kind::native_memory};
  if (!has_own_instructions(block))
    kinds.push_back(note_kind::instructions);
  for (const auto kind : kinds)
    for (const auto& index : block.stores)
      for (const auto row : index.rows_with(key_type::note, name(kind), first_batch)) {
        auto item = index.entry_at(row);
        if (!item || contains(std::get<note>(*item).loaded_by, block.asked.client))
          continue;
        auto whole = remark_of({std::move(*item), &index, row}, reason::background);
        for (auto& statement : text::paragraphs_of(std::exchange(whole.text, {})))
          if (text::stands_alone(statement) &&
              (kind == note_kind::native_memory || reads_as_a_rule(statement))) {
            auto& line = rules.emplace_back(whole);
            line.id = format("{}#{:x}", whole.id, stable_hash(statement));
            line.text = std::move(statement);
          }
      }
  keep_first(rules, first_batch);
  offer_within(block, std::move(rules), of_background);
}

}  // namespace

void offer_layers(selection& block) {
  if (block.is_full() || !block.where.has_project())
    return;
  std::string newest;
  for (auto& folder : storage::list_folders(block.where.repo().root / "context/layers"))
    if (folder.starts_with("general-"))
      newest = std::move(folder);
  if (!newest.empty())
    for (const auto* layer : {"numeric", "temporal", "narrative"})
      offer_layer(block, format("context/layers/{}/{}.md", newest, layer));
}

void offer_handover(selection& block) {
  if (!block.where.has_project())
    return;
  const auto* path = config::layout::handover;
  const auto file = block.where.repo().root / path;
  const auto stamp = storage::stamp_of(file);
  if (!stamp)
    return;
  const auto content = text::read_document(file);
  const auto title = text::document::parse(content).title;
  const auto written = parse_time(title.substr(title.rfind(' ') + 1)).value_or(stamp->modified());
  const auto text = join(text::paragraphs_of(content, block.budget()), " · ");
  if (!text.empty() && days_between(written, block.where.now) <= handover_days)
    block.offer(
        quotation(reason::handover, shorten(text, block.budget() / 4), iso_date(written), path));
}

void offer_open_tasks(selection& block) {
  block.offer_all(ranked_facts(block, key_type::open_task, {}, reason::task), block.budget() / 4);
}

void offer_conventions(selection& block) {
  if (!block.where.has_project())
    return;
  std::vector<remark> rules;
  for (auto& rule :
       facts::read_conventions(block.where.repo()).value_or(facts::conventions{}).project_rules)
    rules.push_back(
        quotation(reason::convention, std::move(rule), {}, config::layout::conventions));
  block.offer_all(std::move(rules), block.budget() / 5);
}

void offer_rules(selection& block, std::size_t bytes) {
  offer_kind(block, ranked_facts(block, key_type::rule, {}, reason::rule), bytes, of_rules);
}

void offer_briefing(selection& block) {
  const auto work = work_to_tell(block);
  offer_work_in_progress(block);
  offer_handover(block);
  offer_unfinished_work(block, work);
  offer_postponed_work(block);
  offer_open_tasks(block);
  offer_conventions(block);
  offer_rules(block, 2 * block.room() / 3);
  offer_commands(block);
  offer_mistakes(block);
  offer_other_facts(block);
  offer_work_done(block, work);
  offer_background(block);
}

void offer_working_set(selection& block, const strings& ids) {
  for (const auto& id : ids)
    if (auto found =
            block.is_full() ? std::nullopt : active_fact(block.stores, id, reason::working_set))
      block.offer(std::move(*found));
}

}  // namespace gitmem::recall
