#include <cstdio>

#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history_shapes.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "frontends/tui/tui.hpp"
#include "frontends/viewer/server.hpp"
#include "messages/base/text.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/report/graph.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"
#include "storage/os/system.hpp"

namespace gitmem::cli {
namespace {

/// By way of a file, since every user of the machine can read a program's arguments.
void open_in_browser(const std::string& url, const config::home& home) {
  const auto page = home.state() / "viewer.html";
  if (storage::is_folder(home.state()) &&
      storage::replace_file(page, format(R"(<meta http-equiv="refresh" content="0;url={}">)", url)))
    std::ignore = storage::start_detached({.arguments = {storage::system::opener, page}});
}

/// What `view` and `graph` share.
class page_command : public command {
 protected:
  void declare_serving(options& flags) {
    flags.value("--port", how_.port, "Listen on this port, and keep the address for bookmarks");
    flags.flag("--new-token", how_.new_token, "With --port: make earlier bookmarks invalid");
    flags.flag("--no-open", no_open_, "Only print the address, and start no browser");
  }

  result<void> serve(context& here, viewer::backend& backend, const std::string& place) {
    const auto home = here.home();
    how_.on_ready = [&](const std::string& root) {
      const auto url = root + place;
      if (here.wants_json)
        here.out.print(encoded(url_view{url}));
      else
        here.out.line(url);
      std::fflush(stdout);
      if (!here.out.is_terminal())
        return;
      here.out.note("Ctrl-C stops the viewer. 'gitmem view --list' prints the facts here.");
      if (storage::system::has_desktop() && !no_open_)
        open_in_browser(url, home);
    };
    return viewer::serve(backend, home, how_);
  }

  viewer::serving how_;
  bool no_open_ = false;
};

class view_command final : public page_command {
 public:
  void declare(options& flags) override {
    const auto named = flags.value("--fact", id_, "Print one fact, by any unique part of its id");
    flags.value("ID", id_, "The same as --fact").excludes(named);
    flags.flag("--list", list_, "Print the active facts; the three flags below and --json do too");
    flags.value("--min-strength", min_strength_, "Leave out weaker facts");
    flags.value("--topic", query_.topic, "Only this topic");
    flags.value("--kind", query_.kind, "Only this kind");
    declare_serving(flags);
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, here.read());
    if (id_ && !id_->empty()) {
      GITMEM_TRY(const auto item, facts::find_readable(*id_, known.memory, known.where));
      GITMEM_TRY(const auto commits, code_history::commits_of_fact(item, known.where));
      here.out.print(encoded(fact_with_commits_view{{item, known.where}, commits}));
      return {};
    }
    if (id_ || list_ || min_strength_ || query_.topic || query_.kind ||
        (here.wants_json && !how_.port))
      return print_list(here, known);
    GITMEM_TRY(const auto backend, viewer::backend::open(here));
    return serve(here, *backend, "");
  }

 private:
  result<void> print_list(const context& here, const reading& known) {
    query_.min_strength =
        static_cast<int>(std::min<std::size_t>(min_strength_.value_or(0), strength::confirmed + 1));
    GITMEM_TRY(const auto facts, known.memory.facts(query_));
    if (here.wants_json)
      here.out.print(encoded_as<fact_view>(facts, known.where));
    else if (facts.empty() && here.out.is_terminal())
      here.out.line("No facts. " + how_to_get_facts(known.where));
    else
      print_facts(here.out, facts);
    return {};
  }

  std::optional<std::string> id_;
  bool list_ = false;
  std::optional<std::size_t> min_strength_;
  storage::fact_query query_;
};

class graph_command final : public page_command {
 public:
  void declare(options& flags) override {
    flags.value("NODE", name_, "A file, fact, session or commit; by default the project");
    declare_serving(flags);
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto backend, viewer::backend::open(here));
    GITMEM_TRY(const auto centre,
               backend->read("", [&](auto& from) { return report::node_named(name_, from); }));
    return serve(here, *backend,
                 format("#/{}/graph?kind={}&id={}", percent_encoded(backend->first_project()),
                        name(centre.kind), percent_encoded(centre.id)));
  }

 private:
  std::string name_;
};

class tui_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto backend, viewer::backend::open(here));
    return tui::run(*backend);
  }
};

}  // namespace

void add_view_commands(command_table& table) {
  table.add<view_command>({"view", command_group::daily,
                           "See and correct the memory in a browser, or print its facts",
                           "gitmem view --list --min-strength 4"});
  table.add<tui_command>(
      {"tui", command_group::daily, "See and correct the memory in the terminal", "gitmem tui"});
  table.add<graph_command>({"graph", command_group::review,
                            "Draw the facts, files, commits and sessions around a node",
                            "gitmem graph src/payments.ts"});
}

}  // namespace gitmem::cli
