#include "pipeline/gather/conventions.hpp"
#include "pipeline/recall/documents.hpp"
#include "pipeline/recall/sources.hpp"
#include "pipeline/trust.hpp"

namespace gitmem::recall {
namespace {

using storage::schema::key_type;

/// With this, a budget tells how many facts are worth reading.
constexpr std::size_t usual_line = 100;
constexpr std::size_t first_batch = 24;
constexpr std::size_t facts_of_a_full_memory = 12;
constexpr double handover_days = 14;

bool waits_for_its_file(const fact& item) {
  return is_path_scope(item.place.scope);
}

/// The facts with a key, the most trusted first, until they have taken `bytes`.
void offer_trusted(selection& block, key_type type, std::string_view value, reason why,
                   std::size_t bytes) {
  auto found =
      keyed_facts(block.stores, type, value, why,
                  block.fact_count() + first_batch + (std::min(bytes, block.room()) / usual_line));
  std::vector<std::pair<double, remark*>> in_order;
  for (auto& each : found)
    if (each.item && !waits_for_its_file(*each.item) &&
        each.text.size() < std::max(block.budget() / 4, 4 * longest_fact)) {
      each.score = trust(*each.item, block.where.settings);
      in_order.emplace_back(each.score, &each);
    }
  std::ranges::stable_sort(in_order, std::greater{}, [](const auto& each) { return each.first; });
  const auto before = block.room();
  for (const auto& [score, each] : in_order)
    if (!block.is_full() && before - block.room() < bytes && each->text.size() < block.room())
      block.offer(std::move(*each));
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
  const auto content = read_document(block.where.repo().root / path);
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

/// Native memories, instruction files, CONTRIBUTING, and then the README and the rest.
int precedence(const remark& quoted, note_kind kind) {
  const bool comes_last =
      kind == note_kind::document && !lower(quoted.title).starts_with("contributing");
  return static_cast<int>(kind) + (comes_last ? 1 : 0);
}

void offer_background(selection& block) {
  if (block.fact_count() >= facts_of_a_full_memory)
    return;
  std::multimap<std::pair<int, storage::row_id>, remark> notes;
  for (const auto& index : block.stores)
    for (const auto row : index.rows_with(key_type::note)) {
      auto item = index.entry_at(row);
      if (const auto* written = item ? std::get_if<note>(&*item) : nullptr;
          written != nullptr && quotes_a_file(written->kind) &&
          !contains(written->loaded_by, block.asked.client)) {
        const auto kind = written->kind;
        auto whole = remark_of({std::move(*item), &index, row}, reason::background);
        const std::pair place{precedence(whole, kind), row};
        notes.emplace(place, std::move(whole));
      }
    }
  // Half of the budget is enough for what nobody has checked.
  for (auto& [place, whole] : notes)
    for (auto& statement : statements_of(std::exchange(whole.text, {}))) {
      if (block.room() < block.budget() / 2)
        return;
      auto line = whole;
      line.id = format("{}#{:x}", whole.id, stable_hash(statement));
      line.text = std::move(statement);
      block.offer(std::move(line));
    }
}

void offer_handover_in(selection& block, const char* path) {
  const auto file = block.where.repo().root / path;
  const auto stamp = storage::stamp_of(file);
  if (!stamp)
    return;
  const auto content = read_document(file);
  const auto title = document::parse(content).title;
  const auto written = parse_time(title.substr(title.rfind(' ') + 1)).value_or(stamp->modified());
  const auto text = join(statements_of(content, block.budget()), " · ");
  if (!text.empty() && days_between(written, block.where.now) <= handover_days)
    block.offer(
        quotation(reason::handover, shorten(text, block.budget() / 4), iso_date(written), path));
}

}  // namespace

void offer_handover(selection& block) {
  if (block.where.has_project())
    for (const auto* path : {config::layout::automatic_handover, config::layout::handover})
      offer_handover_in(block, path);
}

void offer_open_tasks(selection& block) {
  offer_trusted(block, key_type::open_task, {}, reason::task, block.budget() / 4);
}

void offer_conventions(selection& block) {
  if (!block.where.has_project())
    return;
  std::vector<remark> rules;
  for (auto& rule :
       gather::read_conventions(block.where.repo()).value_or(gather::conventions{}).project_rules)
    rules.push_back(
        quotation(reason::convention, std::move(rule), {}, config::layout::conventions));
  block.offer_all(std::move(rules), block.budget() / 5);
}

void offer_rules(selection& block, std::size_t bytes) {
  offer_trusted(block, key_type::kind, name(fact_kind::rule), reason::rule, bytes);
}

void offer_briefing(selection& block) {
  offer_work_in_progress(block);
  offer_handover(block);
  offer_open_tasks(block);
  offer_conventions(block);
  offer_rules(block, 2 * block.room() / 3);
  offer_trusted(block, key_type::kind, name(fact_kind::command), reason::proven_command,
                block.room() / 2);
  offer_trusted(block, key_type::active, {}, reason::digest, block.room());
  if (!block.is_full())
    offer_artifacts(block, strictness::asked_for);
  offer_layers(block);
  offer_background(block);
}

void offer_working_set(selection& block, const strings& ids) {
  for (const auto& id : ids)
    if (auto found =
            block.is_full() ? std::nullopt : active_fact(block.stores, id, reason::working_set))
      block.offer(std::move(*found));
}

}  // namespace gitmem::recall
