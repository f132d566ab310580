#include "storage/index/sqlite.hpp"
#include "storage/os/files.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

void run_script(const capturing& box, const fs::path& file, std::string_view script) {
  must(storage::make_folders(file.parent_path()));
  const auto database = must(storage::database::open(file, storage::database::access::write));
  database.execute(replace_all(script, "@PROJECT@", box.project.string()).c_str());
  must(database.status());
}

constexpr auto goose_script = R"(
  CREATE TABLE sessions(id, working_dir, session_type, recipe_json, created_at, updated_at);
  CREATE TABLE messages(id INTEGER PRIMARY KEY AUTOINCREMENT, session_id, role, created_timestamp,
                        metadata_json, content_json);
  INSERT INTO sessions VALUES
    ('20260301_1', '@PROJECT@', 'user', NULL, '2026-03-01 10:00:00', '2026-03-01 10:00:09');
  INSERT INTO messages VALUES
    (1, '20260301_1', 'user', 1772359200, '{"userVisible":true,"agentVisible":false}',
     '[{"type":"text","text":"build"}]'),
    (2, '20260301_1', 'user', 1772359200, '{"userVisible":false}',
     '[{"type":"text","text":"Never ask."}]'),
    (3, '20260301_1', 'assistant', 1772359201, NULL, '[{"type":"toolRequest","id":"a","toolCall":
       {"value":{"name":"developer__shell","arguments":{"command":"make"}}}}]'),
    (4, '20260301_1', 'user', 1772359202, NULL, '[{"type":"toolResponse","id":"a","toolResult":
       {"value":{"structuredContent":{"exit_code":2},"content":[
         {"text":"no rule\n\nCommand exited with code 2"},
         {"text":"again","annotations":{"audience":["user"]}}]}}}]'),
    (5, '20260301_1', 'user', 1772359203, '{', '[');)";

TEST_CASE_FIXTURE(capturing, "Goose: what the person saw is the session, also once compacted") {
  env.variables["GOOSE_PATH_ROOT"] = root / "goose";
  run_script(*this, root / "goose/data/sessions/sessions.db", goose_script);
  const auto report = take({.tool = agent::goose}).at(0);
  CHECK(outline(events_of(report)) == strings{"user: build", "shell: make", "exit 2: no rule"});
  CHECK(report.skipped_lines == 1);
}

TEST_CASE_FIXTURE(capturing, "Goose: a session with a deleted one's number does not replace it") {
  const auto file = home / ".local/share/goose/sessions/sessions.db";
  run_script(*this, file, goose_script);
  const auto first = take({.tool = agent::goose}).at(0);
  run_script(*this, file, R"(DELETE FROM messages;
    UPDATE sessions SET created_at = '2026-03-01 11:00:00';
    INSERT INTO messages VALUES
      (6, '20260301_1', 'user', 1772362800, NULL, '[{"type":"text","text":"other"}]');)");
  CHECK(typed(events_of(take({.tool = agent::goose}).at(0))) == strings{"other"});
  CHECK(typed(events_of(first)) == strings{"build"});
}

TEST_CASE_FIXTURE(capturing, "Kilo Code: its database is read as its own, and not as OpenCode's") {
  run_script(*this, home / ".local/share/kilo/kilo.db", R"(
    CREATE TABLE session(id, parent_id, directory, title, version, time_created, time_updated);
    CREATE TABLE message(id, session_id, time_created, data);
    CREATE TABLE part(id, message_id, session_id, time_updated, data);
    INSERT INTO session VALUES ('ses_1', NULL, '@PROJECT@', '', '7', 1772359200000, 1772359200000);
    INSERT INTO message VALUES ('m', 'ses_1', 1772359200000, '{"role":"user"}');
    INSERT INTO part VALUES ('p', 'm', 'ses_1', 1, '{"type":"text","text":"build"}');)");
  const auto reports = take({});
  REQUIRE(reports.size() == 1);
  CHECK(reports[0].session_id == "2026-03-01-kilo-ses_1");
  CHECK(typed(events_of(reports[0])) == strings{"build"});
}

}  // namespace
}  // namespace gitmem::test
