#include <thread>

#include "config/model_settings.hpp"
#include "pipeline/providers/ask.hpp"
#include "pipeline/providers/catalogue.hpp"
#include "pipeline/providers/spend.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/scripted_server.hpp"

namespace gitmem::test {
namespace {

using config::provider;
using namespace std::chrono_literals;

/// A workspace in which every provider's address is one that a test serves.
struct asker {
  temp_folder folder;
  workspace where{.home = {folder.path() / "umx"}, .now = now()};

  config::model_settings& settings() { return where.settings.change<config::model_settings>(); }
  void use(provider who, const scripted_server& server) {
    settings().rotation.push_back(who);
    settings().overrides[who].api_base = server.url();
    where.env.variables[format("{}_API_KEY", who == provider::groq        ? "GROQ"
                                             : who == provider::anthropic ? "ANTHROPIC"
                                                                          : "NVIDIA")] =
        "the-users-own-key";
  }
  result<providers::answer> ask(const std::string& text = "Which port?") const {
    return providers::ask({.instructions = "Be brief.", .text = text, .longest_answer = 50}, where);
  }
  std::string failure() const {
    const auto given = ask();
    REQUIRE_FALSE(given);
    return given.error().message;
  }
  providers::usage spent() const {
    return providers::read_spend(where.home).on(iso_date(now()), providers::purpose::memory);
  }

  /// Makes `claude` a shell script.
  void script_claude(const std::string& body) {
    const auto program = folder.path() / "claude";
    write(program, "#!/bin/sh\n" + body + '\n');
    fs::permissions(program, fs::perms::owner_all);
    settings().rotation = {provider::claude_cli};
    where.env.variables["UMX_CLAUDE_CLI_BIN"] = program;
  }
};

scripted_server::script always(const scripted_reply& reply) {
  return [reply](const heard_request&) { return reply; };
}

scripted_server::script once_then_answers(const scripted_reply& first) {
  return [first, is_first = true](const heard_request& request) mutable {
    return std::exchange(is_first, false) ? first : model_says(request, "5433");
  };
}

TEST_CASE_FIXTURE(asker, "a key and an address are no consent to ask") {
  const scripted_server server{"5433"};
  use(provider::groq, server);
  settings().rotation.clear();
  CHECK_FALSE(providers::is_configured(where));
  CHECK(failure() == has{"no provider is configured"});
  CHECK(server.heard().empty());
  CHECK(must(providers::ask({.text = "Which port?"}, where, {"Groq", "small"})).model == "small");
  CHECK(providers::check_provider_name("gpt").error().message == has{"claude-cli"});
}

TEST_CASE_FIXTURE(asker, "each dialect gets the request that its vendor documents") {
  const scripted_server server{"<think>It may be 80.</think>\n5433"};
  SUBCASE("Anthropic") {
    use(provider::anthropic, server);
    CHECK(must(ask()).text == "5433");
    const auto request = server.heard().at(0);
    CHECK(request.path == "/v1/messages");
    CHECK(request.headers.at("x-api-key") == "the-users-own-key");
    CHECK(request.headers.at("anthropic-version") == "2023-06-01");
    CHECK(request.payload()["system"].text() == "Be brief.");
    CHECK(request.payload()["max_tokens"].integer() > 50);
    CHECK(request.payload()["messages"].dump() == R"([{"role":"user","content":"Which port?"}])");
  }
  SUBCASE("OpenAI") {
    bool is_new = true;
    SUBCASE("with max_completion_tokens") {}
    SUBCASE("with max_tokens") {
      is_new = false;
    }
    use(is_new ? provider::groq : provider::nvidia, server);
    CHECK(must(ask()).text == "5433");
    const auto request = server.heard().at(0);
    CHECK(request.path == "/v1/chat/completions");
    CHECK(request.headers.at("authorization") == "Bearer the-users-own-key");
    CHECK(request.payload()["max_tokens"].is_null() == is_new);
    CHECK(request.payload()["max_completion_tokens"].is_null() != is_new);
    CHECK(request.payload()["messages"].items().at(0)["role"].text() == "system");
  }
  CHECK(spent().calls == 1);
  CHECK(spent().tokens() == 120);
}

TEST_CASE("an address is taken as people paste it") {
  for (const auto* base : {"http://box:8080", "http://box:8080/", "http://box:8080/v1/",
                           "http://box:8080/v1/chat/completions"})
    CHECK(providers::route(base, "/chat/completions") == "http://box:8080/v1/chat/completions");
}

TEST_CASE_FIXTURE(asker, "secrets do not leave, also where sessions keep them") {
  const scripted_server server{"5433"};
  use(provider::groq, server);
  where.settings.redact = false;
  const auto token = "ghp_" + std::string{"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"};
  must(ask("The token is " + token));
  CHECK_FALSE(contains(server.heard().at(0).body, token));
}

TEST_CASE_FIXTURE(asker, "a passing failure is tried again") {
  scripted_reply first{.status = 529, .body = R"({"error":{"message":"Overloaded"}})"};
  SUBCASE("an overloaded server") {}
  SUBCASE("an outage that is reported inside a success") {
    first = {.body = R"({"error":{"code":502,"message":"Upstream died"}})"};
  }
  SUBCASE("a body that is cut off") {
    first = {.body = std::string(400, ' '), .is_cut_off = true};
  }
  SUBCASE("a rate limit, after the time that it names") {
    first = {.status = 429, .headers = {{"Retry-After", "1"}}};
  }
  const scripted_server server{once_then_answers(first)};
  use(provider::groq, server);
  const auto began = now();
  CHECK(must(ask()).text == "5433");
  CHECK((first.status != 429 || now() - began >= 1s));
  CHECK(spent().calls == 2);
  CHECK(spent().failures == 1);
}

TEST_CASE_FIXTURE(asker, "a lasting failure is named, and not tried again") {
  const std::vector<std::pair<scripted_reply, std::string>> cases{
      {{401, R"({"error":{"message":"Bad key the-users-own-key\u001b[2J"}})"},
       "HTTP 401: Bad key [REDACTED:key]"},
      {{429, R"({"error":{"code":"insufficient_quota","message":"No credit"}})"}, "No credit"},
      {{404, R"({"error":"model 'x' not found"})"}, "check its model"},
      {{302, "", {{"Location", "/elsewhere"}}}, "HTTP 302"},
      {{200, "<html>Sign in</html>"}, "not JSON"},
      {{200, "[]"}, "no model's message"},
      {{200, R"({"error":{"code":402,"message":"No credits"}})"}, "No credits"},
      {{200, R"({"choices":[{"message":{"content":"54"},"finish_reason":"error"}]})"},
       "stopped with 'error'"},
      {{200, R"({"base_resp":{"status_code":1008,"status_msg":"insufficient balance"}})"},
       "insufficient balance"},
      {{200, R"({"choices":[{"message":{"content":null},"finish_reason":"length"}]})"},
       "stopped with 'length'"},
      {{.delay = 60s}, "no answer within 1 s"}};
  settings().timeout_seconds = 1;
  for (const auto& [reply, words] : cases) {
    const scripted_server server{always(reply)};
    settings().rotation.clear();
    use(provider::groq, server);
    CHECK(failure() == has{words});
    CHECK(server.heard().size() == 1);
  }
}

TEST_CASE_FIXTURE(asker, "a provider that asks for a long rest gets it, and the next one answers") {
  std::string rest = "3600";
  SUBCASE("in seconds") {}
  SUBCASE("as a date") {
    rest = "Fri, 01 Jan 2100 00:00:00 GMT";
  }
  const scripted_server limited{always({.status = 429, .headers = {{"Retry-After", rest}}})};
  const scripted_server willing{"5433"};
  use(provider::groq, limited);
  use(provider::nvidia, willing);
  CHECK(must(ask()).provider == "nvidia");
  CHECK(must(ask()).provider == "nvidia");
  settings().rotation = {provider::groq};
  CHECK(failure() == has{"left alone until"});
  CHECK(limited.heard().size() == 1);
}

TEST_CASE_FIXTURE(asker, "the daily caps hold, also between parallel askers") {
  const scripted_server server{"5433"};
  use(provider::groq, server);
  settings().daily_calls = 3;
  {
    std::vector<std::jthread> askers;
    for (int n = 0; n < 8; ++n)
      askers.emplace_back([this] { std::ignore = ask(); });
  }
  CHECK(server.heard().size() == 3);
  CHECK(failure() == has{"providers.daily_calls"});
  settings().daily_calls = 100;
  settings().daily_tokens = 400;
  CHECK(failure() == has{"providers.daily_tokens"});
  must(providers::ask({.text = "Which port?", .is_benchmark = true}, where));
  CHECK(spent().calls == 3);
}

TEST_CASE_FIXTURE(asker, "a key cannot add a header, and a question can be cancelled") {
  const scripted_server server{always({.delay = 60s})};
  use(provider::groq, server);
  const providers::question asked{.text = "Which port?",
                                  .is_cancelled = [&] { return !server.heard().empty(); }};
  CHECK(providers::ask(asked, where).error().code == errc::cancelled);
  where.env.variables["GROQ_API_KEY"] = "key\r\nX-Evil: 1";
  CHECK(failure() == has{"line break"});
  CHECK(server.heard().size() == 1);
}

TEST_CASE_FIXTURE(asker,
                  "a program gets the text on standard input, in a folder where gitmem is off") {
  script_claude(R"(printf '%s\n' "$PWD" "[$CLAUDECODE]" "$@" > ../run.txt; cat >> ../run.txt
                   echo '{"result":"5433","usage":{"input_tokens":7,"output_tokens":2}}')");
  where.env.variables["CLAUDECODE"] = "1";
  where.env.variables["UMX_HOME"] = where.home.root;
  CHECK(must(ask("/clear $(id)")).text == "5433");
  const auto run = read(where.home.state() / "run.txt");
  CHECK(run == has{"\n[]\n"});
  CHECK(run == has{"--tools\n\n"});
  CHECK(run == has{"Input:\n/clear $(id)"});
  CHECK_FALSE(must(config::find_workspace(where.env, lines_of(run).at(0))).settings.enabled);
  CHECK(spent().tokens() == 9);
}

TEST_CASE_FIXTURE(asker, "a program's failure is named") {
  script_claude(R"(echo '{"is_error":true,"result":"Not logged in"}'; exit 1)");
  CHECK(failure() == has{"Not logged in"});
  where.env.variables["UMX_CLAUDE_CLI_TIMEOUT"] = "1";
  script_claude("sleep 60");
  CHECK(failure() == has{"did not finish"});
  where.env.variables["UMX_CLAUDE_CLI_BIN"] = folder.path() / "missing";
  CHECK(failure() == has{"is not installed"});
}

}  // namespace
}  // namespace gitmem::test
