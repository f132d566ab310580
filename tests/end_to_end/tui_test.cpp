#include <clocale>
#include <csignal>
#include <thread>

#include "frontends/tui/screen.hpp"
#include "tests/support/dreamer.hpp"

namespace gitmem::test {
namespace {

/// A shell in a tmux server of the test's own, 80 by 24.
class terminal_box : public dreamer {
 public:
  terminal_box() { tmux({"-f", "/dev/null", "new-session", "-d", "-x", "80", "-y", "24", "sh"}); }
  ~terminal_box() { std::ignore = storage::run_program({{"tmux", "-S", socket_, "kill-server"}}); }

  std::string tmux(strings arguments) const {
    arguments.insert(arguments.begin(), {"tmux", "-u", "-S", socket_});
    const auto done = must(storage::run_program({arguments, project, env}));
    INFO(done.err);
    REQUIRE(done.exit_code == 0);
    return done.out;
  }

  /// Afterwards the shell tells whether the terminal's modes are as they were.
  void start(const std::string& variables = "") const {
    type(
        format("clear; modes=$(stty -g); {} sh -c 'echo $$ >../pid; exec gitmem tui'; "
               "[ $modes = $(stty -g) ] && echo \"modes\" restored",
               variables));
    press("Enter");
    await("? keys");
  }

  void type(const std::string& text) const { tmux({"send-keys", "-l", text}); }
  void press(const std::string& key) const { tmux({"send-keys", key}); }
  std::string screen() const { return tmux({"capture-pane", "-p"}); }

  std::string await(const std::string& words) const {
    for (int tries = 0; tries < 600 && !contains(screen(), words); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
    auto shown = screen();
    REQUIRE(shown == has{words});
    return shown;
  }

  void await_shell() const {
    await("modes restored");
    CHECK(tmux({"display", "-p", "#{alternate_on} #{cursor_flag}"}) == "0 1\n");
  }

 private:
  std::string socket_ = root / "tmux";
};

TEST_CASE_FIXTURE(terminal_box, "the TUI hides a secret that was set after its text was stored") {
  say("2026-01-01-talk", "From now on, always deploy to quincefield first.");
  dream({"--force"});
  run({"secret", "set", "host", "quincefield"});
  start();
  CHECK_FALSE(contains(await("REDACTED"), "quincefield"));
}

TEST_CASE_FIXTURE(terminal_box, "the TUI searches, shows evidence, edits, forgets and undoes") {
  say("2026-01-01-talk", "That broke again. Always use pnpm instead of npm.");
  dream({"--force"});
  const auto id = remember("Releases go out on Mondays");
  start();
  type("/pnp");
  CHECK(await("1 fact") == has{"That broke again"});
  press("Escape");
  await("2 facts");

  type("e");
  press("C-w");
  type("Fridays\r");
  await("Saved");
  CHECK(stored("Fridays").id == id);
  type("x");
  await("Forgotten");
  CHECK_FALSE(contains(listed(), "Releases"));
  type("D");
  type("gfu");
  await("cannot be undone");
  CHECK_FALSE(contains(listed(), "Releases"));
  type("uu");
  await("Undone (Saved");
  CHECK(stored("Mondays").id == id);

  type("?");
  await("Undo the last action");
  type("q");
  await_shell();
}

TEST_CASE_FIXTURE(terminal_box,
                  "the TUI settles the inbox and tasks, dreams, and changes project") {
  remember("The API listens on port 8080");
  const auto second = remember("The API listens on port 9090");
  remember("Translate the checkout", {"--kind", "task"});
  run({"remember", "Invoices are numbered by year"}, "", add_project("billing"));
  say("2026-01-01-talk", "Always use pnpm instead of npm.");
  start();
  type("\t");
  await("2 Keep second");
  type("2");
  await("Nothing needs your word");
  CHECK(stored("8080").superseded_by == second);
  type("gtr");
  await("Resolved");
  CHECK(stored("Translate").task == task_status::resolved);
  type("D");
  await("+ Always use pnpm instead of npm");
  type("gpk\r");
  await("Invoices are numbered by year");
}

TEST_CASE_FIXTURE(terminal_box, "the TUI takes fast keys in order, and acts on marked rows") {
  for (const auto* text : {"Backups stay a week", "Mail goes through Postfix",
                           "Thumbnails are square", "Logs rotate daily"})
    remember(text);
  start();
  type("xjx+Coupons ignore case\r");
  CHECK(await("Remembered: “Coupons ignore case”") == has{"3 facts"});
  CHECK(listed() == has{"Thumbnails"});
  CHECK(listed() == has{"Backups"});

  type(" j x");
  CHECK(await("and 1 more") == has{"1 fact"});
  CHECK(listed() == has{"Thumbnails"});
  type("\tuu");
  await("Undone (Remembered");
  type("u");
  CHECK(await("Undone (Forgotten") == has{"> 5 fact        Mail goes through Postfix"});
}

TEST_CASE_FIXTURE(terminal_box, "the TUI chooses nothing after the last hit of a search has gone") {
  remember("Logs are kept in Loki");
  remember("Logs rotate daily");
  start();
  type("/logs daily\rxx?");
  await("Show these keys");
  CHECK(listed() == has{"Loki"});
  CHECK_FALSE(contains(listed(), "rotate"));
}

TEST_CASE_FIXTURE(terminal_box, "the TUI tries a failed undo again, until it is passed over") {
  const auto id = remember("Thumbnails are square");
  remember("Logs rotate daily");
  start();
  type("xp");
  await("Promoted");
  run({"update", id, "Thumbnails are round"});
  type("uu");
  await("u tries again");
  CHECK_FALSE(contains(listed(), "Logs"));
  type("Uu");
  await("Undone (Forgotten: “Logs rotate daily”)");
}

TEST_CASE_FIXTURE(terminal_box, "the TUI goes through the opening block, and approves a proposal") {
  const auto id = remember("Never push on Fridays");
  start();
  type("go");
  CHECK(await("starts with 1 line") == has{"Never push on Fridays"});
  run({"config", "set", "dream.mode", "hybrid"});
  type("e or Mondays\rgi");
  await("Fridays or Mondays (was: Never push on Fridays)");
  type("a");
  await("Approved and merged");
  CHECK(stored("or Mondays").id == id);
}

TEST_CASE_FIXTURE(terminal_box, "the TUI follows the jobs of two projects under a daemon") {
  start();
  type("gd");
  env.variables["UMX_DAEMON"] = "on";
  run({"daemon", "start"});
  remember("Logs rotate daily");
  run({"remember", "Invoices are numbered by year"}, "", add_project("billing"));
  const auto shown = await("billing         idle: 1 job done");
  run({"daemon", "stop"});
  CHECK(shown == has{"shop            idle: 1 job done"});
}

TEST_CASE_FIXTURE(terminal_box, "the TUI copes with wide text, escape codes, pastes and resizing") {
  say("2026-01-01-talk", "Never deploy on Fridays. \033]2;owned\007\033[41m");
  dream({"--force"});
  remember(replace_all(std::string(60, '-'), "-", "漢"));
  start("NO_COLOR=1");
  CHECK(screen() == has{"> 5 fact        " + replace_all(std::string(31, '-'), "-", "漢") + "…"});
  tmux({"set-buffer", "x"});
  tmux({"paste-buffer", "-p"});
  type("j");
  await("]2;owned");
  CHECK(listed() == has{"漢"});
  CHECK_FALSE(contains(tmux({"display", "-p", "#{pane_title}"}), "owned"));
  const auto with_attributes = tmux({"capture-pane", "-p", "-e"});
  for (const auto* colour : {"31m", "32m", "33m", "36m", "41m"})
    CHECK_FALSE(contains(with_attributes, format("\033[{}", colour)));

  tmux({"resize-window", "-x", "26", "-y", "5"});
  await("too small");
  tmux({"resize-window", "-x", "140", "-y", "30"});
  await("│ Never deploy on Fridays");
}

TEST_CASE_FIXTURE(terminal_box, "the TUI restores the terminal when a signal ends it") {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    start();
    ::kill(std::stoi(read(project / "../pid")), number);
    await_shell();
  }
}

TEST_CASE_FIXTURE(sandbox, "without a terminal the TUI says so") {
  const auto done = call({"tui"});
  CHECK(done.exit_code == 1);
  CHECK(done.err == has{"needs a terminal"});
}

TEST_CASE("a narrow screen keeps the tab that is shown") {
  using namespace tui;
  REQUIRE(std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr);
  for (const auto shown : all_of<tab>()) {
    screen_state state{.project = "shop"};
    state.shown = shown;
    const auto rows = compose(state, {30, 8});
    std::string bar;
    for (const auto& part : rows.front())
      bar += part.text;
    CHECK(bar == has{std::string{name(shown)}});
  }
}

TEST_CASE("a screen of any size is filled exactly") {
  using namespace tui;
  REQUIRE(std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr);
  const std::string words = "é漢字 a\tb\033[1m 👍🏽 \xff long-word-without-any-space-in-it\n\nend";
  screen_state state{.project = words, .editor = line_editor{words}};
  state.list.entries.assign(7, {"id", {{words}}, {}, {}, {{"e", "Edit it"}}});
  state.detail.assign(3, {{"漢 "}, {words}});
  state.list.entries.back().preview = state.detail;
  state.pipeline.assign(9, {{words}});
  state.chosen = 6;
  for (const auto mode : {focus::list, focus::edit, focus::reader, focus::help})
    for (const auto shown : {tab::facts, tab::dreams})
      for (const auto size : {extent{30, 8}, {31, 9}, {80, 24}, {120, 8}, {121, 40}}) {
        state.mode = mode;
        state.shown = shown;
        const auto rows = compose(state, size);
        CHECK(rows.size() == size.rows);
        for (const auto& row : rows)
          CHECK(width_of(row) == size.columns);
      }
}

}  // namespace
}  // namespace gitmem::test
