#include "frontends/setup/git_hook.hpp"

#include <re2/re2.h>

#include "frontends/setup/launcher.hpp"
#include "storage/code_index/project_git.hpp"
#include "storage/os/files.hpp"

namespace gitmem::setup {
namespace {

constexpr std::string_view git_block_start = "# gitmem: begin\n";
constexpr std::string_view git_block_end = "# gitmem: end\n";
constexpr std::string_view own_shebang = "#!/bin/sh\n# Made by `gitmem git-hook`.\n";
/// In a folder, so that a hook that goes by its own name keeps it.
constexpr std::string_view kept_folder = "post-commit.kept";
constexpr std::string_view run_kept_hook =
    "kept=\"$(dirname \"$0\")/post-commit.kept/post-commit\"\n"
    "if [ -x \"$kept\" ]; then exec \"$kept\" \"$@\"; fi\n";

/// It is detached, mute and cannot fail. A rebase would start it for every commit.
std::string git_block(const environment& env) {
  return format(
      "{}( ( [ -d \"$(git rev-parse --git-path rebase-merge)\" ] || {} ingest commit --auto ) & ) "
      "</dev/null >/dev/null 2>&1 || true\n{}",
      git_block_start, launcher::of_this_program(env).shell_command, git_block_end);
}

result<std::string> without_git_block(const std::string& script) {
  static const RE2 block{R"((?ms)^# gitmem: begin\r?\n.*?^# gitmem: end\r?(?:\n|\z))", RE2::Latin1};
  auto rest = script;
  RE2::GlobalReplace(&rest, block, "");
  if (contains(rest, trim(git_block_start)))
    return fail(errc::invalid, "gitmem's block in it is not closed by '{}'", trim(git_block_end));
  return rest;
}

/// git runs a hook without a `#!` line through the shell.
bool takes_a_block(const fs::path& file) {
  static const RE2 shell{R"(#! *\S*/(?:env +(?:-S +)?)?(?:ba|da|z|k|a)?sh(?: [^\r\n]*)?\n)",
                         RE2::Latin1};
  std::error_code missing;
  const auto status = fs::symlink_status(file, missing);
  const auto script = read_external_file(file);
  re2::StringPiece start{script ? *script : std::string_view{}};
  return fs::is_regular_file(status) &&
         (status.permissions() & fs::perms::owner_exec) != fs::perms::none && script &&
         (!script->starts_with("#!") || RE2::Consume(&start, shell));
}

/// A relative link is pointed at the same file from its new place.
result<void> move_hook(const fs::path& from, const fs::path& to) {
  GITMEM_CHECK(storage::make_folders(to.parent_path()));
  std::error_code problem;
  if (const auto link = fs::read_symlink(from, problem); !problem && link.is_relative()) {
    fs::create_symlink(
        (from.parent_path() / link).lexically_normal().lexically_relative(to.parent_path()), to,
        problem);
    if (!problem)
      fs::remove(from, problem);
  } else {
    fs::rename(from, to, problem);
  }
  if (problem)
    return fail(errc::io, "cannot move {} to {}: {}", from.string(), to.string(),
                problem.message());
  return {};
}

fs::path kept_hook(const git_hook& hook) {
  return hook.file.parent_path() / kept_folder / hook.file.filename();
}

bool is_there(const fs::path& file) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(file, missing));
}

}  // namespace

result<git_hook> find_git_hook(const workspace& where) {
  GITMEM_TRY(const auto git, storage::project_git::open(where.project.checkout, where.env));
  git_hook hook{
      .file = git.hooks_folder() / "post-commit",
      .is_shared = !git.hooks_folder().native().starts_with((git.git_folder() / "").native())};
  if (const auto script = config::read_small_file(hook.file);
      contains(script, trim(git_block_start)))
    hook.state = contains(script, git_block(where.env)) && takes_a_block(target_of(hook.file))
                     ? git_hook_state::installed
                     : git_hook_state::outdated;
  return hook;
}

result<file_outcome> install_git_hook(const workspace& where) {
  GITMEM_TRY(const auto hook, find_git_hook(where));
  const bool sets_aside =
      hook.state == git_hook_state::absent && is_there(hook.file) && !takes_a_block(hook.file);
  if (sets_aside && is_there(kept_hook(hook)))
    return fail(errc::refused, "{} cannot be set aside, as {} is there already; remove one of them",
                hook.file.string(), kept_hook(hook).string());
  if (sets_aside)
    GITMEM_CHECK(move_hook(hook.file, kept_hook(hook)));
  // The block goes first, since the user's script may end with `exit` or `exec`.
  const auto with_block = [&](const std::string& before) -> result<std::string> {
    GITMEM_TRY(auto script, without_git_block(before));
    if (before.empty())
      script = format("{}{}", own_shebang, is_there(kept_hook(hook)) ? run_kept_hook : "");
    const auto after_shebang = script.starts_with(own_shebang) ? own_shebang.size()
                               : script.starts_with("#!")      ? script.find('\n') + 1
                                                               : 0;
    return script.insert(after_shebang, git_block(where.env));
  };
  GITMEM_TRY(const auto outcome, rewrite_file(hook.file, with_block));
  std::error_code refused;
  fs::permissions(hook.file, fs::perms::owner_exec, fs::perm_options::add, refused);
  if (refused)
    return fail(errc::io, "cannot make {} executable: {}", hook.file.string(), refused.message());
  return outcome;
}

result<file_outcome> remove_git_hook(const workspace& where) {
  GITMEM_TRY(const auto hook, find_git_hook(where));
  if (hook.state == git_hook_state::absent)
    return file_outcome::unchanged;
  const auto without_ours = [](const std::string& before) {
    return without_git_block(before).map([](std::string rest) {
      return replace_all(rest, run_kept_hook, "") == own_shebang ? "" : std::move(rest);
    });
  };
  GITMEM_TRY(const auto outcome, rewrite_file(hook.file, without_ours));
  if (outcome == file_outcome::deleted && is_there(kept_hook(hook))) {
    GITMEM_CHECK(move_hook(kept_hook(hook), hook.file));
    std::error_code not_empty;
    fs::remove(kept_hook(hook).parent_path(), not_empty);
  }
  return outcome;
}

}  // namespace gitmem::setup
