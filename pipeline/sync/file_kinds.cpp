#include "pipeline/sync/file_kinds.hpp"

#include <algorithm>

#include "config/paths.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/git/git.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::sync {
namespace {

constexpr std::string_view sidecar_suffix = ".umx.json";

/// Also as a file system that ignores letter case would see it.
bool stays_on_its_machine(std::string_view path) {
  const auto folded = lower(path);
  const auto is_reserved = [](std::string_view part) {
    return part == ".git" || part == ".." || part == "." || part == ".gitmodules";
  };
  return folded == "local" || storage::is_machine_local(folded) ||
         std::ranges::any_of(split(folded, "/\\"), is_reserved);
}

bool is_fact_file(std::string_view path) {
  return !path.starts_with("sessions/") && storage::place_of(repo_kind::project, path);
}

}  // namespace

file_kind kind_of(std::string_view path) {
  using enum file_kind;
  namespace layout = config::layout;
  if (stays_on_its_machine(path))
    return machine_local;
  if (is_fact_file(path))
    return facts;
  if (path.ends_with(sidecar_suffix) && is_fact_file(fact_file_of(path)))
    return sidecar;
  if (path.starts_with("sessions/"))
    return path.ends_with(".gz") ? archive : path.ends_with(".json") ? archive_index : session;
  if (path == layout::memory_index || path == layout::lint_report || path == "MEMORY.md" ||
      path.starts_with("context/layers/") || path == "codebase/codemap.json")
    return derived;
  if (path == layout::schema_version)
    return schema_version;
  if (path.ends_with(".jsonl") || path == "meta/NOTICE")
    return log;
  return path.starts_with("notes/") && storage::is_markdown(path) ? note : document;
}

std::string fact_file_of(std::string_view sidecar) {
  return format("{}.md", sidecar.substr(0, sidecar.size() - sidecar_suffix.size()));
}

}  // namespace gitmem::sync
