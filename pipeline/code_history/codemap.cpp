#include <algorithm>

#include "config/limits.hpp"
#include "config/yaml.hpp"
#include "pipeline/code_history/codebase.hpp"
#include "pipeline/code_history/decide.hpp"
#include "storage/code_index/project_git.hpp"
#include "storage/os/files.hpp"

namespace gitmem::code_history {
namespace {

constexpr auto codemap_file = "codebase/codemap.json";

/// A manifest of npm names the programs that its package starts.
strings declared_entries(const std::string& manifest_path, std::string_view content) {
  const auto manifest = json::parse_or_null(content);
  strings named;
  for (const auto* key : {"main", "bin"})
    add_once(named, manifest[key].text());
  for (const auto& [command, file] : manifest["bin"].entries())
    add_once(named, file.text());
  for (auto& file : named)
    file = (fs::path{manifest_path}.parent_path() / file).lexically_normal();
  return named;
}

/// `src/shop/cart.py` is `shop.cart`.
std::string python_module(std::string_view path) {
  path.remove_prefix(path.starts_with("src/") ? path.find('/') + 1 : 0);
  const auto stem = fs::path{path}.replace_extension();
  return replace_all((stem.filename() == "__init__" ? stem.parent_path() : stem).native(), "/",
                     ".");
}

json module_json(const code_module& each) {
  const auto entry = [&](const std::string& name) { return format("{}::{}", each.path, name); };
  json::members members{{"path", each.path},
                        {"entry_points", json::array(each.shape.entry_points, entry)},
                        {"exports", each.shape.exports},
                        {"imports", each.shape.imports}};
  if (each.path.ends_with(".py"))
    members.emplace_back("module_name", python_module(each.path));
  return json::object(members);
}

result<json> read_docs_registry(const fs::path& file) {
  GITMEM_TRY(const auto text, storage::read_file(file, limits::small_file));
  const auto parsed =
      file.extension() == ".json" ? json::parse(text) : config::parse_yaml(without_bom(text));
  if (!parsed)
    return fail(errc::invalid, "cannot read {}: {}", file.string(), parsed.error().message);
  return (*parsed)["task_type_docs"];
}

}  // namespace

result<std::vector<code_module>> map_code(const fs::path& root, std::string_view folder,
                                          const policy& rules, const workspace& where) {
  GITMEM_TRY(const auto git, storage::project_git::open(root, where.env));
  GITMEM_TRY(const auto tracked, git.tracked_files());
  std::vector<code_module> modules;
  strings programs;
  for (const auto& file : tracked) {
    if (!lies_in(file.path, folder))
      continue;
    auto& shape = modules.emplace_back(code_module{valid_utf8(file.path)}).shape;
    if (fs::path{file.path}.filename() == "package.json")
      append_all(programs, declared_entries(file.path, read_source(root / file.path).value_or("")));
    if (!rules.noise_in(file.path).empty() || is_of_kind(file.path, path_kind::credentials) ||
        !(has_known_language(file.path) || file.executable))
      continue;
    shape = outline_of(file.path, read_source(root / file.path).value_or(""));
    shape.text.clear();
    shape.purpose = rules.redacted()(shape.purpose);
    for (auto* list : {&shape.exports, &shape.imports, &shape.names})
      for (auto& name : *list)
        name = rules.redacted()(name);
  }
  for (auto& each : modules)
    if (contains(programs, each.path))
      add_once(each.shape.entry_points, "main");
  return modules;
}

result<task_docs> docs_for(std::string_view task_type, const workspace& where) {
  std::vector<std::pair<fs::path, json>> registries;
  for (const auto& folder : {where.repo().root / "codebase/docs", where.project.checkout / "docs"})
    for (const auto* file : {"registry.json", "registry.yaml", "registry.yml"})
      if (storage::stamp_of(folder / file)) {
        GITMEM_TRY(auto types, read_docs_registry(folder / file));
        registries.emplace_back(folder / file, std::move(types));
      }
  if (registries.empty())
    return fail(errc::not_found,
                "there is no docs registry; write one as docs/registry.yaml in the project, or as "
                "codebase/docs/registry.yaml in its memory, with the key task_type_docs");
  strings wanted;
  for (auto type = lower(trim(task_type, " .")); !type.empty();
       type.resize(contains(type, ".") ? type.rfind('.') : 0))
    wanted.push_back(type);
  wanted.emplace_back("default");
  strings known;
  for (const auto& type : wanted)
    for (const auto& [file, types] : registries)
      for (const auto& [key, docs] : types.entries()) {
        if (lower(trim(key)) == type)
          return task_docs{key, docs, file};
        add_once(known, key);
      }
  return fail(errc::not_found, "no docs are registered for '{}'; task_type_docs in {} has {}",
              task_type, registries.front().first.string(),
              known.empty() ? "nothing" : join(known, ", "));
}

result<decision<codebase_report>> decide(const codemap_request& request, const workspace& where) {
  const auto root = request.root.value_or(where.project.checkout);
  GITMEM_TRY(const auto rules, policy::read(where));
  GITMEM_TRY(const auto git, storage::project_git::open(root, where.env));
  GITMEM_TRY(const auto mapped, map_code(root, "", rules, where));
  json::members modules;
  for (const auto& each : mapped)
    modules.emplace_back(each.path, module_json(each));
  const auto written_at =
      [&, listed = json::object(modules),
       head = json::text_or_null(git.resolve("HEAD").value_or(""))](const json& time) {
        return json::object({{"schema_version", "0.6"},
                             {"project", where.project.slug},
                             {"generated_at", time},
                             {"git_sha", head},
                             {"modules", listed}})
                   .pretty() +
               '\n';
      };
  decision<codebase_report> decided{
      .report = {.path = where.repo().root / codemap_file, .sources = mapped.size()}};
  GITMEM_TRY(const auto before, storage::read_file_or_empty(decided.report.path));
  if (before != written_at(json::parse_or_null(before)["generated_at"]))
    decided.changes.push_back({where.repo(),
                               "umx: map the code",
                               {put_file{codemap_file, written_at(iso_time(where.now))}}});
  return decided;
}

}  // namespace gitmem::code_history
