#include "config/clients.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/episode_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/code_history/paths.hpp"
#include "pipeline/text/periods.hpp"
#include "storage/os/process.hpp"

namespace gitmem::cli {
namespace {

class sessions_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--since", since_, "Only from this date on");
    flags.value("--until", until_, "Only up to this date");
    flags.value("--agent", query_.agent, "Only this agent's");
    flags.value("--branch", query_.branch, "Only work on this branch");
    flags.value("--file", file_, "Only work that edited this file, or one in this folder");
    flags.value("--limit", query_.limit, "At most this many episodes");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_CHECK(apply_filters(known.where));
    GITMEM_TRY(const auto listed, report::list_episodes(query_, known.where));
    if (here.wants_json)
      here.out.print(encoded(listed));
    else if (listed.empty())
      here.out.note("No session matches. 'gitmem capture' reads your agents' transcripts.");
    else
      show_by_session(listed, here.out);
    return {};
  }

 private:
  result<void> apply_filters(const workspace& where) {
    GITMEM_TRY(const auto since, text::read_period("--since", since_, where.now));
    GITMEM_TRY(const auto until, text::read_period("--until", until_, where.now));
    query_.since = since ? since->from : query_.since;
    query_.until = until ? until->until : query_.until;
    if (file_) {
      GITMEM_TRY(auto path, code_history::path_in_checkout(*file_, where));
      query_.edited = path.empty() ? std::nullopt : std::optional{std::move(path)};
    }
    return {};
  }

  /// A session's episodes stand together, and only the first names the day and the agent.
  static void show_by_session(const report::episode_list& listed, const output& out) {
    strings sessions;
    for (const auto& [item, state] : listed)
      add_once(sessions, item.session);
    std::vector<row> rows;
    for (const auto& session : sessions)
      for (bool is_first = true; const auto& [item, state] : listed)
        if (item.session == session) {
          const bool names_session = std::exchange(is_first, false);
          const auto* mark = !item.is_finished()                        ? " [unfinished]"
                             : state == recall::episode_state::reverted ? " [reverted]"
                                                                        : "";
          rows.push_back({{short_id(item.id), style::dim},
                          names_session ? iso_date(item.ended) : "",
                          {names_session ? item.agent : "", style::cyan},
                          item.branch,
                          {item.title + mark, item.is_finished() ? style::plain : style::yellow}});
        }
    out.table({"ID", "Date", "Agent", "Branch", "Title"}, rows);
  }

  storage::episode_query query_{.limit = 30};
  std::string since_;
  std::string until_;
  std::optional<std::string> file_;
};

class handoff_command final : public command {
 public:
  void declare(options& flags) override {
    strings agents;
    for (const auto& each : config::all_clients())
      if (!each.starts_with_prompt.empty())
        agents.emplace_back(each.name);
    flags.value("ID", id_, "An episode or a session; by default the latest work on this branch");
    flags.choice(
        "--to", agents, [this, agents](std::size_t n) { to_ = config::find_client(agents[n]); },
        "Start this agent with the brief");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_TRY(const auto brief, report::handoff_brief(id_, known.where));
    if (to_ != nullptr)
      return start_agent(redact::redactor::for_output(known.where)(brief), here);
    if (here.wants_json)
      here.out.print(encoded(content_view{brief}));
    else
      here.out.line(trim(brief));
    return {};
  }

 private:
  /// Returns only if the agent cannot be started.
  result<void> start_agent(const std::string& brief, const context& here) const {
    strings arguments;
    for (const auto word : split(to_->starts_with_prompt))
      arguments.emplace_back(word);
    arguments.push_back(brief);
    return fail(storage::become_program(arguments, here.cwd));
  }

  std::string id_;
  const config::client* to_ = nullptr;
};

}  // namespace

void add_episodes_commands(command_table& table) {
  table.add<sessions_command>({"sessions", command_group::daily,
                               "List what was asked and done, by session",
                               "gitmem sessions --since '3 days ago' --file app/cart.py"});
  table.add<handoff_command>(
      {"handoff", command_group::continuity,
       "Print a brief that another agent can go on from, or start one with it",
       "gitmem handoff --to codex"});
}

}  // namespace gitmem::cli
