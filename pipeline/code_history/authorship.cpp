#include "pipeline/code_history/authorship.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <re2/re2.h>

#include "pipeline/shell/output.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/index/terms.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::code_history {
namespace {

/// How long edits may wait for their commit.
constexpr std::chrono::hours longest_wait{72};
/// Between a command's start and the commit's stamp lie its hooks, and perhaps a test run.
constexpr std::chrono::minutes longest_commit{30};
/// git counts whole seconds.
constexpr std::chrono::seconds clock_grain{2};
constexpr std::size_t most_files_traced = 20;
constexpr std::size_t most_sessions_read = 8;
constexpr std::size_t longest_request = 400;

strings hashes_confirmed_by(const event& step) {
  strings hashes;
  if (step.role == event_role::tool_result)
    for (auto& shown : shell::commits_shown_in(step.content))
      hashes.push_back(std::move(shown.hash));
  return hashes;
}

/// What shows a commit in a session.
struct commit_traces {
  const project_commit& commit;
  strings short_hashes;
  /// For each file, the time of the commit before: earlier edits went into that one.
  std::map<std::string, timestamp> edited_after;

  commit_traces(const project_commit& traced, const storage::history_index& history,
                std::string_view path)
      : commit{traced}, short_hashes{std::string{traced.short_hash()}} {
    for (const auto& hash : history.former_hashes(commit.hash))
      short_hashes.push_back(hash.substr(0, commit.short_hash().size()));
    for (const auto& file : commit.files) {
      if (edited_after.size() >= most_files_traced && file.path != path)
        continue;
      auto& since = edited_after[file.path] = commit.authored - longest_wait;
      if (const auto before =
              history.first({.repo = commit.repo,
                             .path = file.path,
                             .authored_until = commit.authored - std::chrono::seconds{1}}))
        since = std::max(since, before->authored);
    }
  }

  /// By git's confirmation, or by the message in the command.
  bool is_committed_by(const event& step) const {
    if (step.role == event_role::tool_result)
      return std::ranges::any_of(hashes_confirmed_by(step), [&](std::string_view hash) {
        return contains(short_hashes, hash.substr(0, commit.short_hash().size()));
      });
    const auto is_near = [&](timestamp stamp) {
      return std::chrono::abs(stamp - step.time) <= longest_commit;
    };
    const auto unquoted = [](std::string text) {
      std::erase_if(text, [](char c) { return c == '\\' || c == '\'' || c == '"'; });
      return text;
    };
    return contains(step.command, "git ") && contains(step.command, " commit") &&
           (is_near(commit.authored) || is_near(commit.committed)) && !commit.subject.empty() &&
           contains(unquoted(step.command), unquoted(commit.subject));
  }

  /// The file of the commit that the event edits; empty if none.
  std::string_view file_edited_by(const event& step, bool at_any_time) const {
    if (step.role != event_role::tool_use || step.action != tool_action::edit)
      return {};
    for (const auto& [path, since] : edited_after)
      for (const auto& named : step.paths)
        if ((named == path || named.ends_with('/' + path)) &&
            (at_any_time || (step.time > since && step.time <= commit.authored + clock_grain)))
          return path;
    return {};
  }
};

/// "Yes, commit it" asks for nothing that would explain a change.
bool says_what_to_do(const event& step) {
  static const RE2 assent{
      R"((?i)yes|yep|ok|okay|sure|go|ahead|good|great|looks?|thanks?|lgtm|please|now|commit|push|continue|proceed|done|changes?|nice|perfect)"};
  return step.role == event_role::user && !step.sidechain &&
         std::ranges::any_of(split(head_bytes(step.content, 400), " \t\n,.!?"),
                             [](std::string_view word) {
                               return !text::is_stop_word(word) && !RE2::FullMatch(word, assent);
                             });
}

struct part_played {
  authorship link;
  std::size_t last_event = 0;
  int closeness = 0;  ///< 2 if it wrote the line that was asked about, 1 if it edited that file.
};

std::optional<part_played> part_of(const session& held, const commit_traces& traces,
                                   std::string_view path, std::string_view line) {
  const auto& events = held.events;
  const auto commits =
      std::ranges::find_if(events, [&](const event& step) { return traces.is_committed_by(step); });
  const bool committed = commits != events.end();
  // In a session that ran the commit, its edits are those since the commit before.
  auto begin = committed ? commits : events.begin();
  while (begin != events.begin() && hashes_confirmed_by(begin[-1]).empty())
    --begin;
  auto cause = commits;
  int closeness = -1;
  for (auto step = begin; step != commits; ++step) {
    const auto file = traces.file_edited_by(*step, committed);
    const bool has_line = !trim(line).empty() && contains(step->content, trim(line));
    const int close = file != path ? 0 : has_line ? 2 : 1;
    if (!file.empty() && close > closeness) {
      closeness = close;
      cause = step;
    }
  }
  if (cause == events.end())
    return std::nullopt;
  part_played part{{.session = held.meta.id,
                    .agent = held.meta.tool,
                    .time = cause->time,
                    .committed = committed},
                   static_cast<std::size_t>((committed ? commits : cause) - events.begin()),
                   std::max(closeness, 0)};
  const auto request = std::find_if(std::reverse_iterator{cause}, events.rend(), says_what_to_do);
  if (request != events.rend()) {
    part.link.request = shorten(one_line(request->content), longest_request);
    part.link.event = static_cast<std::size_t>(events.rend() - request) - 1;
  }
  return part;
}

/// The sessions worth reading, those that show the hash first.
std::vector<const storage::indexed_session*> likely_sessions(const commit_traces& traces,
                                                             const storage::turn_index& index) {
  constexpr std::size_t longest_phrase = 8;
  const auto& commit = traces.commit;
  std::vector<const storage::indexed_session*> found;
  const auto look_for = [&](std::string_view text, event_role role, timestamp from = {},
                            timestamp until = timestamp::max()) {
    auto terms = storage::terms_of(text);
    keep_first(terms, longest_phrase);
    const auto shows_it = [&](const storage::turn_text& said) {
      return said.time >= from && said.time <= until && storage::has_phrase(said.text, terms);
    };
    std::map<std::int64_t, std::vector<std::size_t>, std::greater<>> events;
    for (const auto row : index.rows_with_all(terms))
      if (const auto at = storage::address_of(row); at.role == role)
        events[at.session].push_back(at.event);
    for (const auto& [number, its_events] : events)
      if (const auto* known = index.session(number);
          found.size() < most_sessions_read && known != nullptr && !contains(found, known) &&
          known->latest >= from && known->earliest <= until)
        if (const auto texts = index.texts_of(*known, its_events);
            std::ranges::any_of(texts | std::views::values, shows_it))
          found.push_back(known);
  };
  for (const auto& hash : traces.short_hashes)
    look_for(format("{} {}", hash, commit.subject.substr(0, commit.subject.find(' '))),
             event_role::tool_result);
  for (const auto time : std::set{commit.authored, commit.committed})
    look_for(commit.subject, event_role::tool_use, time - longest_commit, time + longest_commit);
  for (const auto& [path, since] : traces.edited_after)
    look_for(path, event_role::tool_use, since, commit.authored + clock_grain);
  // An amend may have reworded the subject, and a longer abbreviation is another term.
  for (const auto& hash : traces.short_hashes)
    look_for(hash, event_role::tool_result);
  return found;
}

std::optional<session> session_named(std::string_view id, const repo_ref& repo) {
  const auto file = storage::find_session(repo, id);
  auto held = file ? storage::read_session(repo, *file) : fail(error{});
  if (!held)
    return std::nullopt;
  held->meta.id = id;
  return std::move(*held);
}

}  // namespace

std::vector<authorship> sessions_behind(const project_commit& commit,
                                        const storage::history_index& history,
                                        const storage::turn_index& sessions, std::string_view path,
                                        std::string_view line) {
  const commit_traces traces{commit, history, path};
  std::vector<part_played> parts;
  for (const auto* known : likely_sessions(traces, sessions))
    if (const auto held = storage::read_session(sessions.repo(), known->file))
      if (auto part = part_of(*held, traces, path, line))
        parts.push_back(std::move(*part));
  std::ranges::sort(parts, std::greater{}, [](const part_played& part) {
    return std::tuple{part.closeness, part.link.committed, part.link.time};
  });
  std::vector<authorship> links;
  links.reserve(parts.size());
  for (auto& part : parts)
    links.push_back(std::move(part.link));
  return links;
}

std::vector<project_commit> commits_made_in(std::string_view session_id,
                                            const storage::history_index& history,
                                            const repo_ref& repo,
                                            std::optional<std::size_t> after_event) {
  constexpr std::size_t most_commits_tried = 300;
  const auto held = session_named(session_id, repo);
  if (!held || held->events.empty())
    return {};
  const auto [first, last] =
      std::ranges::minmax(held->events | std::views::transform(&event::time));
  auto tried =
      history.commits({.repo = "",
                       .authored_from = std::max(first, held->meta.started) - longest_commit,
                       .authored_until = last + longest_wait});
  std::ranges::reverse(tried);
  keep_first(tried, most_commits_tried);
  for (const auto& step : held->events)
    for (const auto& hash : hashes_confirmed_by(step))
      if (auto named = history.find(hash);
          named && !contains(tried, named->hash, &project_commit::hash))
        tried.push_back(std::move(*named));
  std::vector<project_commit> made;
  for (auto& commit : tried)
    if (const auto part = part_of(*held, {commit, history, {}}, {}, {});
        part && (!after_event || (made.empty() && part->last_event >= *after_event)))
      made.push_back(std::move(commit));
  return made;
}

}  // namespace gitmem::code_history
