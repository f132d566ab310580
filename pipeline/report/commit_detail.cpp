#include "pipeline/report/commit_detail.hpp"

#include <algorithm>
#include <charconv>

#include <re2/re2.h>

#include "pipeline/code_history/authorship.hpp"
#include "pipeline/code_history/commit_status.hpp"
#include "pipeline/code_history/links.hpp"
#include "pipeline/code_history/messages.hpp"
#include "pipeline/code_history/sources.hpp"
#include "pipeline/report/episodes.hpp"

namespace gitmem::report {
namespace {

using storage::project_git;

constexpr std::size_t most_earlier_commits = 5;

/// The history, the repository and the memory of one project.
struct joined_sources {
  const workspace& where;
  code_history::policy rules;
  storage::history_index history;
  project_git git;
  std::vector<storage::index_reader> stores;

  static result<joined_sources> open(const workspace& where) {
    GITMEM_TRY(auto rules, code_history::policy::read(where));
    GITMEM_TRY(auto history, code_history::open_history(where));
    GITMEM_TRY(auto git, project_git::open(where.project.checkout, where.env));
    git.allow_fetching();
    GITMEM_TRY(auto stores, storage::open_indexes(where));
    return joined_sources{where, std::move(rules), std::move(history), std::move(git),
                          std::move(stores)};
  }

  /// From the index or, if that lacks it, from git.
  result<project_commit> commit(const std::string& hash) const {
    if (auto held = history.first({.repo = "", .hash = hash, .with_doubles = true}))
      return std::move(*held);
    GITMEM_TRY(auto read, code_history::read_commits({hash}, "", git, rules));
    if (read.empty())
      return fail(errc::not_found, "git has no commit {}", hash);
    return std::move(read.front());
  }

  /// Adds them to the matter too.
  std::vector<code_history::authorship> sessions(const project_commit& made,
                                                 code_history::subject_matter& matter,
                                                 std::string_view path = {},
                                                 std::string_view line = {}) const {
    const auto turns =
        where.has_project() ? storage::turn_index::open(where.repo()) : fail(error{});
    if (!turns)
      return {};
    auto links = code_history::sessions_behind(made, history, *turns, path, line);
    for (auto& link : links) {
      matter.sessions.push_back(link.session);
      link.work = episode_at(link.session, link.event, where);
    }
    return links;
  }
};

/// A shallow clone that is just deep enough has the true first commit as its boundary.
bool ends_history(const std::string& hash, const project_git& git) {
  if (!git.boundary().contains(hash))
    return false;
  const auto stored = git.run({"cat-file", "commit", hash});
  return !stored || contains(stored->substr(0, stored->find("\n\n")), "\nparent ");
}

std::size_t count_in(std::string_view digits) {
  std::size_t count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return count;
}

std::vector<line_count> line_counts(const project_commit& commit, const project_git& git) {
  const auto output =
      git.log({"-1", "--format=", "--numstat", "-z", commit.hash, "--"}).value_or("");
  std::vector<line_count> counts;
  for (const auto field : storage::fields_of(output))
    if (const auto parts = split(field, "\t\n"); parts.size() >= 3)
      counts.push_back(
          {valid_utf8({parts[2].begin(), field.end()}), count_in(parts[0]), count_in(parts[1])});
  return counts;
}

/// Only the files that can show within the cap are asked for, since a commit can be of any size.
void read_diff(commit_detail& detail, const project_git& git, const code_history::policy& rules) {
  constexpr std::size_t longest_change = 20'000;
  constexpr std::size_t shortest_line = 10;
  const auto cap = static_cast<std::size_t>(rules.git().max_diff_size);
  strings arguments{"-1", "--format=", "--patch", "--no-prefix", detail.commit.hash, "--"};
  const auto fixed = arguments.size();
  for (const auto& each : detail.counts)
    if (code_history::is_of_kind(each.path, code_history::path_kind::credentials))
      detail.withheld.push_back(each.path);
  // To git, the path of a file that became a folder also names all that is in the folder.
  const auto shows_credentials = [&](const std::string& path) {
    return std::ranges::any_of(detail.withheld, [&](const std::string& file) {
      return code_history::lies_in(file, path);
    });
  };
  std::size_t lines = 0;
  for (const auto& [path, added, deleted] : detail.counts)
    if (lines * shortest_line < cap && added + deleted < longest_change &&
        rules.noise_in(path).empty() && !shows_credentials(path)) {
      arguments.push_back(path);
      lines += added + deleted + shortest_line;
    }
  detail.diff_is_cut = arguments.size() - fixed + detail.withheld.size() < detail.counts.size();
  if (arguments.size() == fixed)
    return;
  const auto patch = rules.redacted()(valid_utf8(git.log(std::move(arguments)).value_or("")));
  detail.diff = head_bytes(trim(patch, "\n"), cap);
  detail.diff_is_cut = detail.diff_is_cut || detail.diff.size() < trim(patch, "\n").size();
}

result<project_commit> commit_named(std::string_view ref, const joined_sources& from) {
  static const RE2 hash_shape{"[0-9a-f]{7,64}"};
  const auto hash = from.git.resolve(ref);
  const auto typed = lower(trim(ref));
  if (hash || RE2::FullMatch(typed, hash_shape))
    if (auto held = from.history.find(hash.value_or(typed)))
      return std::move(*held);
  GITMEM_CHECK(hash);
  return from.commit(*hash);
}

struct blamed_line {
  std::string hash;  ///< Empty while the line is not committed.
  std::string text;
  std::string path;  ///< In that commit, from the top of the repository.
};

/// git looks through `passed_over` to the commit before.
result<blamed_line> blame_line(const std::string& path, std::size_t line,
                               const strings& passed_over, const project_git& git) {
  strings arguments{"blame", "--porcelain", "--no-textconv",
                    "--ignore-revs-file=", format("-L{0},{0}", line)};
  for (const auto& hash : passed_over)
    arguments.push_back("--ignore-rev=" + hash);
  arguments.insert(arguments.end(), {"--", path});
  const auto output = git.run(std::move(arguments));
  if (!output && contains(output.error().message, "has only"))
    return fail(errc::invalid, "{} has no line {}", path, line);
  if (!output && contains(output.error().message, "no such path"))
    return blamed_line{};
  GITMEM_CHECK(output);
  const auto hash = output->substr(0, output->find(' '));
  static const RE2 filename{"(?m)^filename (.+)"};
  blamed_line blamed{.hash = trim(hash, "0").empty() ? "" : hash,
                     .text = one_line(output->substr(output->find("\n\t") + 1))};
  RE2::PartialMatch(*output, filename, &blamed.path);
  return blamed;
}

/// A project in a folder of its repository knows its files by the ends of their paths.
std::optional<std::string> path_in(const project_commit& commit, const std::string& from_the_top) {
  std::optional<std::string> longest;
  for (const auto& file : commit.files)
    if (('/' + from_the_top).ends_with('/' + file.path) &&
        (!longest || file.path.size() > longest->size()))
      longest = file.path;
  return longest;
}

/// Returns the path that the file had when the line was written.
result<std::string> trace_line(blame_report& report, std::size_t line, const joined_sources& from) {
  constexpr std::size_t most_passed_over = 5;
  auto written_at = report.path;
  strings passed_over;
  while (passed_over.size() < most_passed_over) {
    GITMEM_TRY(const auto blamed, blame_line(report.path, line, passed_over, from.git));
    if (passed_over.empty()) {
      report.is_withheld =
          code_history::is_of_kind(report.path, code_history::path_kind::credentials) ||
          code_history::is_of_kind(blamed.path, code_history::path_kind::credentials);
      if (!report.is_withheld)
        report.text = shorten(from.rules.redacted()(blamed.text), longest_fact);
    }
    if (blamed.hash.empty() || contains(passed_over, blamed.hash))
      break;
    GITMEM_TRY(const auto commit, from.commit(blamed.hash));
    if (ends_history(commit.hash, from.git)) {
      report.horizon = commit;
      break;
    }
    if (passed_over.empty())
      report.commit = commit;
    else if (commit.skipped.empty())
      report.substance = commit;
    if (commit.skipped.empty()) {
      written_at = path_in(commit, blamed.path).value_or(written_at);
      break;
    }
    passed_over.push_back(commit.hash);
  }
  return written_at;
}

result<void> trace_file(blame_report& report, const joined_sources& from) {
  strings arguments{format("-{}", 2 * most_earlier_commits), "--format=%H", "--",
                    report.path.empty() ? "." : report.path};
  if (std::error_code missing; fs::is_regular_file(from.git.folder() / report.path, missing))
    arguments.insert(arguments.begin(), "--follow");
  GITMEM_TRY(const auto output, from.git.log(std::move(arguments)));
  for (const auto hash : split(output)) {
    GITMEM_TRY(auto commit, from.commit(std::string{hash}));
    if (ends_history(commit.hash, from.git)) {
      if (!report.line)
        report.horizon = std::move(commit);
      continue;
    }
    if (!report.line && !report.commit)
      report.commit = std::move(commit);
    else if (!report.line && !report.commit->skipped.empty() && !report.substance &&
             commit.skipped.empty())
      report.substance = std::move(commit);
    else if (commit.skipped.empty() && report.earlier.size() < most_earlier_commits &&
             commit.hash != report.commit.value_or(project_commit{}).hash &&
             commit.hash != report.substance.value_or(project_commit{}).hash)
      report.earlier.push_back(std::move(commit));
  }
  return {};
}

/// Takes `PATH:LINE`, also with the column that a compiler adds, and `PATH#L12` from a web page.
result<blame_report> place_named(std::string_view typed, const workspace& where) {
  static const RE2 with_line{R"((.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d*)*)"};
  blame_report report;
  std::string path{typed};
  std::error_code missing;
  if (std::size_t line = 0;
      !fs::exists(where.cwd / typed, missing) && RE2::FullMatch(typed, with_line, &path, &line))
    report.line = line;
  if (report.line == 0U)
    return fail(errc::invalid, "lines are counted from 1");
  GITMEM_TRY(report.path, code_history::path_in_checkout(path, where));
  return report;
}

}  // namespace

result<commit_detail> describe_commit(std::string_view ref, const workspace& where) {
  constexpr std::size_t most_paths_tied = 30;
  GITMEM_TRY(const auto from, joined_sources::open(where));
  commit_detail detail;
  GITMEM_TRY(detail.commit, commit_named(ref, from));
  const auto& commit = detail.commit;
  detail.reverted_by = code_history::undoer_of(commit, undoing::reverted, from.history);
  GITMEM_TRY(auto git, code_history::open_source(commit.repo, from.rules, where));
  git.allow_fetching();
  if (!git.boundary().contains(commit.hash))
    detail.counts = line_counts(commit, git);
  detail.ends_history = ends_history(commit.hash, git);
  read_diff(detail, git, from.rules);
  code_history::subject_matter matter;
  matter.add(commit, from.history);
  for (const auto& file : commit.files)
    if (commit.repo.empty() && matter.paths.size() < most_paths_tied)
      matter.paths.push_back(file.path);
  detail.sessions = from.sessions(commit, matter);
  detail.facts = code_history::facts_about(matter, from.stores);
  return detail;
}

result<blame_report> blame(std::string_view place, const workspace& where) {
  GITMEM_TRY(const auto from, joined_sources::open(where));
  GITMEM_TRY(auto report, place_named(place, where));
  if (!from.git.resolve("HEAD"))
    return fail(errc::not_found, "the repository has no commits yet");
  std::error_code missing;
  const bool exists = fs::exists(where.project.checkout / report.path, missing);
  auto written_at = report.path;
  if (report.line && exists) {
    GITMEM_TRY(written_at, trace_line(report, *report.line, from));
  }
  GITMEM_CHECK(trace_file(report, from));
  if (!exists && !report.commit && !report.horizon)
    return fail(errc::not_found, "the checkout has no file {}", report.path);

  code_history::subject_matter matter{.paths = {report.path},
                                      .entities = code_history::code_words(report.text)};
  add_once(matter.paths, written_at);
  add_once(matter.entities, fs::path{report.path}.filename().native());
  for (const auto& commit : {report.commit, report.substance})
    if (commit)
      matter.add(*commit, from.history);
  if (const auto& cause = report.substance ? report.substance : report.commit;
      cause && (cause->skipped.empty() || !report.horizon))
    report.sessions = from.sessions(*cause, matter, written_at, report.text);
  // What was tried in this file and undone bears on all of it.
  for (const auto& revert :
       from.history.commits({.repo = "", .path = report.path, .reverts = true}))
    add_once(matter.hashes, revert.hash);
  if (!report.line)
    for (const auto& commit : report.earlier)
      add_once(matter.hashes, commit.hash);
  report.facts = code_history::facts_about(matter, from.stores);
  return report;
}

}  // namespace gitmem::report
