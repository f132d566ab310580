#include "pipeline/report/episodes.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "messages/model/agent.hpp"
#include "pipeline/recall/history_meaning.hpp"
#include "pipeline/recall/likely_files.hpp"
#include "pipeline/recall/rendering.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::report {
namespace {

constexpr std::chrono::days work_stands_for{60};
constexpr std::size_t most_work_done_shown = 3;
constexpr std::size_t most_files_described = 12;
constexpr double least_share_of_words = 0.5;
/// An agent reads each line, so it takes more than a match in a list does.
constexpr double least_cosine_of_an_episode = 0.4;
constexpr std::size_t shortest_part_of_a_session = 8;

result<episode_list> as_listed(std::vector<episode> items, const workspace& where) {
  episode_list listed;
  if (items.empty())
    return listed;
  GITMEM_TRY(const auto history, storage::history_index::open(where.repo()));
  for (auto& item : items) {
    const auto state = recall::state_of(item, history, where);
    listed.push_back({std::move(item), state});
  }
  return listed;
}

std::vector<episode> find_episodes(const storage::episode_query& query, const workspace& where) {
  const auto index =
      where.has_project() ? storage::episode_index::open(where.repo()) : std::nullopt;
  return index ? index->find(query) : std::vector<episode>{};
}

std::string some_files(strings paths) {
  const auto count = paths.size();
  keep_first(paths, most_files_described);
  return one_line(join(paths, ", ")) +
         (count > paths.size() ? format(" and {} more", count - paths.size()) : "");
}

std::string describe_error(const episode_error& failed) {
  auto text = format("`{}` printed \"{}\" (turn {}).", failed.command, failed.line, failed.event);
  if (failed.worked.empty())
    return text;
  return format("{} Then `{}` worked{}.", text, failed.worked,
                failed.edited.empty() ? "" : ", after edits of " + some_files(failed.edited));
}

std::string quote_event(std::size_t number, const event& item, const std::string& words) {
  if (item.role == event_role::tool_use)
    return format("[{}] call {}: {}\n", number, one_line(item.tool), one_line(words));
  if (item.role != event_role::tool_result)
    return format("[{}] {}: {}\n", number, item.role == event_role::user ? "person" : "agent",
                  replace_all(words, "\n", "\n    "));
  return format("[{}] {}{}:\n    > {}\n", number,
                item.tool == accepted_plan ? "accepted plan" : "tool output",
                item.failed ? " (failed)" : "", replace_all(words, "\n", "\n    > "));
}

}  // namespace

result<episode_list> list_episodes(const storage::episode_query& query, const workspace& where) {
  return as_listed(find_episodes(query, where), where);
}

result<episode_list> search_episodes(std::string_view words, const text_vector& meaning,
                                     std::size_t limit, const workspace& where) {
  const recall::request_context asked{words, where};
  std::vector<storage::scored_episode> ranked;
  for (const auto& [item, score] : asked.like_work)
    if (asked.share_in(storage::searched_text_of(item)) >= least_share_of_words)
      ranked.push_back({item, score / asked.like_work.front().score});
  auto near = asked.episodes ? recall::nearest_episodes(meaning, *asked.episodes, where)
                             : std::vector<storage::scored_episode>{};
  for (auto& [item, cosine] : near)
    if (const auto known =
            std::ranges::find(ranked, item.id, [](const auto& each) { return each.item.id; });
        known != ranked.end())
      known->score += recall::weight_of_meaning * cosine;
    else if (cosine >= least_cosine_of_an_episode)
      ranked.push_back({std::move(item), recall::weight_of_meaning * cosine});
  std::ranges::stable_sort(ranked, std::greater{}, &storage::scored_episode::score);
  std::vector<episode> found;
  for (auto& each : ranked)
    if (found.size() < limit)
      found.push_back(std::move(each.item));
  return as_listed(std::move(found), where);
}

result<episode_list> episodes_named(std::string_view id, const workspace& where) {
  auto found = find_episodes({.id = std::string{id}}, where);
  std::erase_if(found, [&](const episode& item) {
    return lower(item.id) != lower(id) && lower(short_id(item.id)) != lower(id);
  });
  if (!found.empty() || !where.has_project())
    return as_listed(std::move(found), where);
  auto sessions = storage::list_sessions(where.repo());
  const bool is_whole = contains(sessions, id, &session_file::id);
  std::erase_if(sessions, [&](const session_file& file) {
    return is_whole ? file.id != id
                    : id.size() < shortest_part_of_a_session || !contains(file.id, id);
  });
  if (sessions.size() > 1)
    return fail(errc::invalid, "'{}' is part of {} sessions' ids; 'gitmem sessions' lists them", id,
                sessions.size());
  if (!sessions.empty())
    found = find_episodes({.session = sessions.front().id}, where);
  std::ranges::sort(found, {}, &episode::first_event);
  return as_listed(std::move(found), where);
}

std::optional<episode> episode_at(const std::string& session, std::size_t event,
                                  const workspace& where) {
  for (auto& item : find_episodes({.session = session}, where))
    if (item.first_event <= event && event < item.end_event)
      return std::move(item);
  return std::nullopt;
}

std::vector<episode> episodes_with_decisions(const workspace& where) {
  auto found = find_episodes({}, where);
  std::erase_if(found, [](const episode& item) { return item.decisions.empty(); });
  return found;
}

std::string line_of_decision(const episode_decision& made) {
  const auto& [question, answer, reason, rejected] = made;
  return format("{} → {}{}{}", question, answer, reason.empty() ? "" : format(" ({})", reason),
                rejected.empty() ? "" : "; not " + join(rejected, ", not "));
}

std::string line_for_search(const listed_episode& found, std::string_view words) {
  const auto terms = storage::terms_of(words);
  for (const auto& failed : found.item.errors)
    if (2 * text::count_shared(terms, storage::terms_of(failed.line)) > terms.size())
      return format("On {}, in \"{}\", {} [{}]", iso_date(found.item.ended), found.item.title,
                    describe_error(failed), short_id(found.item.id));
  return recall::line_of_episode(found.item, found.state);
}

std::string describe_episode(const listed_episode& listed, bool with_request) {
  const auto& [item, state] = listed;
  auto text = format("{} [{}]\n", item.title, short_id(item.id));
  const auto add = [&](std::string_view label, std::string_view part) {
    if (!part.empty())
      text += format("{}: {}\n", label, one_line(part));
  };
  add("When", format("{}, {}{}, {}", iso_date(item.ended), item.worker(),
                     item.branch.empty() ? "" : ", on " + item.branch,
                     item.is_finished() ? "finished" : "unfinished"));
  add("Session", format("{}, turns {} to {}, in {}", item.session, item.first_event,
                        item.end_event - 1, item.worktree));
  add(item.is_planned ? "Request, with the accepted plan" : "Request",
      with_request && one_line(item.request) != item.title ? item.request : "");
  add("The agent reported", item.outcome);
  add("The cause that it found", item.cause);
  for (const auto& words : item.postponed)
    add("The user left for later", words);
  for (const auto& step : item.next_steps)
    add("Left", step);
  for (const auto& made : item.decisions)
    add("Decided", line_of_decision(made));
  for (const auto& failed : item.errors)
    add("Error, from tool output", describe_error(failed));
  add("Edited", some_files(item.edited));
  add("Read", some_files(item.read));
  for (const auto& made : item.commits)
    add("Commit", format("{} {}", made.hash, made.subject));
  add("Since then", state == recall::episode_state::reverted  ? "its work was reverted"
                    : state == recall::episode_state::changed ? "its files have changed much"
                                                              : "");
  return text;
}

result<std::string> quote_turns(const turn_range_request& range, const workspace& where) {
  GITMEM_CHECK(storage::check_session_id(range.session));
  const auto file =
      where.has_project() ? storage::find_session(where.repo(), range.session) : std::nullopt;
  if (!file)
    return fail(errc::not_found, "this project does not hold the session {}", range.session);
  // Before a turn is cut, so that no cut hides half a secret.
  const auto redacted = redact::redactor::for_output(where);
  std::string text;
  const auto take = [&](std::size_t number, const event& item) -> result<void> {
    if (number < range.first || number >= range.end)
      return {};
    const auto words = !item.command.empty() ? item.command
                       : !item.paths.empty() ? join(item.paths, ", ")
                                             : item.content;
    text +=
        quote_event(number, item, shorten(printable(redacted(trim(words))), range.longest_turn));
    return {};
  };
  GITMEM_CHECK(storage::visit_session(where.repo(), *file, {[](const session_meta&) {}, take}));
  return text;
}

result<episode_list> where_work_stands(const workspace& where) {
  auto [unfinished, done] = recall::recent_work_in(where, work_stands_for);
  keep_first(done, most_work_done_shown);
  if (unfinished)
    done.insert(done.begin(), std::move(*unfinished));
  return as_listed(std::move(done), where);
}

result<std::string> handoff_brief(std::string_view id, const workspace& where) {
  GITMEM_TRY(auto work, id.empty() ? where_work_stands(where) : episodes_named(id, where));
  if (work.empty() && id.empty())
    return fail(errc::not_found,
                "no work on this branch is known; 'gitmem sessions' lists all, and 'gitmem handoff "
                "ID' takes any");
  if (work.empty())
    return fail(errc::not_found,
                "no episode or session has the id '{}'; 'gitmem sessions' lists them", id);
  if (!id.empty())
    std::ranges::reverse(work);
  auto record = "An earlier session worked on this:\n" + describe_episode(work.front(), true);
  for (const auto& [item, state] : std::span{work}.subspan(1))
    record += format("Before that: {}\n", recall::line_of_episode(item, state));
  // Between the markers, capture does not take it for the person's words.
  auto brief = format("{}\n", memory_block_start);
  for (const auto line : lines_of(record))
    brief.append(recall::inert(line)).push_back('\n');
  return format("{}{}\nGo on with that work, after a look at the checkout.\n", brief,
                memory_block_end);
}

}  // namespace gitmem::report
