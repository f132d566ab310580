#include <ctime>

#include "pipeline/capture/reader.hpp"

// One Markdown file holds every run in a repository, and each run is a session.
namespace gitmem::capture {
namespace {

constexpr auto history_file = ".aider.chat.history.md";
constexpr std::string_view run_start = "# aider chat started at ";
constexpr std::string_view prompt_mark = "####";

paths files(const search& scope) {
  if (scope.root)
    return files_named(*scope.root, history_file, "");
  paths found;
  for (const auto& checkout : scope.checkouts)
    found.push_back(checkout / history_file);
  return found;
}

std::optional<timestamp> from_local_time(std::string_view text) {
  std::tm parts{.tm_isdst = -1};
  if (::strptime(std::string{text}.c_str(), "%Y-%m-%d %H:%M:%S", &parts) == nullptr)
    return parse_time(text);
  return timestamp{std::chrono::seconds{std::mktime(&parts)}};
}

bool has_mark(std::string_view text, std::string_view mark) {
  return text.starts_with(mark) && (text.size() == mark.size() || text[mark.size()] == ' ');
}

result<std::vector<transcript>> describe(const fs::path& file, const search&) {
  std::vector<transcript> runs;
  auto run = whole_file(agent::aider, file);
  run.cwd = file.parent_path();
  std::string opened;
  std::uint64_t content_hash = 0;
  GITMEM_CHECK(for_each_line(file, 0, [&](const line& each) {
    if (each.text.starts_with(run_start)) {
      opened = trim(each.text.substr(run_start.size()));
      run.started = from_local_time(opened);
      run.offset = each.end;
      content_hash = 0;
      return then::go_on;
    }
    // A run counts from its first prompt, which also tells two runs of one second apart.
    const bool listed = !runs.empty() && runs.back().offset == run.offset;
    if (!listed && !opened.empty() && has_mark(each.text, prompt_mark)) {
      run.source_session_id = hex_hash(opened + std::string{trim(each.text)});
      runs.push_back(run);
    }
    content_hash = content_hash * 31 + stable_hash(each.text);
    if (!runs.empty() && runs.back().offset == run.offset)
      runs.back().revision = std::to_string(content_hash);
    return then::go_on;
  }));
  if (opened.empty())
    return not_a_transcript(agent::aider, file);
  return runs;
}

/// Gathers consecutive lines of one speaker into an event.
class run_reader {
 public:
  explicit run_reader(recorder& out) : out_{out} {}

  void take(std::string_view text) {
    // Aider ends each of its own lines with a Markdown line break. Where an editor has stripped
    // those, a `####` in a reply is told from a prompt only by what came before it.
    const bool has_break = text.ends_with("  ");
    keeps_breaks_ = keeps_breaks_ || (has_break && speaker_ != speaker::assistant);
    const bool is_own = speaker_ != speaker::assistant || has_break;
    if (has_mark(text, prompt_mark) && (is_own || (!keeps_breaks_ && !expects_more())))
      add(speaker::user, unmarked(text, prompt_mark));
    else if (has_mark(text, ">") && (is_own || !keeps_breaks_))
      take_notice(unmarked(text, ">"));
    else if (!trim(text).empty() || speaker_ == speaker::assistant)
      add(speaker::assistant, text);
    else
      flush();
  }

  void flush() {
    if (speaker_ == speaker::user)
      read_prompt(trim(text_));
    else if (speaker_ == speaker::assistant)
      out_.assistant(text_);
    else if (prompted_ && !trim(text_).empty())
      out_.result(std::exchange(open_call_, {}), {.output = text_});
    text_.clear();
  }

 private:
  enum class speaker { tool, user, assistant };

  static std::string_view unmarked(std::string_view text, std::string_view mark) {
    text.remove_prefix(std::min(text.size(), mark.size() + 1));
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

  bool expects_more() const { return trim(text_).ends_with(':'); }

  void add(speaker who, std::string_view text) {
    if (who != speaker_)
      flush();
    speaker_ = who;
    text_.append(text).append("\n");
  }

  void call(event described) {
    flush();
    described.call_id = open_call_ = format("aider-{}", ++calls_);
    out_.call(std::move(described));
  }

  void take_notice(std::string_view text) {
    constexpr std::string_view running = "Running ";
    constexpr std::string_view edited = "Applied edit to ";
    if (text.starts_with(running)) {
      const std::string command{text.substr(running.size())};
      call({.content = command, .tool = "run", .action = tool_action::shell, .command = command});
    } else if (text.starts_with(edited)) {
      const std::string path{text.substr(edited.size())};
      call({.content = path, .tool = "edit", .action = tool_action::edit, .paths = {path}});
    }
    add(speaker::tool, text);
  }

  /// What comes before the first prompt is the banner, which echoes the command line.
  void read_prompt(std::string_view text) {
    prompted_ = true;
    for (const std::string_view mode : {"/ask ", "/code ", "/architect ", "/context "})
      if (text.starts_with(mode))
        return out_.user(text.substr(mode.size()));
    const auto first_word = text.substr(0, text.find_first_of(" \n"));
    if (text.starts_with('!') || first_word == "/run" || first_word == "/test") {
      const auto command = trim(text.substr(text.starts_with('!') ? 1 : first_word.size()));
      if (!command.empty())
        out_.typed_command(open_call_ = format("aider-typed-{}", ++typed_commands_), command);
    } else if (first_word.rfind('/') != 0 && text != "<blank>") {
      out_.user(text);
    }
  }

  recorder& out_;
  speaker speaker_ = speaker::tool;
  std::string text_;
  std::string open_call_;
  std::size_t calls_ = 0;
  std::size_t typed_commands_ = 0;
  bool prompted_ = false;
  bool keeps_breaks_ = false;
};

result<void> read_whole(const transcript& source, recorder& out) {
  run_reader run{out};
  GITMEM_CHECK(for_each_line(source.file, source.offset, [&](const line& each) {
    if (each.text.starts_with(run_start))
      return then::stop;
    run.take(each.text);
    return then::go_on;
  }));
  run.flush();
  return {};
}

}  // namespace

const reader aider_reader{.source = "aider-history",
                          .id_key = "aider_run_id",
                          .path_key = "aider_history_path",
                          .files = files,
                          .describe = describe,
                          .read_whole = read_whole};

}  // namespace gitmem::capture
