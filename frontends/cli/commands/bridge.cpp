#include "frontends/setup/bridge.hpp"

#include "frontends/cli/file_change.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/capture_shapes.hpp"
#include "frontends/common/thin/recall_shapes.hpp"
#include "frontends/setup/install_items.hpp"
#include "messages/requests/edit.hpp"
#include "pipeline/recall/bridging.hpp"
#include "pipeline/recall/recall.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

using setup::block_kind;
using files = std::vector<fs::path>;

class bridge_command : public command {
 protected:
  void declare_targets(options& flags) {
    flags.value("--target", targets_, "A file of the project, or an agent; may be repeated");
  }
  void declare_global(options& flags) {
    flags.flag("--global", global_, "Your own facts, in the agents' global instructions");
  }

  result<files> chosen(const workspace& where, const strings& usual) const {
    if (global_ && targets_.empty())
      return setup::global_instruction_files(where.env);
    files found;
    for (const auto& target : targets_.empty() ? usual : targets_) {
      GITMEM_TRY(auto file,
                 global_ ? global_file(target, where.env) : setup::bridge_file(target, where));
      found.push_back(std::move(file));
    }
    return found;
  }

  /// Every file in which an earlier `sync` may have left a block.
  static strings all_targets(const workspace& where) {
    auto targets = setup::instruction_files();
    for (const auto& target : where.settings.bridge_targets)
      add_once(targets, target);
    std::erase_if(targets, [&](const auto& target) { return !setup::bridge_file(target, where); });
    return targets;
  }

  /// Prints the files that were handled. One that fails is named, and the others go on.
  static void rewrite_all(context& here, const files& targets, const setup::rewrite& change,
                          bool only_changed) {
    strings done;
    for (const auto& file : targets) {
      const auto outcome = setup::rewrite_file(file, change);
      if (!outcome)
        here.out.note("Error: " + outcome.error().message);
      else if (!only_changed || *outcome != setup::file_outcome::unchanged)
        done.push_back(file);
      here.failed = here.failed || !outcome;
    }
    if (here.prints_json())
      here.out.print(done);
    else
      here.out.line(done.empty() ? "No file changed." : join(done, "\n"));
  }

  strings targets_;
  bool global_ = false;

 private:
  static result<fs::path> global_file(const std::string& target, const environment& env) {
    for (const auto& tool : config::all_clients())
      if (!tool.instructions.empty() &&
          (target == tool.name || fs::path{target}.filename() == tool.instructions))
        return tool.locate(tool.instructions, env);
    return fail(errc::usage, "with --global, --target names an agent such as codex, not '{}'",
                target);
  }
};

class bridge_sync_command final : public bridge_command {
 public:
  void declare(options& flags) override {
    declare_targets(flags);
    declare_global(flags);
    flags.flag("--if-stale", if_stale_, "List only the files that were out of date");
    flags.flag("--yes,-y", yes_, "On a terminal, write without showing the change first");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto opened, here.read());
    const auto& settings = opened.where.settings;
    GITMEM_TRY(const auto targets,
               chosen(opened.where, settings.bridge_enabled ? settings.bridge_targets : strings{}));
    if (targets.empty() && !global_ && !if_stale_)
      here.out.note("Name a file with --target, or run `gitmem config set bridge.enabled true`");
    GITMEM_TRY(const auto body,
               recall::bridge_body(opened.memory, opened.where,
                                   global_ ? repo_kind::user : repo_kind::project));
    const auto change = [&](const std::string& text) {
      return setup::with_block(text, block_kind::facts, body);
    };
    bool changes = false;
    for (const auto& file : here.out.can_ask() && !yes_ && !here.wants_json ? targets : files{})
      changes = show_file_change(here.out, file, change).value_or(false) || changes;
    if (changes && !here.out.ask("Write that?"))
      return fail(errc::cancelled, "nothing was changed");
    rewrite_all(here, targets, change, if_stale_);
    return {};
  }

 private:
  bool if_stale_ = false;
  bool yes_ = false;
};

class remove_command final : public bridge_command {
 public:
  void declare(options& flags) override {
    declare_targets(flags);
    declare_global(flags);
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto targets, chosen(where, all_targets(where)));
    const auto change = [](const std::string& text) {
      return setup::without_block(text, block_kind::facts);
    };
    rewrite_all(here, targets, change, true);
    return {};
  }
};

class bridge_import_command final : public bridge_command {
 public:
  void declare(options& flags) override {
    declare_targets(flags);
    flags.value("--topic", topic_, "The topic of the new facts");
    flags.flag("--dry-run", dry_run_, "Count them, and write nothing");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto lines, new_lines(here));
    // Anyone may have written the file, so its lines are screened and get no person's word.
    here.asked_by = origin::agent;
    for (const auto& line : dry_run_ ? strings{} : lines)
      GITMEM_CHECK(here.submit(remember_request{.text = line,
                                                .topic = topic_,
                                                .tags = {std::string{tag::untrusted}},
                                                .client = "bridge"}));
    if (here.prints_json())
      here.out.print(encoded(bridge_import_view{dry_run_, lines.size()}));
    else
      here.out.line(
          format("{} {}.", dry_run_ ? "Would import" : "Imported", counted(lines.size(), "fact")));
    return {};
  }

 private:
  result<strings> new_lines(context& here) const {
    constexpr std::size_t most_lines = 1000;
    GITMEM_TRY(const auto opened, here.read());
    GITMEM_TRY(const auto targets, chosen(opened.where, all_targets(opened.where)));
    std::string bodies;
    for (const auto& file : targets) {
      GITMEM_TRY(const auto text, setup::read_external_file(file));
      const auto body = setup::find_block(text, block_kind::facts);
      if (!body)
        return fail(body.error().code, "{}: {}", file.string(), body.error().message);
      bodies += body->value_or("") + '\n';
    }
    GITMEM_TRY(auto lines, recall::unknown_lines(bodies, opened.memory, opened.where));
    if (lines.size() > most_lines)
      return fail(errc::invalid, "the blocks hold {} new lines, and an import takes at most {}",
                  lines.size(), most_lines);
    return lines;
  }

  std::string topic_ = "legacy-bridge";
  bool dry_run_ = false;
};

class shim_command final : public command {
 public:
  explicit shim_command(std::string tool)
      : asked_{.when = moment::session_start, .client = std::move(tool)} {}

  void declare(options& flags) override {
    if (asked_.client == "generic")
      flags.value("--tool", asked_.client, "The agent, which decides the budget and its own facts");
    flags.value("--output", output_, "Replace this file with the block, and print its path");
    flags.value("--max-tokens", asked_.max_tokens, "The budget, at four characters a token");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto opened, here.read());
    GITMEM_TRY(const auto block, recall::injection_block(asked_, opened.where));
    if (output_) {
      GITMEM_CHECK(storage::keep_out_of_git(*output_, here.env));
      GITMEM_CHECK(storage::replace_file(*output_, block));
    }
    if (here.wants_json)
      here.out.print(encoded(shim_view{block, output_}));
    else
      here.out.line(output_ ? output_->native() : trim(block));
    return {};
  }

 private:
  cue asked_;
  std::optional<fs::path> output_;
};

}  // namespace

void add_bridge_commands(command_table& table) {
  constexpr auto group = command_group::agents;
  table.add_parent({"bridge", group, "Keep the best facts in CLAUDE.md, AGENTS.md and the like",
                    "gitmem bridge sync --target AGENTS.md"});
  table.add<bridge_sync_command>({"bridge sync", group, "Write or refresh the block of facts",
                                  "gitmem bridge sync --target AGENTS.md"});
  table.add<remove_command>({"bridge remove", group, "Take the block out again",
                             "gitmem bridge remove --target AGENTS.md"});
  table.add<bridge_import_command>({"bridge import", group,
                                    "Save a block's lines that memory lacks",
                                    "gitmem bridge import --target AGENTS.md --dry-run"});
  table.add_parent(
      {"shim", group, "Print the memory for an agent without hooks", "gitmem shim aider"});
  for (const std::string tool : {"aider", "amp", "cursor", "jules", "qodo", "generic"})
    table.add<shim_command>(
        {"shim " + tool, group, format("The block for {}", tool == "generic" ? "any agent" : tool),
         format("gitmem shim {} --output ~/.cache/memory.md", tool),
         command_family{"shim TOOL", "The block for one agent"}},
        tool);
}

}  // namespace gitmem::cli
