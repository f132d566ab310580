#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

TEST_CASE_FIXTURE(capturing, "Cline: each command and file of a call stands by itself") {
  const auto folder = home / ".cline/data/sessions/one";
  write(folder / "one.json", json::object({{"cwd", project.string()}}).dump());
  write(folder / "one.messages.json", R"({"messages":[
    {"role":"user","content":[{"type":"text","text":"<user_input mode=\"act\">build</user_input>"}]},
    {"role":"user","metadata":{"userRunSpan":0},"content":[{"type":"text","text":"Never stop."}]},
    {"role":"assistant","content":[
      {"type":"tool_use","id":"a","name":"run_commands",
       "input":{"commands":["make",{"command":"ls","args":["-l"]}]}},
      {"type":"tool_use","id":"b","name":"read_files","input":{"files":[{"path":"x"},".env"]}}]},
    {"role":"user","content":[
      {"type":"tool_result","tool_use_id":"a","content":[
        {"result":"[Command exited with code 2]\n\n[stderr]\nno rule","success":false},
        {"result":"x","success":true}]},
      {"type":"tool_result","tool_use_id":"b","content":[
        {"result":"1 | plain","success":true},
        {"result":"1 | TENANT=larkspur4711","success":true}]}]}]})");
  write(folder / "helper.messages.json",
        R"({"messages":[{"role":"user","content":"Always search."}]})");
  auto lines = outline(events_of(take({.tool = agent::cline}).at(0)));
  CHECK(lines.back() == "side assistant: Always search.");
  CHECK_FALSE(holds("larkspur4711"));
  lines.resize(8);
  CHECK(lines == strings{"user: build", "shell: make", "shell: ls -l", R"(read x: {"path":"x"})",
                         "read .env: .env", "exit 2: no rule", "exit 0: x",
                         "tool_result: 1 | plain"});
}

TEST_CASE("Cline: an editor's older tasks are found on Linux and on macOS") {
  for (const auto* apps : {".config", "Library/Application Support"}) {
    const capturing box;
    const auto task =
        box.home / apps / "Code/User/globalStorage/saoudrizwan.claude-dev/tasks/1772359200000";
    write(task / "api_conversation_history.json",
          format(R"([{{"content":"# Current Working Directory ({}) Files"}}])",
                 box.project.string()));
    write(task / "ui_messages.json", R"([
      {"ts":1772359200000,"type":"say","say":"text","text":"build"},
      {"ts":1772359200001,"type":"say","say":"api_req_started","text":"{}"},
      {"ts":1772359200002,"type":"ask","ask":"command","text":"makeREQ_APP"},
      {"ts":1772359200003,"type":"say","say":"command_output","text":"built"},
      {"ts":1772359200004,"type":"say","say":"tool",
       "text":"{\"tool\":\"newFileCreated\",\"path\":\"x\",\"content\":\"1\"}"},
      {"ts":1772359200005,"type":"say","say":"completion_result","text":"Done."},
      {"ts":1772359200006,"type":"say","say":"user_feedback","text":"thanks"}])");
    const auto report = box.take({.tool = agent::cline}).at(0);
    CHECK(report.session_id == "2026-03-01-cline-1772359200000");
    CHECK(outline(box.events_of(report)) == strings{"user: build", "shell: make",
                                                    "tool_result: built\n", "edit x: 1",
                                                    "assistant: Done.", "user: thanks"});
  }
}

}  // namespace
}  // namespace gitmem::test
