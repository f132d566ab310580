#include "frontends/cli/parser/command.hpp"
#include "frontends/common/thin/recall_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/recall/injection.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t most_near_misses = 20;
constexpr std::size_t longest_text_shown = 90;

void show_verdicts(const output& out, std::string_view title,
                   const std::vector<recall::verdict>& verdicts) {
  out.line();
  out.line(verdicts.empty() ? format("{}: none", title) : format("{}:", title), style::bold);
  std::vector<row> rows;
  for (const auto& each : verdicts) {
    auto why = each.skill.empty() ? each.reason : format("{}:{}", each.reason, each.skill);
    rows.push_back({{format("{:6.2f}", each.score), style::dim},
                    {one_line(short_id(each.id)), style::dim},
                    {one_line(each.omission.empty() ? why : format("{} ({})", each.omission, why)),
                     style::cyan},
                    shorten(each.text, longest_text_shown)});
  }
  out.table({}, rows);
}

class inject_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--prompt", asked_.prompt, "What the agent was asked");
    flags.value("--command", asked_.command, "The command that it is about to run");
    flags.value("--file", asked_.paths, "A file that it works on; may be repeated");
    flags.value("--tool", asked_.client, "The agent, which decides the budget and its own facts");
    flags.value("--session", asked_.session, "Say each fact once to this session");
    flags.value("--context-window", asked_.context_window, "The agent's window in tokens");
    flags.value("--max-tokens", asked_.max_tokens, "The budget, at four characters a token");
    flags.value("--expand-fact", expanded_, "Include this fact in full; may be repeated");
    flags.flag("--explain", explain_, "Show scores and near misses, and record nothing");
  }

  result<void> run(context& here) override {
    if (asked_.prompt.empty())
      asked_.when = asked_.command.empty() && asked_.paths.empty() ? moment::session_start
                                                                   : moment::before_tool;
    const auto mode = explain_ ? recall::injection_mode::rehearse : recall::injection_mode::deliver;
    GITMEM_TRY(auto made, here.read_with([&](const workspace& where) {
      return recall::inject(asked_, where, expanded_, mode);
    }));
    keep_first(made.near_misses, explain_ ? most_near_misses : 0);
    if (here.wants_json) {
      here.out.print(encoded(made));
      return {};
    }
    // The mark is UMX's, for agents.
    here.out.line(
        trim(here.out.is_terminal() ? replace_all(made.block, "- [fragile] ", "- ") : made.block));
    if (explain_) {
      show_verdicts(here.out, "Said", made.said);
      show_verdicts(here.out, "Near misses", made.near_misses);
    }
    return {};
  }

 private:
  cue asked_;
  strings expanded_;
  bool explain_ = false;
};

}  // namespace

void add_inject_commands(command_table& table) {
  table.add<inject_command>({"inject", command_group::agents,
                             "Print what memory would hand an agent",
                             "gitmem inject --prompt 'deploy to staging' --explain"});
}

}  // namespace gitmem::cli
