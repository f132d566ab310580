#include "frontends/setup/bridge.hpp"

#include <algorithm>

#include "frontends/setup/install_items.hpp"
#include "storage/os/files.hpp"

namespace gitmem::setup {
namespace {

struct instruction_file {
  std::string_view agent;
  std::string_view path;
};
constexpr std::array known_files{
    instruction_file{"claude-code", "CLAUDE.md"}, instruction_file{"codex", "AGENTS.md"},
    instruction_file{"cursor", ".cursorrules"}, instruction_file{"gemini", "GEMINI.md"},
    instruction_file{"copilot", ".github/copilot-instructions.md"}};

}  // namespace

strings instruction_files() {
  strings paths;
  for (const auto& known : known_files)
    paths.emplace_back(known.path);
  return paths;
}

std::vector<fs::path> global_instruction_files(const environment& env) {
  std::vector<fs::path> files;
  for (const auto& tool : config::all_clients())
    if (!tool.instructions.empty() && is_installed(tool, env))
      files.push_back(tool.locate(tool.instructions, env));
  return files;
}

std::vector<fs::path> find_instruction_files(const fs::path& folder) {
  std::vector<fs::path> found;
  for (const auto& known : known_files)
    if (storage::stamp_of(folder / known.path))
      found.push_back(folder / known.path);
  for (const auto& name : storage::list_folders(folder))
    if (!name.starts_with('.') && name != "node_modules" && name != "vendor")
      append_all(found, find_instruction_files(folder / name));
  return found;
}

result<fs::path> bridge_file(std::string_view target, const workspace& where) {
  if (where.project.checkout.empty())
    return fail(errc::not_found, "{} has no checkout on this machine", where.project.slug);
  const auto* named = std::ranges::find(known_files, target, &instruction_file::agent);
  const auto file = (where.project.checkout / (named == known_files.end() ? target : named->path))
                        .lexically_normal();
  std::error_code unreadable;
  const auto inside =
      fs::weakly_canonical(target_of(file), unreadable).lexically_relative(where.project.checkout);
  if (inside.empty() || *inside.begin() == ".." || *inside.begin() == ".git")
    return fail(errc::refused, "{} leads out of the files of the project at {}", target,
                where.project.checkout.string());
  return file;
}

}  // namespace gitmem::setup
