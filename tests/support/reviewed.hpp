#pragma once

#include "config/embedded.hpp"
#include "tests/support/dreamer.hpp"
#include "tests/support/github.hpp"

namespace gitmem::test {

inline constexpr auto pnpm_said = "From now on, always use pnpm to install packages in this repo.";
inline constexpr auto tabs_said = "Never use tabs for indentation in this repo.";

/// A machine in `hybrid` mode.
struct reviewer : dreamer {
  reviewer() { run({"config", "set", "dream.mode", "hybrid"}); }

  std::vector<json> proposals() const { return run_json({"review", "list"}).items(); }
  std::string only_branch() const {
    const auto open = proposals();
    REQUIRE(open.size() == 1);
    return open.front()["branch"].text();
  }
  void approve_the_one() const { run({"review", "approve", only_branch()}); }
  std::string refused(const strings& arguments) const {
    const auto done = call(arguments);
    CHECK(done.exit_code == 1);
    return done.err;
  }
};

/// The same, with the project's memory in `acme/shop` on the stand-in for GitHub.
struct hosted : reviewer {
  /// Making the labels takes a call of `gh` each, so most tests start with them there.
  explicit hosted(bool has_labels = true) {
    if (has_labels)
      hub.script(
          "GET", "/repos/acme/shop/labels",
          json::array(config::embedded_lines("govern/labels.txt"), [](std::string_view line) {
            return json::object({{"name", trim(split(line, "|").front())}});
          }));
    run({"config", "set", "org", "acme"});
    run({"config", "set", "sync.sessions", "share"});
    run({"setup-remote"});
  }

  json pull(int number) const { return hub.get(format("repos/acme/shop/pulls/{}", number)); }
  std::string labels(int number) const { return pull(number)["labels"].dump(); }
  std::string comments(int number) const {
    return hub.get(format("repos/acme/shop/issues/{}/comments", number)).dump();
  }
  void label_approved(int number) const {
    hub.send("POST", format("repos/acme/shop/issues/{}/labels", number),
             json::object({{"labels", strings{"state: approved"}}}));
  }
  /// The fact lines of a branch on GitHub.
  std::string facts_on(const std::string& branch) const {
    return must(storage::run_program(
                    {.arguments = {"git", "grep", "-h", "umx:{", branch, "--", "facts"},
                     .cwd = hub.bare("acme/shop"),
                     .env = env}))
        .out;
  }
  json l2(int number, strings flags = {}) const {
    flags.insert(flags.begin(), {"dream", "--tier", "l2", "--pr", std::to_string(number)});
    return run_json(flags);
  }

  github hub{*this};
};

}  // namespace gitmem::test
