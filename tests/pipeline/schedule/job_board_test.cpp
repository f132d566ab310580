#include "pipeline/schedule/job_board.hpp"

#include "messages/requests/upkeep.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

TEST_CASE("the end of a turn waits for another, and not for a backlog") {
  schedule::job_board board{1};
  const auto add = [&](const std::string& id, const catch_up_request& request) {
    board.add({.id = id, .request = request, .in_background = true, .project = "shop"});
  };
  add("backlog", {});
  CHECK(board.start_next()->id == "backlog");
  add("next backlog", {});
  add("turn", {agent::codex, "one.jsonl"});
  add("next turn", {agent::codex, "two.jsonl"});
  CHECK(board.start_next()->id == "turn");
  CHECK_FALSE(board.start_next());
  board.finish("turn", dream_report{});
  CHECK(board.start_next()->id == "next turn");
}

}  // namespace
}  // namespace gitmem::test
