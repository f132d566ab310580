#include <iostream>

#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/thin/recall_shapes.hpp"
#include "messages/base/id.hpp"
#include "messages/requests/lifecycle.hpp"
#include "pipeline/report/why.hpp"

namespace gitmem::cli {
namespace {

class opening_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--tool", asked_.client, "As this agent gets it, without what its own files say");
    flags.flag("--list", only_lists_, "Print it, and ask nothing");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_TRY(const auto opening, recall::rehearse_cue(asked_, known.where));
    if (here.wants_json)
      here.out.print(encoded(opening));
    else if (opening.said.empty())
      here.out.line("Agents start with nothing here. " + how_to_get_facts(known.where));
    else if (only_lists_ || !here.out.can_ask())
      here.out.line(opening.block);
    else
      go_through(opening.said, known, here);
    return {};
  }

 private:
  static void go_through(const std::vector<recall::verdict>& lines, const reading& known,
                         context& here) {
    for (std::size_t n = 0; n < lines.size(); ++n) {
      here.out.line();
      here.out.cells(
          {{format("{}/{}", n + 1, lines.size()), style::dim}, {lines[n].text, style::bold}});
      const auto told = report::explain(lines[n].id, known.memory, known.where);
      if (!told) {
        here.out.line("  This is no fact, but comes from recent work or a file.", style::dim);
        continue;
      }
      show_latest_evidence(here.out, *told);
      const auto key = ask_for_choice(here.out, {"keep", "confirm", "edit", "forget"});
      if (key == 'q')
        return;
      // Each answer is written at once, so that leaving midway loses none.
      if (const auto done = act_on(told->item, key, here); !done)
        here.out.note("Error: " + done.error().message);
    }
  }

  static void show_latest_evidence(const output& out, const report::explanation& told) {
    if (told.quotations.empty() || told.quotations.back().words.empty())
      return;
    const auto& [source, role, words] = told.quotations.back();
    out.line(format("  {}, {}: \"{}\"", iso_date(source.time), source.tool, words), style::dim);
  }

  static result<void> act_on(const fact& item, char key, context& here) {
    const auto id = short_id(item.id);
    if (key == 'c') {
      GITMEM_CHECK(here.submit(confirm_request{item.id}));
      here.out.line(format("Confirmed {}.", id), style::green);
    } else if (key == 'f') {
      GITMEM_CHECK(here.submit(forget_request{item.id}));
      here.out.line(format("Forgot {0}; 'gitmem restore {0}' brings it back.", id), style::yellow);
    } else if (key == 'e') {
      here.out.line("Its new words, or an empty line to keep it:", style::cyan);
      if (std::string words; std::getline(std::cin, words) && !trim(words).empty()) {
        GITMEM_CHECK(here.submit(update_request{item.id, words, item.text}));
        here.out.line(format("Updated {}.", id), style::green);
      }
    }
    return {};
  }

  cue asked_{.when = moment::session_start};
  bool only_lists_ = false;
};

}  // namespace

void add_opening_commands(command_table& table) {
  table.add<opening_command>({"opening", command_group::daily,
                              "Go through what agents are told at the start, and correct it",
                              "gitmem opening --list"});
}

}  // namespace gitmem::cli
