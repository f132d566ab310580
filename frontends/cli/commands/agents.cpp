#include <algorithm>
#include <set>

#include <fcntl.h>

#include "config/access.hpp"
#include "config/registry.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "frontends/setup/bridge.hpp"
#include "frontends/setup/install_items.hpp"
#include "pipeline/recall/bridging.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

using setup::block_kind;

/// The body that a file's block of facts should have; nothing if this machine has no memory of the
/// file's project, so that a teammate's block is not emptied.
result<std::optional<std::string>> facts_for(context here, const fs::path& file, bool is_global) {
  here.cwd = file.parent_path();
  GITMEM_TRY(const auto opened, here.read());
  const auto repo = is_global ? repo_kind::user : repo_kind::project;
  if (!is_global && !opened.where.has_project())
    return std::nullopt;
  if (!is_global)
    GITMEM_CHECK(setup::bridge_file((opened.where.cwd / file.filename()).native(), opened.where));
  return recall::bridge_body(opened.memory, opened.where, repo);
}

result<block_state> refresh(const context& here, const fs::path& file, bool is_global, bool apply) {
  auto state = block_state::none;
  const auto change = [&](std::string text) -> result<std::string> {
    for (const auto kind : {block_kind::advice, block_kind::facts}) {
      GITMEM_TRY(const auto old, setup::find_block(text, kind));
      if (!old)
        continue;
      GITMEM_TRY(const auto body, kind == block_kind::facts ? facts_for(here, file, is_global)
                                                            : std::string{setup::advice_text()});
      state = body ? block_state::current : block_state::foreign;
      GITMEM_TRY(text, body ? setup::with_block(text, kind, *body) : text);
    }
    return text;
  };
  GITMEM_TRY(const auto outcome,
             setup::rewrite_file(file, change, {.dry_run = !apply, .with_backup = true}));
  if (outcome == setup::file_outcome::unchanged)
    return state;
  return apply ? block_state::refreshed : block_state::stale;
}

class agents_audit_command : public command {
 public:
  void declare(options& flags) override {
    flags.value("--path", folders_, "Folders to search; by default this project and global files");
    flags.value("DIR", more_folders_, "Further folders");
  }

  result<void> run(context& here) override {
    folders_.insert(folders_.end(), more_folders_.begin(), more_folders_.end());
    const auto global = setup::global_instruction_files(here.env);
    GITMEM_TRY(const auto files, files_to_check(here, global));
    std::vector<checked_block> findings;
    for (const auto& file : files) {
      const auto state = refresh(here, file, contains(global, file), apply_);
      findings.push_back({file, state.value_or(block_state::broken)});
      if (!state)
        findings.back().detail = state.error().message;
      else if (*state == block_state::refreshed)
        findings.back().detail = "the old text is in " + setup::backup_of(file).filename().string();
      else if (*state == block_state::foreign)
        findings.back().detail = "this machine has no memory of its project";
      here.failed = here.failed || (!state && apply_);
    }
    show(here, findings);
    return {};
  }

 protected:
  bool apply_ = false;

 private:
  result<std::vector<fs::path>> files_to_check(const context& here,
                                               const std::vector<fs::path>& global) const {
    std::vector<fs::path> files;
    if (folders_.empty()) {
      GITMEM_TRY(const auto where, here.find_workspace());
      if (!where.project.checkout.empty())
        files = setup::find_instruction_files(where.project.checkout);
      std::ranges::copy_if(global, std::back_inserter(files),
                           [](const auto& file) { return storage::stamp_of(file).has_value(); });
    }
    for (const auto& typed : folders_) {
      const auto path = (here.cwd / typed).lexically_normal();
      if (storage::stamp_of(path))
        files.push_back(path);
      else if (storage::is_folder(path))
        append_all(files, setup::find_instruction_files(path));
      else
        return fail(errc::not_found, "there is no folder {}", path.string());
    }
    std::set<fs::path> seen;
    std::erase_if(files, [&](const fs::path& file) {
      return !seen.insert(setup::target_of(file).lexically_normal()).second;
    });
    return files;
  }

  void show(const context& here, const std::vector<checked_block>& findings) const {
    if (here.prints_json()) {
      here.out.print(encoded(findings));
      return;
    }
    std::vector<row> rows;
    rows.reserve(findings.size());
    for (const auto& [file, state, detail] : findings)
      rows.push_back({{name(state), state == block_state::broken  ? style::red
                                    : state == block_state::stale ? style::yellow
                                                                  : style::plain},
                      setup::shown_path(file, here.env),
                      {detail, style::dim}});
    if (rows.empty())
      here.out.line("Found no instruction file.");
    else
      here.out.table({"BLOCK", "FILE", ""}, rows);
    if (contains(findings, block_state::stale, &checked_block::state))
      here.out.line("`gitmem agents sync --apply` refreshes the stale ones.");
  }

  strings folders_;
  strings more_folders_;
};

class agents_sync_command final : public agents_audit_command {
 public:
  void declare(options& flags) override {
    agents_audit_command::declare(flags);
    const auto apply = flags.flag("--apply", apply_, "Refresh the blocks, with a backup");
    flags.flag("--dry-run", dry_run_, "Only show what is stale, as without --apply")
        .excludes(apply);
  }

 private:
  bool dry_run_ = false;
};

class write_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("PROJECT", project_, "Its name, or a folder of it");
    flags.value("--target", target_, "The new file, such as AGENTS.md");
  }

  result<void> run(context& here) override {
    if (project_.empty() || !target_)
      return fail(errc::usage,
                  "give PROJECT and --target FILE, or `agents audit` or `agents sync`");
    GITMEM_TRY(auto folder, folder_of_project(here));
    GITMEM_CHECK(here.move_to(std::move(folder)));
    GITMEM_TRY(const auto opened, here.read());
    GITMEM_TRY(const auto facts,
               recall::bridge_body(opened.memory, opened.where, repo_kind::project));
    auto text = format("# {}\n\n## Memory\n", one_line(project_label(opened.where)));
    GITMEM_TRY(text, setup::with_block(text, block_kind::advice, setup::advice_text()));
    GITMEM_TRY(text, setup::with_block(text + "\n## What is known\n", block_kind::facts, facts));

    if (std::error_code missing; fs::exists(fs::symlink_status(*target_, missing)))
      return fail(errc::refused, "{} exists already; `gitmem bridge sync --target` adds to a file",
                  target_->string());
    GITMEM_TRY(const auto file, storage::open_file(*target_, O_WRONLY | O_CREAT | O_EXCL));
    GITMEM_CHECK(storage::write_all(file, text, *target_));
    here.out.line(here.wants_json ? encoded(path_view{*target_}).dump() : target_->string());
    return {};
  }

 private:
  result<fs::path> folder_of_project(const context& here) const {
    if (const auto where = here.find_workspace(); where && project_label(*where) == project_)
      return here.cwd;
    if (auto checkout = config::registry::read(here.home()).checkout_of(project_);
        !checkout.empty())
      return checkout;
    if (storage::is_folder(here.cwd / project_))
      return here.cwd / project_;
    return fail(errc::not_found, "no project on this machine is called '{}'; give its folder",
                project_);
  }

  std::string project_;
  std::optional<fs::path> target_;
};

}  // namespace

void add_agents_commands(command_table& table) {
  constexpr auto group = command_group::agents;
  table.add<write_command>({"agents", group, "Write a new instruction file, or check existing ones",
                            "gitmem agents shop-api --target AGENTS.md"});
  table.add<agents_audit_command>({"agents audit", group,
                                   "Find gitmem's blocks, and tell which are stale",
                                   "gitmem agents audit --path ~/code"});
  table.add<agents_sync_command>({"agents sync", group, "Refresh gitmem's blocks, and nothing else",
                                  "gitmem agents sync --apply --path ~/code"});
}

}  // namespace gitmem::cli
