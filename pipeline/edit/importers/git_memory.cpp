#include <algorithm>

#include "config/json.hpp"
#include "config/limits.hpp"
#include "pipeline/edit/importers/stores.hpp"
#include "pipeline/facts/lessons.hpp"
#include "pipeline/notes/learning.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit::importers {
namespace {

facts::level level_named(std::string_view word) {
  return from_name<facts::level>(lower(word)).value_or(facts::level::medium);
}

timestamp date_named(std::string_view text) {
  return parse_time(text).value_or(timestamp{});
}

result<void> take_lessons(const fs::path& database, import_store_request& part) {
  GITMEM_TRY(auto decisions, read_table(database, "decisions",
                                        {"decision", "context", "category", "importance", "date"}));
  for (auto& row : decisions)
    part.facts.push_back(
        {facts::request_for(facts::decision_record{row["decision"], row["context"], row["category"],
                                                   level_named(row["importance"])}),
         date_named(row["date"])});
  GITMEM_TRY(auto warnings,
             read_table(database, "anti_patterns",
                        {"description", "prevention_rule", "severity", "incident_date"}));
  for (auto& row : warnings)
    part.facts.push_back(
        {facts::request_for(facts::anti_pattern{row["description"], row["prevention_rule"],
                                                level_named(row["severity"])}),
         date_named(row["incident_date"])});
  return {};
}

result<void> take_features(const fs::path& database, import_store_request& part) {
  GITMEM_TRY(auto features, read_table(database, "features",
                                       {"name", "description", "commit_hash", "file_paths",
                                        "status", "implemented_date"}));
  for (auto& row : features) {
    const auto files = json::parse_or_null(row["file_paths"]).texts();
    const auto& about = row["description"].empty() ? row["name"] : row["description"];
    auto& made = part.notes.emplace_back(
        memo_of("git-memory", row["name"] + row["commit_hash"], "Feature: " + row["name"],
                format("{}\n\n{}", about, notes::markdown_section("Files", files))));
    made.tags = {"feature"};
    add_once(made.aliases, row["commit_hash"]);
    made.status = row["status"];
    made.created = made.updated = date_named(row["implemented_date"]);
  }
  return {};
}

void take_synonyms(const fs::path& file, foreign_store& store) {
  if (!storage::stamp_of(file))
    return;
  const auto settings = storage::read_file(file, limits::note_record).and_then(json::parse);
  if (!settings) {
    store.failures.push_back(format("{}: {}", file.string(), settings.error().message));
    return;
  }
  for (const auto& [word, others] : (*settings)["synonyms"].entries())
    store.synonyms.push_back(
        format("{},{}", word, others.is_text() ? others.text() : join(others.texts(), ",")));
}

}  // namespace

result<foreign_store> read_git_memory(const std::optional<fs::path>& path, const workspace& where) {
  const auto given = path.value_or(where.project.checkout);
  const std::array places{given, given / "memory.db", given / ".git-memory/memory.db"};
  const auto* const database =
      std::ranges::find_if(places, [](auto& file) { return storage::stamp_of(file).has_value(); });
  if (database == places.end())
    return fail(errc::not_found, "{} has no .git-memory/memory.db; name that file with --path",
                given.string());
  foreign_store store{
      .location = *database,
      .left_behind =
          "Commits and the map of files are read from the project itself, by `gitmem ingest`."};
  GITMEM_CHECK(take_lessons(*database, store.parts[this_project]));
  GITMEM_CHECK(take_features(*database, store.parts[this_project]));
  take_synonyms(database->parent_path() / "config.json", store);
  return store;
}

}  // namespace gitmem::edit::importers
