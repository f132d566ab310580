#include <algorithm>

#include "pipeline/notes/learning.hpp"
#include "pipeline/shell/command.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/os/process.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::notes {
namespace {

/// A session that has been quiet for longer was other work.
constexpr std::chrono::hours freshest_session{2};
constexpr std::size_t most_from_a_session = 8;

std::optional<session_file> fresh_session(const workspace& where) {
  const auto sessions =
      where.has_project() ? storage::list_sessions(where.repo()) : std::vector<session_file>{};
  const auto newest = std::ranges::max_element(sessions, {}, [](const session_file& file) {
    return file.archived ? 0 : file.stamp.modified_ns;
  });
  return newest == sessions.end() || newest->archived ? std::nullopt : std::optional{*newest};
}

void keep_latest(strings& items, std::string item) {
  std::erase(items, item);
  items.push_back(std::move(item));
  if (items.size() > most_from_a_session)
    items.erase(items.begin());
}

bool does_something(const std::string& line) {
  return std::ranges::any_of(shell::parse(line), [](const shell::command& run) {
    const auto program = shell::program_name(run.words.front().text);
    return !text::is_text_program(program) && !contains({"ls", "cd", "gitmem"}, program);
  });
}

void take_event(const event& happened, const workspace& where, learning& work) {
  if (happened.sidechain)
    return;
  if (happened.role == event_role::user && work.goal.empty())
    work.goal = shorten(one_line(happened.content), longest_fact);
  if (happened.role == event_role::tool_use && does_something(happened.command))
    keep_latest(work.commands, shorten(one_line(happened.command), longest_fact));
  if (happened.failed || happened.exit_code.value_or(0) != 0)
    if (const auto lines = shell::error_lines(happened.content); !lines.empty())
      keep_latest(work.errors, shorten(one_line(lines.front()), longest_fact));
  for (const auto& path : happened.action == tool_action::edit ? happened.paths : strings{})
    if (const auto inside = config::path_within((where.project.checkout / path).lexically_normal(),
                                                where.project.checkout))
      add_once(work.changed_files, inside->native());
}

result<learning> work_in_session(const workspace& where) {
  const auto file = fresh_session(where);
  if (!file)
    return learning{};
  learning work{.session = file->id};
  timestamp last;
  GITMEM_CHECK(
      storage::visit_session(where.repo(), *file,
                             {[](const session_meta& /*meta*/) {},
                              [&](std::size_t /*number*/, const event& happened) -> result<void> {
                                last = std::max(last, happened.time);
                                take_event(happened, where, work);
                                return {};
                              }}));
  return where.now - last <= freshest_session ? work : learning{};
}

}  // namespace

result<learning> work_in_checkout(const workspace& where) {
  if (where.project.checkout.empty())
    return fail(errc::invalid, "{} has no checkout on this machine to read the work from",
                where.project.slug);
  GITMEM_TRY(auto work, work_in_session(where));
  const auto ask = [&](const strings& arguments) {
    return storage::ask_git(arguments, where.project.checkout, where.env).value_or("");
  };
  const auto status = ask({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"});
  constexpr std::size_t status_letters = 3;
  for (const auto entry : split(status, {"\0", 1}))
    work.changed_files.emplace_back(entry.substr(std::min(status_letters, entry.size())));
  work.commit = trim(ask({"rev-parse", "--short", "HEAD"}));
  if (work.goal.empty())
    work.goal = format("Work on {}{}", project_label(where),
                       where.branch.empty() ? "" : format(", branch {}", where.branch));
  return work;
}

}  // namespace gitmem::notes
