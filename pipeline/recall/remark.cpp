#include "pipeline/recall/remark.hpp"

#include "pipeline/redact/typed_text.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::recall {

remark remark_of(indexed_entry found, reason why) {
  remark made{.why = why, .repo = found.index->repo().kind, .index = found.index, .row = found.row};
  if (auto* held = std::get_if<fact>(&found.item)) {
    redact::clean_typed_text(*held);
    made.id = held->id;
    made.text = held->text;
    made.source = storage::path_of(held->place);
    made.item = std::move(*held);
  } else {
    const auto& written = std::get<note>(found.item);
    made.id = written.id;
    made.text = text::quotable_text(written);
    const bool has_file = quotes_a_file(written.kind) && !written.source.empty();
    made.source = has_file ? written.source : storage::path_of(written);
    made.title = has_file ? fs::path{made.source}.filename().string() : written.title;
    made.title += storage::condition_of(written);
    made.context = quotes_a_file(written.kind) ? "" : written.title;
  }
  return made;
}

std::vector<remark> keyed_facts(text::indexes stores, storage::schema::key_type type,
                                std::string_view value, reason why, std::size_t limit) {
  std::vector<remark> found;
  for (const auto& index : stores) {
    const auto rows = index.rows_with(type, value, limit);
    found.reserve(found.size() + rows.size());
    for (const auto row : rows)
      if (auto item = index.entry_at(row))
        found.push_back(remark_of({std::move(*item), &index, row}, why));
  }
  const auto narrowness = [](const remark& each) {
    return each.item ? specificity(*each.item) : 0;
  };
  if (!std::ranges::is_sorted(found, std::greater{}, narrowness))
    std::ranges::stable_sort(found, std::greater{}, narrowness);
  return found;
}

std::optional<remark> active_fact(text::indexes stores, std::string_view id, reason why) {
  auto found = keyed_facts(stores, storage::schema::key_type::id, id, why, 2);
  return found.empty() ? std::nullopt : std::optional{std::move(found.front())};
}

int specificity(const fact& item) {
  const auto& [env, os, machine, branch] = item.applies_to;
  const int conditions = int{os != "*"} + int{machine != "*"} + int{branch != "*"};
  const int own = (item.place.repo == repo_kind::project ? 4 : 0) + conditions;
  switch (item.place.scope) {
    case fact_scope::file:
      return own + 100;
    case fact_scope::folder:
      return own + 10 + static_cast<int>(split(decode_scope_path(item.place.topic), "/").size());
    case fact_scope::tool:
    case fact_scope::machine:
      return own + 1;
    default:
      return own;
  }
}

std::string_view fidelity(const remark& said) {
  switch (said.why) {
    case reason::words:
      return said.by_synonym ? "semantic" : "lexical";
    case reason::requested:
    case reason::command:
    case reason::error:
    case reason::path:
    case reason::conflict:
    case reason::procedure:
    case reason::skill:
      return "exact";
    default:
      return "fallback";
  }
}

std::string explanation(const remark& said) {
  return said.trigger.empty() ? std::string{name(said.why)}
                              : format("{}:{}", name(said.why), said.trigger);
}

}  // namespace gitmem::recall
