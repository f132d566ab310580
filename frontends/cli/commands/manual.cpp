#include "frontends/cli/manual.hpp"

#include "frontends/cli/parser/reference.hpp"

namespace gitmem::cli {
namespace {

class manual_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--man", as_man_page_, "As a man page instead of Markdown");
  }

  result<void> run(context& here) override {
    const auto commands = describe(all_commands());
    here.out.line(as_man_page_ ? man_page(commands) : markdown_reference(commands));
    return {};
  }

 private:
  bool as_man_page_ = false;
};

class completions_command final : public command {
 public:
  void declare(options& flags) override { flags.value("SHELL", shell_, "Your shell").required(); }

  result<void> run(context& here) override {
    here.out.line(trim(completion_script(shell_, describe(all_commands()))));
    return {};
  }

 private:
  user_shell shell_ = user_shell::bash;
};

}  // namespace

void add_manual_commands(command_table& table) {
  table.add<manual_command>({"manual", command_group::store, "Print every command with its flags",
                             "gitmem manual --man | man -l -"});
  table.add<completions_command>({"completions", command_group::store,
                                  "Print a shell's completion script",
                                  "source <(gitmem completions bash)"});
}

}  // namespace gitmem::cli
