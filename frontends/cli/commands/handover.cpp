#include "config/limits.hpp"
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/episode_shapes.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/note_shapes.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "pipeline/notes/handovers.hpp"
#include "pipeline/report/brief.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

class write_handover final : public command {
 public:
  void declare(options& flags) override {
    const auto words = flags.value("WORDS", words_, "Where the work stands, and what comes next");
    flags.value("--file", file_, "Take the text from this file").excludes(words);
  }

  result<void> run(context& here) override {
    if (!file_ && words_.empty())
      return fail(errc::usage, "give the handover's words, or --file");
    GITMEM_TRY(auto text,
               file_ ? storage::read_file(*file_, limits::handover) : given_text(words_));
    if (valid_utf8(text) != text)
      return fail(errc::invalid, "the handover is not UTF-8; save it as UTF-8");
    GITMEM_TRY(const auto report, here.submit(handover_request{std::move(text)}));
    if (here.prints_json())
      here.out.print(encoded(report));
    else
      here.out.line("The next session will start with this handover.");
    return {};
  }

 private:
  strings words_;
  std::optional<fs::path> file_;
};

class read_handover final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--all", all_, "Every handover that was written, the oldest first");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_TRY(const auto latest, report::latest_handover(known.where));
    const auto text = printable(all_ ? archived(known.where) : latest);
    if (here.wants_json)
      here.out.print(encoded(text_view{text}));
    else if (!text.empty())
      here.out.line(text);
    else if (here.out.is_terminal())
      here.out.line("There is no handover. Leave one with: gitmem handover write WORDS");
    return {};
  }

 private:
  static std::string archived(const workspace& where) {
    const auto folder = where.repo().root / notes::handover_archive;
    strings days;
    for (const auto& file : where.has_project() ? storage::list_files(folder, ".md") : strings{})
      days.emplace_back(trim(text::read_document(folder / file)));
    return join(days, "\n\n");
  }

  bool all_ = false;
};

class resume_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--include-abandoned", with_abandoned_, "Also the tasks that lay idle for too long");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, read_with_episodes(here));
    GITMEM_TRY(const auto work, report::where_work_stands(store.where));
    GITMEM_TRY(auto tasks, store.memory.facts({.open_tasks = !with_abandoned_}));
    std::erase_if(
        tasks, [](const fact& item) { return !item.task || item.task == task_status::resolved; });
    if (here.wants_json)
      print_open_work(here.out, tasks, work);
    else
      show_open_work(here.out, tasks, work);
    return {};
  }

 private:
  static void print_open_work(const output& out, const std::vector<fact>& tasks,
                              const report::episode_list& work) {
    auto items = encoded_as<task_view>(tasks).items();
    for (const auto& each : work)
      if (!each.item.is_finished())
        items.push_back(encoded(unfinished_view{each}));
    out.print(json::array(items));
  }

  static void show_open_work(const output& out, const std::vector<fact>& tasks,
                             const report::episode_list& work) {
    for (const auto& each : work)
      if (each.item.is_finished())
        out.line(recall::line_of_episode(each.item, each.state));
      else
        out.line(report::describe_episode(each));
    std::vector<listed> rows;
    rows.reserve(tasks.size());
    for (const auto& item : tasks)
      rows.push_back({item.id, std::string{name(item.task.value())}, item.text});
    if (work.empty() || !rows.empty())
      show_list(out, "Status", rows, "No work was left open.");
  }

  bool with_abandoned_ = false;
};

}  // namespace

void add_handover_commands(command_table& table) {
  constexpr auto group = command_group::continuity;
  table.add<resume_command>({"resume", group,
                             "Say where the work on this branch stands, and what was left open",
                             "gitmem resume"});
  table.add_parent({"handover", group, "A note for the next session", "gitmem handover read"});
  table.add<write_handover>({"handover write", group, "Leave a note for the next session",
                             "gitmem handover write The migration is on staging only"});
  table.add<read_handover>(
      {"handover read", group, "Print the latest handover", "gitmem handover read"});
}

}  // namespace gitmem::cli
