#pragma once

#include <thread>

#include "storage/github/api.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {

/// A local stand-in for GitHub: the real `gh` talks to `github_stand_in.py` on a Unix socket, and
/// git finds bare repositories in place of `https://github.com/`.
class github {
  temp_folder folder_;

 public:
  /// The machine is logged in as `maintainer`.
  explicit github(sandbox& machine) {
    const environment plain{{{"PATH", "/usr/bin:/bin"}, {"HOME", folder_.path()}}};
    must(storage::start_detached(
        {.arguments = {"python3", source_path("tests/support/github_stand_in.py"), folder_.path()},
         .env = plain}));
    for (int tries = 0; tries < 3000 && !fs::exists(socket()); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    REQUIRE(fs::exists(socket()));
    log_in(machine, "maintainer");
    env_ = machine.env;
  }

  void log_in(sandbox& machine, const std::string& login) const {
    write(machine.home / ".config/gh/config.yml",
          format("version: \"1\"\nhttp_unix_socket: {}\n", socket().string()));
    for (const auto* prefix : {"https://github.com/", "git@github.com:"})
      machine.git(machine.root,
                  {"config", "--global", "--add",
                   format("url.{}/repos/.insteadOf", folder_.path().string()), prefix});
    machine.env.variables["GH_TOKEN"] = "token-of-" + login;
  }

  storage::github::api api() const { return {env_, "github.com"}; }
  json get(const std::string& endpoint) const { return must(api().get(endpoint)); }
  json send(std::string_view method, const std::string& endpoint, const json& body) const {
    return must(api().send(method, endpoint, body));
  }

  /// Answers `path`, such as `/repos/acme/shop/pulls/3`, with this: `times` times, or always.
  /// An array comes in pages.
  void script(const std::string& method, const std::string& path, const json& body,
              int status = 200, const json::members& headers = {}, int times = -1) const {
    send("POST", "_test/script",
         json::object({{"method", method},
                       {"path", path},
                       {"body", body},
                       {"status", status},
                       {"headers", json::object(headers)},
                       {"times", times}}));
  }

  /// Each as `GET /path`.
  strings requests() const { return get("_test/requests")["requests"].texts(); }
  fs::path bare(const std::string& full_name) const {
    return folder_.path() / "repos" / (full_name + ".git");
  }

 private:
  fs::path socket() const { return folder_.path() / "socket"; }

  environment env_;
};

}  // namespace gitmem::test
