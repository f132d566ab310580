#include "pipeline/capture/credential_files.hpp"

#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

std::string withheld(event call, const std::string& output = "") {
  capture::credential_calls open;
  capture::withheld_values withheld;
  call.role = event_role::tool_use;
  event result{.role = event_role::tool_result, .content = output};
  capture::withhold_credentials(call, open, withheld);
  capture::withhold_credentials(result, open, withheld);
  CHECK(open.empty());
  return call.content + result.content;
}

std::string written(const std::string& path, const std::string& lines) {
  return withheld({.content = lines, .action = tool_action::edit, .paths = {path}});
}

std::string ran(const std::string& command, const std::string& output = "") {
  return withheld({.content = command, .action = tool_action::shell, .command = command}, output);
}

TEST_CASE("a value that was withheld once stays withheld in the rest of the session") {
  capture::credential_calls open;
  capture::withheld_values withheld;
  std::vector<event> events{
      {.role = event_role::tool_use, .command = "cat .env", .call_id = "1"},
      {.role = event_role::tool_result, .content = "PG=Tr0ub4dor&3x\nROLE=admin\n", .call_id = "1"},
      {.role = event_role::tool_use, .command = "X='Tr0ub4dor&3x' make sha256", .call_id = "2"},
      {.content = "The admin logs in with Tr0ub4dor&3x."}};
  for (auto& each : events)
    capture::withhold_credentials(each, open, withheld);
  CHECK(events[2].command == "X='[REDACTED:secret]' make sha256");
  CHECK(events[3].content == "The admin logs in with [REDACTED:secret].");
}

TEST_CASE("a value in a file of credentials goes, whatever it is called") {
  for (const std::string_view line : {"+SMTP_PW=@@", "-MAILER=@@", "+export DOOR = @@", "+# OLD=@@",
                                      "     3\tDOOR=@@", "3→DOOR=@@", "+  door: @@", "+@@"})
    for (const auto* value : {"sunshine", "correct_horse", "1234567"})
      CHECK(written("/srv/shop/.env.local", replace_all(line, "@@", value)) ==
            replace_all(line, "@@", "[REDACTED:secret]"));
  for (const auto* lines : {"+DOOR=\"blue sunshine\" # mine\r\n", "+DOOR=blue sunshine\n",
                            "+  \"door\": \"sunshine\",\n", "+db:5432:shop:app:sunshine\n",
                            R"({"content":"A=1\nDOOR=sunshine\n"})"})
    CHECK_FALSE(contains(written(".pgpass", lines), "sunshine"));
}

TEST_CASE("plain settings, samples and other files stay") {
  const std::string plain =
      "+# For local work\n+PORT=3000\n+NODE_ENV=test\n+DB_HOST=localhost\n+API_KEY=\n+DOOR=${KEY}\n"
      "+DATABASE_URL=postgres://localhost:5433/shop\n+[default]\n+VERBOSE=true\n";
  CHECK(written(".env", plain) == plain);
  CHECK(written(".env.example", "+QUEUE=orders") == "+QUEUE=orders");
  CHECK(written("src/env.py", "+QUEUE=orders") == "+QUEUE=orders");
  CHECK(ran("QUEUE=orders node --env-file .env a.js", "\nError: ENOENT") ==
        "QUEUE=orders node --env-file .env a.js\nError: ENOENT");
  CHECK(withheld({.content = "*** Begin Patch\n*** Add File: .env\n+DOOR=sunshine\n"
                             "*** Update File: a.sh\n+QUEUE=orders\n*** End Patch",
                  .action = tool_action::edit,
                  .paths = {".env", "a.sh"}}) ==
        "*** Begin Patch\n*** Add File: .env\n+DOOR=[REDACTED:secret]\n"
        "*** Update File: a.sh\n+QUEUE=orders\n*** End Patch");
}

TEST_CASE("a shell that writes or shows such a file gives no value away") {
  CHECK(ran("echo 'DOOR=sunshine' >> .env") == "echo 'DOOR=[REDACTED:secret]' >> .env");
  CHECK_FALSE(contains(ran("diff .env.example .env", "> DOOR=sunshine"), "sunshine"));
  CHECK_FALSE(contains(ran("cat > .env <<'EOF'\nDOOR=sunshine\nEOF"), "sunshine"));
  CHECK_FALSE(
      contains(ran("cd api && grep -n DOOR .env .envrc", ".env:3:DOOR=sunshine"), "sunshine"));
}

TEST_CASE("lines that the output says are from such a file give no value away") {
  for (const std::string_view output :
       {"./api/.env:12:DOOR=@@", ".env.local-4-DOOR=@@", "deploy/secrets.yml:  door: @@",
        "HEAD~2:.env:3:DOOR=@@", "/home/me/.pgpass:1:db:5432:shop:app:@@", "api/.env\n7:DOOR=@@",
        "File: .env\nL7: DOOR=@@", "/srv/.env:\n  Line 7: DOOR=@@", "==> .env <==\nA=\n\nDOOR=@@",
        "diff --git a/.env b/.env\nindex 1..2\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n DOOR=@@",
        "--- a/secrets.json\n+++ /dev/null\n@@ -1 +0,0 @@\n-{\"door\":\"@@\"}"}) {
    const auto text = std::string{output}.replace(output.rfind("@@"), 2, "sunshine");
    CAPTURE(text);
    CHECK_FALSE(contains(ran("./look-around", text), "sunshine"));
  }
  const std::string other =
      "diff --git a/.env b/.env\n+PORT=80\ndiff --git a/run.sh b/run.sh\n+QUEUE=orders\n"
      "src/a.ts:3:const door = process.env.DOOR\n.env.example:1:DOOR=sample\n.env\nREADME";
  CHECK(ran("./look-around", other) == "./look-around" + other);
}

TEST_CASE("a command that names such a file gives no value away, in any format") {
  for (const auto& [command, output] : std::map<std::string, std::string>{
           {"cat .env.*", "DOOR=sunshine"},
           {"cat config/secrets.* && make", "door: blue sunshine"},
           {"tail -n 3 ~/.pgpass", "db:5432:shop:app:sunshine"},
           {"grep -n DOOR .env | cut -d= -f2", "sunshine"},
           {"source .env && echo $DOOR", "sunshine"},
           {"grep DOOR .env | cut -d= -f2 && make", "sunshine"},
           {"make; awk -F= '{print $2}' .env.local", "sunshine"},
           {"source .env && echo \"door: $DOOR\" && make", "door: sunshine"},
           {"D=$(grep DOOR .env | cut -d= -f2); make; echo $D", "sunshine"},
           {"make && echo $(grep DOOR .env | cut -d= -f2)", "sunshine"},
           {"docker run --env-file=.env shop env", "DOOR=sunshine"},
           {"git show HEAD:secrets.yaml", "doors:\n  - sunshine"},
           {"jq -c . credentials.json", R"({"a":"b","door":"sunshine"})"},
           {R"sh(python -c "print(open('secrets.toml').read())")sh", "door = 'sunshine'"},
           {"echo 'db:5432:shop:app:sunshine' >> ~/.pgpass", ""},
           {"cat > secrets.yaml <<EOF\ndoor: sunshine\nEOF", ""}}) {
    CAPTURE(command);
    CHECK_FALSE(contains(ran(command, '\n' + output), "sunshine"));
  }
  for (const auto* command : {"grep -rn process.env src", R"(grep -rn "\.env" src)", "ls .env"})
    CHECK(ran(command, "\nsrc/a.ts:3: load()\nMakefile") == has{"src/a.ts:3: load()\nMakefile"});
  for (const auto* command :
       {"source .env && make; echo $?", "export D=$(grep DOOR .env | cut -d= -f2) && make"})
    CHECK(ran(command, "\nerror: no rule") == has{"error: no rule"});
}

TEST_CASE("a search in such a file gives no value away, unlike a search for its name") {
  const auto found = [](const std::string& input) {
    return withheld({.content = input, .action = tool_action::search}, "\nDOOR=sunshine");
  };
  CHECK_FALSE(contains(found(R"({"pattern":"DOOR","path":"/srv/shop/.env"})"), "sunshine"));
  CHECK(contains(found(R"({"pattern":".env","path":"src"})"), "sunshine"));
}

TEST_CASE_FIXTURE(capturing, "a result that is captured later than its call is withheld too") {
  const auto call =
      claude_user("Look at the settings") +
      claude_line(
          "assistant",
          R"([{"type":"tool_use","id":"t1","name":"Read","input":{"file_path":"/srv/shop/.env"}}])");
  read_log(agent::claude_code, call);
  const auto events = read_log(
      agent::claude_code,
      call + claude_line(
                 "user",
                 R"([{"type":"tool_result","tool_use_id":"t1","content":"1\tDOOR=sunshine"}])"));
  CHECK(events.back().content == "1\tDOOR=[REDACTED:secret]");
  CHECK_FALSE(holds("sunshine"));
}

TEST_CASE_FIXTURE(capturing, "what a command shows while it still runs is withheld too") {
  const auto events =
      read_log(agent::codex, R"({"type":"session_meta","payload":{"id":"s1","cwd":"/srv/shop"}}
{"type":"function_call","call_id":"c1","name":"exec_command","arguments":{"cmd":"cat .env && make serve"}}
{"type":"function_call_output","call_id":"c1","output":"Wall time: 1\nProcess running with session ID 7\nOutput:\nDOOR=sunshine"}
)");
  CHECK(events.back().content == "DOOR=[REDACTED:secret]");
}

}  // namespace
}  // namespace gitmem::test
