#include "messages/requests/capture.hpp"

#include <algorithm>

#include <unistd.h>

#include "config/clients.hpp"
#include "config/limits.hpp"
#include "frontends/cli/backup_import.hpp"
#include "frontends/cli/import_store.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/capture_shapes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

void warn_if_quarantined(const output& out, const captured_session& session) {
  if (session.quarantined)
    out.note(
        format("{} is in quarantine because a pattern in redaction.patterns cannot be used; "
               "correct it and run this again",
               session.session_id));
}

/// `capture TOOL`, `capture entire`, and the bare `capture`.
class capture_command final : public command {
 public:
  explicit capture_command(capture_request request) : request_{std::move(request)} {}

  void declare(options& flags) override {
    if (!request_.from_entire) {
      flags.flag("--all", request_.all, "Every session of the project, not only the newest");
      flags.flag("--all-projects", request_.all_projects, "Every session on this machine");
    }
    flags.flag("--dry-run", request_.dry_run, "Show what would be captured, and write nothing");
    if (!request_.tool)
      return;
    const auto file = flags.value("--file", request_.file, "This transcript, wherever it ran");
    flags.value("--source-root", request_.source_root, "Look here, not in the agent's own folder");
    flags.value(request_.tool == agent::amp ? "--session-id,--session,--thread-id"
                                            : "--session-id,--session",
                request_.source_session_id, "The session with this id of the agent's");
    if (config::client_of(*request_.tool).has_database)
      flags.value("--db", database_, "The agent's database, which is only read").excludes(file);
  }

  result<void> run(context& here) override {
    if (database_) {
      request_.file = database_;
      request_.is_database = true;
    }
    GITMEM_TRY(const auto report, here.submit(request_));
    if (report.sessions.empty() && report.failures.size() == 1)
      return fail(errc::invalid, "{}", report.failures.front());
    for (const auto& failure : report.failures)
      here.out.note(failure);
    here.failed = !report.failures.empty();
    for (const auto& session : report.sessions)
      warn_if_quarantined(here.out, session);
    if (report.sessions.empty() && report.failures.empty())
      here.out.note(nothing_found());
    if (here.prints_json())
      here.out.print(report_json(report));
    else if (!report.sessions.empty())
      show(here.out, report);
    return {};
  }

 private:
  std::string nothing_found() const {
    if (request_.from_entire)
      return "Entire's checkpoints hold no session that gitmem can read";
    if (request_.file && !request_.is_database)
      return format(
          "{} holds no conversation yet, one that was purged, or only turns of a project that is "
          "sealed or has opted out",
          request_.file->string());
    return format("Found no {} session{}", request_.tool ? name(*request_.tool) : "agent's",
                  request_.all_projects ? "" : " that ran in this project");
  }

  json report_json(const capture_report& report) const {
    if (!request_.tool || request_.all || request_.all_projects || report.sessions.size() > 1)
      return encoded_as<captured_view>(report.sessions, request_.dry_run);
    return encoded(captured_view{report.sessions.empty()
                                     ? captured_session{std::string{name(*request_.tool)}}
                                     : report.sessions.front(),
                                 request_.dry_run});
  }

  void show(const output& out, const capture_report& report) const {
    std::vector<row> rows;
    std::size_t events = 0;
    std::size_t skipped = 0;
    for (const auto& session : report.sessions) {
      events += session.events;
      skipped += session.skipped_lines;
      if (session.events > 0)
        rows.push_back({session.project,
                        {std::to_string(session.events), style::green},
                        {session.session_id, style::cyan}});
    }
    if (rows.empty()) {
      out.line(format("Nothing new in {}.", counted(report.sessions.size(), "transcript")));
      return;
    }
    out.table({"Project", "Events", "Session"}, rows);
    out.line(format("{} {} from {}.", request_.dry_run ? "Would capture" : "Captured",
                    counted(events, "event"), counted(rows.size(), "session")));
    if (skipped > 0)
      out.line(format("Passed over {}, broken or unknown.", counted(skipped, "line")), style::dim);
  }

  capture_request request_;
  std::optional<fs::path> database_;
};

class collect_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--tool", request_.tool, "The program that the input comes from").required();
    flags.value("--file", file_, "Read this file, not standard input");
    flags.value("--format", request_.format, "One text, or one JSON event a line");
    flags.value("--role", role_, "Who speaks, where the input does not say");
    flags.value("--session-id,--session", request_.session_id,
                "Store under this id, replacing what it holds");
    flags.value("--meta", meta_, "KEY=VALUE for the session's metadata; may be repeated");
    flags.flag("--dry-run", request_.dry_run, "Show what would be stored, and write nothing");
  }

  result<void> run(context& here) override {
    for (const auto& pair : meta_) {
      const auto equals = pair.find('=');
      if (equals == 0 || equals == std::string::npos)
        return fail(errc::usage, "--meta takes KEY=VALUE, not '{}'", pair);
      request_.meta.emplace_back(trim(pair.substr(0, equals)), pair.substr(equals + 1));
    }
    request_.role = role_.value_or(request_.role);
    GITMEM_TRY(request_.input, read_input(here));
    GITMEM_TRY(const auto report, here.submit(request_));
    warn_if_quarantined(here.out, report.session);
    if (request_.format == collect_format::automatic && report.format == collect_format::text &&
        contains(request_.input, "\"content\":"))
      here.out.note("Taken as one text; --format jsonl names the line that is no event");
    if (!role_ && (report.format == collect_format::text || !contains(request_.input, "\"role\"")))
      here.out.note(
          "With no role this counts as an agent's words: 'gitmem search --raw' finds them, and "
          "they make no fact. "
          "Add --role user if they are yours, or save one with 'gitmem remember TEXT'.");
    if (here.prints_json())
      here.out.print(encoded(collected_view{report, file_, request_.dry_run}));
    else
      here.out.line(format("{} {} as {}.", request_.dry_run ? "Would store" : "Stored",
                           counted(report.session.events, "event"), report.session.session_id));
    return {};
  }

 private:
  result<std::string> read_input(const context& here) {
    if (!file_) {
      auto piped = ::isatty(STDIN_FILENO) != 0
                       ? std::string{}
                       : storage::read_all(STDIN_FILENO, "standard input", limits::collected);
      GITMEM_TRY(const auto where, here.find_workspace());
      const auto fallback = where.project.checkout / "workspace/events.jsonl";
      if (!piped || !trim(*piped).empty() || !storage::stamp_of(fallback))
        return piped;
      file_ = fallback;
    }
    return storage::read_file(*file_, limits::collected);
  }

  collect_request request_;
  std::optional<event_role> role_;
  std::optional<fs::path> file_;
  strings meta_;
};

class import_command final : public command {
 public:
  void declare(options& flags) override {
    backup_.declare(
        flags,
        flags.value(
            "--adapter,--tool", request_.adapter,
            "Only this agent's files or the project's docs, or another memory tool's store"));
    flags.value("--path,--from", store_, "Where that store is, if not in its usual place");
    flags.flag("--dry-run", request_.dry_run, "Show what would be imported, and write nothing");
  }

  result<void> run(context& here) override {
    if (backup_.is_asked_for())
      return backup_.run(here, request_.dry_run);
    if (request_.adapter && reads_a_store(*request_.adapter))
      return import_store(*request_.adapter, store_, request_.dry_run, here);
    if (store_)
      return fail(errc::usage, "--path needs --adapter crossmem, memoryos or git-memory");
    GITMEM_TRY(const auto report, here.submit(request_));
    // All else that Aider remembers is its chat history, which is a transcript.
    if (request_.adapter == import_adapter::aider)
      GITMEM_CHECK(here.submit(
          capture_request{.tool = agent::aider, .all = true, .dry_run = request_.dry_run}));
    for (const auto& failure : report.failures)
      here.out.note(failure);
    here.failed = !report.failures.empty();
    if (here.prints_json())
      here.out.print(encoded(report, request_));
    else
      show(here.out, report);
    return {};
  }

 private:
  void show(const output& out, const import_report& report) const {
    for (const auto& source : report.sources)
      out.line(source, style::dim);
    out.line(format("{} {} from {}; {} unchanged, {} removed.",
                    request_.dry_run ? "Would import" : "Imported",
                    counted(report.imported, "note"), counted(report.sources.size(), "file"),
                    report.unchanged, report.removed));
    if (report.quarantined > 0)
      out.line(format("{} held back as suspicious; see `gitmem quarantine list`.",
                      counted(report.quarantined, "note")),
               style::yellow);
  }

  import_request request_;
  std::optional<fs::path> store_;
  backup_import backup_;
};

}  // namespace

void add_capture_commands(command_table& table) {
  table.add<capture_command>(
      {"capture", command_group::capture, "Read what is new in every agent's transcripts",
       "gitmem capture --all-projects"},
      capture_request{});
  table.add<capture_command>(
      {"capture entire", command_group::capture,
       "Read the team's sessions that the Entire CLI keeps in this repository",
       "gitmem capture entire"},
      capture_request{.from_entire = true});
  for (const auto tool : all_of<agent>())
    table.add<capture_command>(
        {format("capture {}", name(tool)), command_group::capture,
         format("Read the project's newest {} session", name(tool)),
         format("gitmem capture {} --all", name(tool)),
         command_family{"capture TOOL", "Read the project's newest session of one agent"}},
        capture_request{.tool = tool});
  table.add<collect_command>({"collect", command_group::capture,
                              "Store text or JSON events from any tool as a session",
                              "gitmem collect --tool chat --file talk.jsonl"});
  table.add<import_command>({"import", command_group::capture,
                             "Turn agents' own memory and the project's documents into notes",
                             "gitmem import --adapter claude-code"});
}

}  // namespace gitmem::cli
