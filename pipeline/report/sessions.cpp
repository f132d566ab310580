#include "pipeline/report/sessions.hpp"

#include <algorithm>

#include "pipeline/recall/search.hpp"
#include "storage/index/reader.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t longest_session_title = 160;
constexpr std::size_t most_edited_files = 50;

std::string title_from(std::string_view request) {
  return shorten(one_line(request), longest_session_title);
}

std::string first_request(const storage::index_reader& index, std::int64_t session) {
  constexpr int most_looked_at = 5;
  auto found = index.turn_at(storage::schema::first_row(session));
  for (int n = 0; found && n < most_looked_at; ++n, found = index.turn_at(found->row + 1))
    if (storage::schema::address_of(found->row).role == event_role::user)
      return title_from(found->text);
  return "";
}

turn turn_of(std::size_t number, const event& said, std::size_t longest_text) {
  return {
      .number = number,
      .time = said.time,
      .role = said.role,
      .text = shorten(trim(said.content), longest_text),
      .tool = said.action == tool_action::other ? said.tool : std::string{name(said.action)},
      .target = shorten(said.command.empty() ? join(said.paths, ", ") : said.command, longest_text),
      .call_id = said.call_id,
      .exit_code = said.exit_code,
      .failed = said.failed || said.exit_code.value_or(0) != 0,
      .sidechain = said.sidechain};
}

}  // namespace

result<session_list> list_sessions(const std::string& words, std::size_t limit,
                                   const source& from) {
  const auto repos = storage::repos_of(from.where);
  if (repos.empty() || repos.front().kind != repo_kind::project)
    return session_list{};
  GITMEM_TRY(const auto index, storage::index_reader::open(repos.front()));
  auto known = index.sessions();
  session_list list{.total = known.size()};
  const auto add = [&](const storage::indexed_session& each, std::string title, std::size_t at) {
    const auto learned = index.facts({.session = each.id}).size();
    list.sessions.push_back(
        {each.id, each.tool, each.started, each.events, learned, std::move(title), at});
  };
  if (trim(words).empty()) {
    std::ranges::sort(known, std::greater{}, &storage::indexed_session::started);
    keep_first(known, limit);
    for (const auto& each : known)
      add(each, first_request(index, each.number), 0);
  } else {
    GITMEM_TRY(const auto hits,
               recall::search_sessions({.text = words, .limit = limit}, from.where));
    for (const auto& hit : hits)
      if (const auto each = std::ranges::find(known, hit.session, &storage::indexed_session::id);
          each != known.end())
        add(*each, hit.excerpt.text(), hit.event);
    list.total = list.sessions.size();
  }
  GITMEM_CHECK(index.status());
  return list;
}

result<session_detail> show_session(const std::string& id, const turn_range& range,
                                    const source& from) {
  GITMEM_CHECK(storage::check_session_id(id));
  const auto repo = from.where.repo();
  const auto file = from.where.has_project() ? storage::find_session(repo, id) : std::nullopt;
  if (!file)
    return fail(errc::not_found, "this project does not hold the session {}", id);

  session_detail shown{.card = {.id = id}};
  std::string folder;
  const auto take_meta = [&](const session_meta& meta) {
    shown.card.agent = meta.tool;
    shown.card.started = meta.started;
    folder = meta.cwd + '/';
  };
  const auto take_event = [&](std::size_t number, event said) -> result<void> {
    ++shown.card.events;
    if (shown.card.title.empty() && said.role == event_role::user)
      shown.card.title = title_from(said.content);
    for (auto& path : said.paths) {
      if (folder.size() > 1 && path.starts_with(folder))
        path.erase(0, folder.size());
      if (said.action == tool_action::edit && shown.edited_files.size() < most_edited_files)
        add_once(shown.edited_files, path);
    }
    if (number >= range.first && number - range.first < range.count)
      shown.turns.push_back(turn_of(number, said, range.longest_text));
    return {};
  };
  GITMEM_CHECK(storage::visit_session(repo, *file, {take_meta, take_event}));
  GITMEM_TRY(shown.facts, cards_for({.session = id}, from));
  shown.card.facts = shown.facts.size();
  return shown;
}

}  // namespace gitmem::report
