#include "pipeline/report/library.hpp"

#include <algorithm>
#include <set>

#include "pipeline/dream/finish/manifest.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/report/word_filter.hpp"
#include "storage/codec/records.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t most_tasks = 300;
constexpr std::size_t longest_note_shown = 20'000;

note_card note_card_of(const note& item) {
  return {item.id,     item.kind, item.title,   shorten(item.body, longest_note_shown), item.source,
          item.status, item.tags, item.updated, item.shelf != note_shelf::shared};
}

bool has_terms(const storage::entry& item, const word_filter& wanted) {
  return wanted(
      format("{} {}", storage::schema::own_text(item), storage::schema::context_text(item)));
}

result<void> add_graves(const repo_ref& repo, const source& from, std::vector<grave>& graves) {
  GITMEM_TRY(auto tombstones, storage::read_tombstones(repo));
  GITMEM_TRY(const auto graveyard, storage::graveyard::read(repo, from.where.now));
  GITMEM_TRY(const auto local, storage::read_records(repo.root / config::layout::local_tombstones));
  GITMEM_TRY(auto forgotten, storage::forgotten_texts(repo));
  std::set<std::string> unshown;
  for (const auto& record : local)
    unshown.insert(record["fact_id"].text() + record["match"].text());
  std::set<std::string> listed;
  std::ranges::reverse(tombstones);
  for (const auto& [id, match, reason, author, created, expires, suppressed, wording] :
       tombstones) {
    if (!listed.insert(id + match).second || (!id.empty() && !graveyard.holds({.id = id})))
      continue;
    auto& added = graves.emplace_back(grave{id, "", reason, author, created, expires});
    if (!match.empty() && !unshown.contains(id + match))
      added.text = storage::whole_literal(match).value_or(match);
    else if (match.empty() && (!unshown.contains(id) || from.where.asked_by == origin::person))
      added.text = forgotten[id];
    if (!added.text.empty() && !id.empty())
      added.choices = {
          {"r", "Restore", {.what = action_kind::restore, .id = id, .title = added.text}}};
  }
  return {};
}

}  // namespace

result<std::vector<task_card>> list_tasks(const source& from) {
  constexpr auto order = storage::fact_order::newest_first;
  // A task of UMX 0.9.2 has a status and no kind.
  GITMEM_TRY(auto cards,
             cards_for({.open_tasks = true, .order = order, .limit = most_tasks}, from));
  GITMEM_TRY(auto others,
             cards_for({.kind = fact_kind::task, .order = order, .limit = most_tasks}, from));
  for (auto& card : others)
    if (card.task && !contains(cards, card.id, &fact_card::id))
      cards.push_back(std::move(card));
  std::ranges::stable_sort(cards, std::greater{}, &fact_card::created);
  std::vector<task_card> tasks;
  tasks.reserve(cards.size());
  for (const auto& card : cards)
    tasks.push_back({card, choices_for(card)});
  return tasks;
}

result<note_list> list_notes(const std::string& words, std::size_t limit, const source& from) {
  GITMEM_TRY(const auto stores, storage::open_indexes(from.where));
  const word_filter terms{words};
  std::vector<note> notes;
  for (const auto& index : stores) {
    for (const auto row : index.rows_with(storage::schema::key_type::note))
      if (auto found = index.entry_at(row); found && has_terms(*found, terms))
        notes.push_back(std::get<note>(std::move(*found)));
    GITMEM_CHECK(index.status());
  }
  std::ranges::stable_sort(notes, std::greater{}, &note::updated);
  note_list list{.total = notes.size()};
  for (std::size_t n = 0; n < std::min(notes.size(), limit); ++n)
    list.notes.push_back(note_card_of(notes[n]));
  return list;
}

result<note_card> show_note(const std::string& id, const source& from) {
  GITMEM_TRY(auto all, list_notes("", storage::index_reader::unlimited, from));
  const auto found = std::ranges::find(all.notes, id, &note_card::id);
  if (found == all.notes.end())
    return fail(errc::not_found, "there is no such note");
  return std::move(*found);
}

result<std::vector<grave>> list_tombstones(const std::string& words, const source& from) {
  std::vector<grave> graves;
  for (const auto& repo : storage::repos_of(from.where))
    GITMEM_CHECK(add_graves(repo, from, graves));
  const word_filter wanted{words};
  std::erase_if(graves, [&](const grave& each) {
    return !wanted(format("{} {} {}", each.text, each.reason, each.id));
  });
  std::ranges::stable_sort(graves, std::greater{}, &grave::created);
  return graves;
}

result<std::vector<topic_line>> read_manifest(const source& from) {
  GITMEM_TRY(const auto files, from.memory.totals(repo_kind::project));
  GITMEM_TRY(const auto topics, dream::finish::summarise_topics(files, from.where.repo()));
  std::vector<topic_line> lines;
  for (const auto& [topic, summary] : topics)
    lines.push_back({decode_scope_path(topic), summary.active, summary.fragile,
                     summary.average_strength(), summary.gap_signals,
                     summary.facts > 0 ? std::optional{summary.newest} : std::nullopt,
                     summary.is_hotspot(), summary.is_gap()});
  std::ranges::stable_sort(lines, std::greater{}, &topic_line::facts);
  return lines;
}

result<conventions_text> read_conventions(const source& from) {
  if (!from.where.has_project())
    return conventions_text{};
  const auto file = from.where.repo().root / config::layout::conventions;
  GITMEM_TRY(const auto markdown, storage::read_file_or_empty(file));
  // People type into this file.
  const auto redacted = redact::redactor::built_in(from.where.home);
  return conventions_text{file, redacted(without_bom(markdown))};
}

}  // namespace gitmem::report
