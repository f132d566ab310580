#include <thread>

#include "storage/os/files.hpp"
#include "tests/support/agent_user.hpp"
#include "tests/support/scripted_server.hpp"

namespace gitmem::test {
namespace {

/// A client whose searches hang at the embedding server, until the request "last" is answered.
struct impatient_client : agent_user {
  fs::path replies = root / "replies";
  fs::path search_hangs = root / "search-hangs";
  scripted_server embeddings{[this](const heard_request&) {
    write(search_hangs, "");
    for (int n = 0; n < 3000 && !contains(read(replies), R"("id":"last")"); ++n)
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    return scripted_reply{.status = 400};
  }};

  impatient_client() {
    write(replies, "");
    remember("Orders live in Postgres.");
    write(umx / "config.yaml", format("search:\n  backend: hybrid\n  embedding:\n    provider: "
                                      "local\n    api_base: {}\n    timeout_seconds: 60\n",
                                      embeddings.url()));
  }

  static std::string calling(const json& id, std::string_view tool,
                             const json::members& arguments) {
    const auto asked = json::object({{"name", tool}, {"arguments", json::object(arguments)}});
    return json::object({{"id", id}, {"method", "tools/call"}, {"params", asked}}).dump() + '\n';
  }
  static std::string cancelling(const json& id) {
    return json::object({{"method", "notifications/cancelled"},
                         {"params", json::object({{"requestId", id}})}})
               .dump() +
           '\n';
  }

  /// Starts a search with the id 1, sends `later` once that hangs, and gives the replies' ids.
  std::string answered_after_search(const std::string& later) const {
    const auto script = format(
        R"({{ printf %s "$1"; until [ -e '{}' ]; do sleep 0.02; done; printf %s "$2"; }} | "$3" "$4" > '{}')",
        search_hangs.string(), replies.string());
    const auto search = calling(1, "search_memory", {{"query", "orders"}});
    CHECK(call_under({"sh", "-c", script, "sh", search, later}, {"mcp"}).exit_code == 0);
    const auto written = read(replies);
    strings ids;
    for (const auto line : lines_of(written))
      ids.push_back(must(json::parse(line))["id"].unquoted());
    return join(ids, " ");
  }
};

TEST_CASE_FIXTURE(impatient_client, "a long MCP call holds up no other") {
  CHECK(answered_after_search(R"({"id":2,"method":"ping"})"
                              "\n" +
                              calling("last", "remember", {{"text", "The queue is NATS"}})) ==
        "2 last 1");
  CHECK(holds("The queue is NATS"));
}

TEST_CASE_FIXTURE(impatient_client, "a cancelled MCP call gets no reply, and the server goes on") {
  CHECK(answered_after_search(cancelling(1) + calling("last", "status", {})) == "last");
}

TEST_CASE_FIXTURE(impatient_client, "a cancellation that names no open call changes nothing") {
  CHECK(answered_after_search(cancelling("1") + cancelling(7) + cancelling({}) +
                              calling("last", "status", {})) == "last 1");
}

TEST_CASE_FIXTURE(agent_user, "a call that is cancelled while it waits is never made") {
  const auto said = run({"mcp"},
                        R"({"id":0,"method":"initialize","params":{"capabilities":{"roots":{}}}})"
                        "\n" +
                            tool_call("remember", {{"text", "I like lupins"}, {"scope", "user"}}) +
                            impatient_client::cancelling(1),
                        home);
  CHECK(said == has{"roots/list"});
  CHECK_FALSE(contains(said, R"("id":1)"));
  CHECK_FALSE(holds("lupins"));
}

}  // namespace
}  // namespace gitmem::test
