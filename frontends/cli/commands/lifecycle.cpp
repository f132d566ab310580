#include "messages/requests/lifecycle.hpp"

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/note_shapes.hpp"
#include "pipeline/edit/lookup.hpp"
#include "storage/os/files.hpp"
#include "storage/state/stats_log.hpp"

namespace gitmem::cli {
namespace {

template <class Request>
result<fact_change> change_one_fact(context& here, const Request& request) {
  if (request.id.empty())
    return fail(errc::usage, "name the fact by its id; 'gitmem search WORDS' finds it");
  GITMEM_TRY(const auto report, here.submit(request));
  return report.changes.front();
}

void print_move(const context& here, const fact_change& change) {
  if (here.wants_json)
    print_change(here, change);
  else
    here.out.line(format("{} -> {}", change.id, change.detail));
}

/// For a request that takes nothing but an id.
template <class Request>
class fact_id_command final : public command {
 public:
  using printer = void (*)(const context&, const fact_change&);

  explicit fact_id_command(printer print) : print_{print} {}

  void declare(options& flags) override { declare_id(flags, request_.id); }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto change, change_one_fact(here, request_));
    print_(here, change);
    return {};
  }

 private:
  printer print_;
  Request request_;
};

class update_fact_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", request_.id, "The fact's id, or any unique part of it").required();
    flags.value("TEXT", words_, "What it is to say instead").required();
    flags.value("--was", request_.shown_text, "Change nothing unless it still says this");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(request_.text, given_text(words_));
    request_.client = config::calling_agent(here.env);
    GITMEM_TRY(const auto change, change_one_fact(here, request_));
    print_change(here, change);
    if (contains(change.text, "[REDACTED:") && !contains(request_.text, "[REDACTED:"))
      here.out.note("A secret was left out: " + change.text);
    return {};
  }

 private:
  update_request request_;
  strings words_;
};

class promote_fact_command final : public command {
 public:
  void declare(options& flags) override {
    declare_id(flags, request_.id);
    flags.value("--to", request_.to, "Every project, this project and its git, or its principles")
        .required();
    flags.flag("--force", request_.force, "Make it a principle before it has proved itself");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto change, change_one_fact(here, request_));
    print_move(here, change);
    return {};
  }

 private:
  promote_request request_;
};

class used_fact_command final : public command {
 public:
  void declare(options& flags) override {
    declare_id(flags, request_.id);
    flags.value("--reason", request_.reason, "What it helped with");
    flags.value("--session", request_.session,
                "The session in which it did; uses count once in each");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto change, change_one_fact(here, request_));
    GITMEM_TRY(const auto where, here.find_workspace());
    storage::add_counts({{storage::counter::used}}, where);
    print_change(here, change);
    return {};
  }

 private:
  used_request request_;
};

class dedupe_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--dry-run", request_.dry_run, "Show what would be joined, and write nothing");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    show_settlements(here, report.settled);
    if (!here.prints_json())
      here.out.line(format("{} {}.", request_.dry_run ? "Would join" : "Joined",
                           counted(report.settled.size(), "repeat")),
                    style::bold);
    return {};
  }

 private:
  dedupe_request request_;
};

class open_entry_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", id_, "Of a fact or a note, or any unique part of it").required();
    flags.flag("--print-path", only_path_, "Print nothing but the file's path");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, here.read());
    GITMEM_TRY(const auto entry, edit::find_entry(id_, known.memory, known.where));
    const auto file = entry.repo.root / entry.path;
    GITMEM_TRY(const auto content, storage::read_file(file));
    const auto* item = std::get_if<fact>(&entry.item);
    const auto line = item != nullptr ? line_of(*item, content) : 1;
    const auto& text = item != nullptr ? item->text : content;
    if (here.wants_json) {
      here.out.print(encoded(location_view{entry.id(), item != nullptr, file, line, text}));
      return {};
    }
    if (!only_path_ && here.out.is_terminal() && here.asked_by == origin::person)
      GITMEM_CHECK(become_editor(file, line));
    here.out.line(only_path_ ? file.string()
                             : format("{}:{}\n{}", file.string(), line, trim(text)));
    return {};
  }

 private:
  static std::size_t line_of(const fact& item, std::string_view content) {
    const auto by_id = content.find(format("\"id\":{}", json{item.id}.dump()));
    const auto at = by_id != std::string_view::npos ? by_id : content.find(item.text);
    return at == std::string_view::npos
               ? 1
               : static_cast<std::size_t>(std::ranges::count(content.substr(0, at), '\n')) + 1;
  }

  /// Returns only if there is no editor, or it cannot be started.
  static result<void> become_editor(const fs::path& file, std::size_t line) {
    for (const auto* variable : {"VISUAL", "EDITOR"}) {
      const char* editor = std::getenv(variable);
      if (editor == nullptr || trim(editor).empty())
        continue;
      const std::string program = fs::path{split(editor).front()}.filename();
      const bool takes_line =
          contains({"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak"}, program);
      // As for git, the variable is a shell command. The path stays an argument.
      const auto script = format("{} {} \"$1\"", editor, takes_line ? format("+{}", line) : "");
      ::execl("/bin/sh", "sh", "-c", script.c_str(), "sh", file.c_str(), nullptr);
      return storage::system_failure("start", editor);
    }
    return {};
  }

  std::string id_;
  bool only_path_ = false;
};

}  // namespace

void add_lifecycle_commands(command_table& table) {
  constexpr auto group = command_group::curating;
  table.add<update_fact_command>({"update", command_group::daily,
                                  "Give a fact other words; its id stays",
                                  "gitmem update 7QX2M4KD \"The API listens on port 4200\""});
  table.add<fact_id_command<verify_request>>(
      {"verify", group, "Note that a fact was checked and still holds", "gitmem verify 7QX2M4KD"},
      print_change);
  table.add<promote_fact_command>({"promote", group,
                                   "Share a fact more widely, or make it a principle",
                                   "gitmem promote 7QX2M4KD --to user"});
  table.add<fact_id_command<demote_request>>(
      {"demote", group, "Take a fact one step down in reach or strength", "gitmem demote 7QX2M4KD"},
      print_move);
  table.add<used_fact_command>({"used", group, "Record that a fact or a note helped",
                                "gitmem used 7QX2M4KD --reason \"Found the port at once\""});
  table.add<open_entry_command>(
      {"open", group, "Open the file of a fact or a note in your editor", "gitmem open 7QX2M4KD"});
  table.add<dedupe_command>(
      {"dedupe", group, "Join the facts and notes that say the same", "gitmem dedupe --dry-run"});
}

}  // namespace gitmem::cli
