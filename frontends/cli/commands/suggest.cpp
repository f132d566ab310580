#include "frontends/cli/file_change.hpp"
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/review_shapes.hpp"
#include "frontends/setup/bridge.hpp"
#include "messages/base/id.hpp"
#include "pipeline/recall/bridging.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

using suggestions = std::vector<report::suggestion>;

class suggest_command final : public command {
 public:
  void declare(options& flags) override {
    const auto ids = flags.value("ID", ids_, "Add these; on a terminal, you are asked about each");
    flags.flag("--all", all_, "Add all of them").excludes(ids);
    flags.value("--target", target_,
                "The file; by default AGENTS.md, or CLAUDE.md if only that exists");
    flags.flag("--yes,-y", yes_, "Write without asking");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, here.read());
    GITMEM_TRY(const auto instructions, read_instructions(known.where));
    GITMEM_TRY(const auto offered,
               report::suggest_instructions(instructions, known.memory, known.where));
    GITMEM_TRY(auto chosen, choose(offered, here));
    if (!chosen.empty())
      GITMEM_CHECK(add(chosen, here));
    if (here.wants_json)
      here.out.print(
          encoded(suggestions_view{file_, chosen.empty() ? offered : chosen, !chosen.empty()}));
    else if (offered.empty())
      here.out.line(
          format("You keep telling agents nothing that {} lacks.", file_.filename().string()));
    else if (!chosen.empty())
      here.out.line(format("Added {} to {}.", counted(chosen.size(), "line"), file_.string()));
    else if (!here.out.can_ask())
      here.out.note("'gitmem suggest ID... --yes' adds lines.");
    return {};
  }

 private:
  /// Settles the target too.
  result<std::string> read_instructions(const workspace& where) {
    GITMEM_TRY(const auto agents, setup::bridge_file("AGENTS.md", where));
    GITMEM_TRY(const auto claude, setup::bridge_file("CLAUDE.md", where));
    file_ = !storage::stamp_of(agents) && storage::stamp_of(claude) ? claude : agents;
    if (!target_.empty()) {
      GITMEM_TRY(file_, setup::bridge_file(target_, where));
    }
    std::string text;
    for (const auto& file : std::set{agents, claude, file_}) {
      GITMEM_TRY(const auto content, setup::read_external_file(file));
      text.append(content).push_back('\n');
    }
    return text;
  }

  result<suggestions> choose(const suggestions& offered, const context& here) const {
    suggestions chosen;
    for (const auto& id : ids_) {
      const auto named = std::ranges::find_if(offered, [&](const report::suggestion& each) {
        return lower(each.fact_id) == lower(id) || lower(short_id(each.fact_id)) == lower(id);
      });
      if (named == offered.end())
        return fail(errc::not_found, "'{}' is no suggestion; 'gitmem suggest' lists them",
                    one_line(id));
      if (!contains(chosen, named->fact_id, &report::suggestion::fact_id))
        chosen.push_back(*named);
    }
    if (all_ || !ids_.empty() || here.wants_json)
      return all_ ? offered : chosen;
    for (const auto& each : offered) {
      here.out.cells({{short_id(each.fact_id), style::dim},
                      {each.line, style::bold},
                      {format("({})", counted(each.sessions, "session")), style::dim}});
      for (const auto& words : each.quotations)
        here.out.line(format("    \"{}\"", words), style::cyan);
      const auto key = here.out.can_ask() ? ask_for_choice(here.out, {"skip", "add"}) : 's';
      if (key == 'q')
        break;
      if (key == 'a')
        chosen.push_back(each);
    }
    return chosen;
  }

  result<void> add(const suggestions& chosen, const context& here) const {
    strings lines;
    for (const auto& each : chosen)
      lines.push_back("- " + recall::without_includes(each.line));
    const setup::rewrite change = [&](const std::string& text) {
      return setup::with_paragraph(text, join(lines, "\n"));
    };
    if (!here.wants_json)
      GITMEM_CHECK(show_file_change(here.out, file_, change));
    if (!yes_ && (here.wants_json || !here.out.ask("Write that?")))
      return fail(errc::cancelled, "nothing was changed; --yes writes without asking");
    GITMEM_CHECK(setup::rewrite_file(file_, change));
    return {};
  }

  strings ids_;
  std::string target_;
  bool all_ = false;
  bool yes_ = false;
  fs::path file_;
};

}  // namespace

void add_suggest_commands(command_table& table) {
  table.add<suggest_command>({"suggest", command_group::agents,
                              "Add what you keep telling agents to AGENTS.md or CLAUDE.md",
                              "gitmem suggest"});
}

}  // namespace gitmem::cli
