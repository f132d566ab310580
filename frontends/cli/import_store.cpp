#include "frontends/cli/import_store.hpp"

#include <cstdlib>

#include "frontends/common/capture_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "pipeline/edit/importers/stores.hpp"

namespace gitmem::cli {
namespace {

result<edit::importers::foreign_store> read_store(import_adapter adapter,
                                                  std::optional<fs::path> path,
                                                  const workspace& where) {
  const auto or_variable = [&](const char* variable) {
    const char* value = std::getenv(variable);
    return path || value == nullptr || *value == '\0' ? path : std::optional<fs::path>{value};
  };
  if (adapter == import_adapter::crossmem)
    return edit::importers::read_crossmem(or_variable("CROSSMEM_DB"), where);
  if (adapter == import_adapter::memoryos)
    return edit::importers::read_memoryos(or_variable("MEMORY_HOME"), where);
  return edit::importers::read_git_memory(path, where);
}

result<imported_part> import_part(const std::string& owner, const import_store_request& request,
                                  context& here) {
  const bool is_users = request.repo == repo_kind::user;
  GITMEM_TRY(const auto folder, is_users ? here.cwd : folder_for_name(owner, here));
  GITMEM_TRY(const auto report, here.submit(request, folder));
  GITMEM_TRY(const auto there, config::find_workspace(here.env, folder));
  return imported_part{is_users ? "" : project_label(there), report};
}

result<void> add_synonyms(const strings& groups, context& here) {
  GITMEM_TRY(const auto where, here.find_workspace());
  auto all = where.settings.synonyms;
  for (const auto& group : groups)
    add_once(all, group);
  if (all != where.settings.synonyms && where.has_project())
    GITMEM_CHECK(
        here.submit(configure_request{"search.synonyms", json{all}.dump(), where.project.slug}));
  return {};
}

void show_imported(const std::vector<imported_part>& parts,
                   const edit::importers::foreign_store& store, bool dry_run, const context& here) {
  import_store_report sum;
  std::vector<row> rows;
  for (const auto& [project, each] : parts) {
    sum = {sum.facts + each.facts, sum.notes + each.notes, sum.unchanged + each.unchanged,
           sum.quarantined + each.quarantined};
    rows.push_back({project.empty() ? "(user)" : project, std::to_string(each.facts),
                    std::to_string(each.notes), std::to_string(each.unchanged)});
  }
  if (here.prints_json()) {
    here.out.print(
        encoded(imported_store_view{sum, store.location, parts, store.failures, dry_run}));
    return;
  }
  if (!rows.empty())
    here.out.table({"Project", "Facts", "Notes", "Known"}, rows);
  here.out.line(format("{} {} and {} from {}.", dry_run ? "Would import" : "Imported",
                       counted(sum.facts, "fact"), counted(sum.notes, "note"),
                       store.location.string()));
  if (sum.quarantined > 0)
    here.out.line(
        format("{} held back as suspicious; see `gitmem quarantine list`.", sum.quarantined),
        style::yellow);
  if (!store.left_behind.empty())
    here.out.line(store.left_behind, style::dim);
}

}  // namespace

result<void> import_store(import_adapter adapter, const std::optional<fs::path>& path, bool dry_run,
                          context& here) {
  GITMEM_TRY(const auto where, here.find_workspace());
  GITMEM_TRY(auto store, read_store(adapter, path, where));
  if (!dry_run)
    GITMEM_CHECK(here.submit(init_request{}));
  std::vector<imported_part> parts;
  for (auto& [owner, request] : store.parts) {
    request.tool = name(adapter);
    request.repo = owner == edit::importers::the_user ? repo_kind::user : repo_kind::project;
    request.dry_run = dry_run;
    if (auto part = import_part(owner, request, here))
      parts.push_back(std::move(*part));
    else if (part.error().code == errc::cancelled)
      return fail(part.error());
    else
      store.failures.push_back(format("{}: {}", one_line(owner), part.error().message));
  }
  if (!dry_run)
    GITMEM_CHECK(add_synonyms(store.synonyms, here));
  for (const auto& failure : store.failures)
    here.out.note(failure);
  here.failed = !store.failures.empty();
  show_imported(parts, store, dry_run, here);
  return {};
}

}  // namespace gitmem::cli
