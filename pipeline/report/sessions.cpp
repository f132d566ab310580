#include "pipeline/report/sessions.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "pipeline/recall/turns/search.hpp"
#include "storage/index/reader.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t longest_session_title = 160;

std::string title_from(std::string_view request) {
  return shorten(one_line(request), longest_session_title);
}

/// For a session without episodes, such as one that a command or another agent began.
std::string first_words(const storage::turn_index& index, const storage::indexed_session& session) {
  constexpr int most_looked_at = 40;
  const auto words_of = [&](storage::row_id row) {
    const auto event = storage::address_of(row).event;
    return title_from(index.texts_of(session, {event})[event].text);
  };
  const auto first = index.turn_from(session, 0);
  auto found = first;
  for (int n = 0; found && n < most_looked_at; ++n) {
    const auto at = storage::address_of(*found);
    if (at.role == event_role::user)
      return words_of(*found);
    found = index.turn_from(session, at.event + 1);
  }
  return first ? words_of(*first) : "";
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
      .sidechain = said.sidechain,
      .is_cut = std::max(count_characters(trim(said.content)), count_characters(said.command)) >
                longest_text};
}

/// Keeps the events of a range, and the calls and results that go with them.
class turn_collector {
 public:
  explicit turn_collector(const turn_range& range) : range_{range} {}

  void take(std::size_t number, event said) {
    const bool is_inside = number >= range_.first && number - range_.first < range_.count;
    const auto call = said.role == event_role::tool_result ? open_calls_.extract(said.call_id)
                                                           : calls::node_type{};
    const bool answers_inside = !call.empty() && call.mapped().first >= range_.first;
    if (is_inside && !call.empty() && !answers_inside)
      keep(call.mapped().first, call.mapped().second);
    if (is_inside || answers_inside)
      keep(number, said);
    if (said.role == event_role::tool_use && !said.call_id.empty() &&
        (is_inside || number < range_.first)) {
      auto id = said.call_id;
      open_calls_.insert_or_assign(std::move(id), std::pair{number, std::move(said)});
    }
  }

  std::vector<turn> turns() && {
    std::ranges::sort(turns_, {}, &turn::number);
    return std::move(turns_);
  }

 private:
  using calls = std::map<std::string, std::pair<std::size_t, event>>;

  void keep(std::size_t number, const event& said) {
    constexpr std::size_t longest_whole = 1'000'000;
    turns_.push_back(
        turn_of(number, said, number == range_.whole ? longest_whole : range_.longest_text));
  }

  turn_range range_;
  calls open_calls_;
  std::vector<turn> turns_;
};

}  // namespace

session_catalog::session_catalog(const workspace& where) {
  if (!where.has_project())
    return;
  if (auto index = storage::index_reader::open(where.repo()))
    index_ = std::move(*index);
  if (auto turns = storage::turn_index::open(where.repo())) {
    turns_ = std::make_shared<storage::turn_index>(std::move(*turns));
    for (const auto& each : turns_->sessions())
      sessions_.push_back(&each);
  }
  std::ranges::sort(sessions_, std::greater{}, &storage::indexed_session::started);
  episodes_ = storage::episode_index::open(where.repo());
}

const storage::indexed_session* session_catalog::find(const std::string& id) const {
  const auto found = std::ranges::find(sessions_, id, &storage::indexed_session::id);
  return found == sessions_.end() ? nullptr : *found;
}

std::vector<episode> session_catalog::episodes(const storage::episode_query& query) const {
  return episodes_ ? episodes_->find(query) : std::vector<episode>{};
}

std::optional<session_card> session_catalog::card_of(const std::string& id) const {
  const auto* known = find(id);
  if (known == nullptr || !index_)
    return std::nullopt;
  session_card card{id, known->tool, known->started, known->read.events,
                    index_->facts({.session = id}).size()};
  for (const auto& each : episodes({.session = id}))
    card.episodes.push_back({each.title, each.first_event, each.started, each.outcome,
                             each.is_finished(), each.edited.size(), each.commits.size()});
  std::ranges::sort(card.episodes, {}, &episode_card::event);
  card.title = card.episodes.empty() ? first_words(*turns_, *known) : card.episodes.front().title;
  return card;
}

std::string session_catalog::title_of(const std::string& id) const {
  return card_of(id).value_or(session_card{}).title;
}

std::string session_catalog::id_of(const std::string& agents_id) const {
  for (const auto* each : sessions_)
    if (each->id() == agents_id || each->id().ends_with('-' + agents_id))
      return each->id();
  return "";
}

std::string session_catalog::words_at(const std::string& id, std::size_t event) const {
  const auto* known = find(id);
  return known == nullptr ? "" : turns_->texts_of(*known, {event})[event].text;
}

result<session_list> list_sessions(const std::string& words, std::size_t limit,
                                   const source& from) {
  const session_catalog stored{from.where};
  session_list list{.total = stored.all().size()};
  if (trim(words).empty()) {
    for (const auto* each : stored.all() | std::views::take(limit))
      list.sessions.push_back(stored.card_of(each->id()).value_or(session_card{each->id()}));
    return list;
  }
  recall::search_request request{words, limit + 1};
  from.add_meaning(request, embedded_kind::turns);
  GITMEM_TRY(const auto hits, recall::search_sessions(request, from.where));
  for (const auto& hit : hits)
    if (auto card = stored.card_of(hit.session)) {
      card->excerpt = hit.excerpt.text();
      card->matched = hit.event;
      for (const auto& piece : hit.excerpt.pieces)
        if (piece.matches)
          add_once(card->matches, piece.text);
      list.sessions.push_back(std::move(*card));
    }
  list.total = list.sessions.size();
  keep_first(list.sessions, limit);
  return list;
}

result<session_detail> show_session(const std::string& id, const turn_range& range,
                                    const source& from) {
  GITMEM_CHECK(storage::check_session_id(id));
  const auto repo = from.where.repo();
  const auto file = from.where.has_project() ? storage::find_session(repo, id) : std::nullopt;
  if (!file)
    return fail(errc::not_found, "this project does not hold the session {}", id);

  session_detail shown{.card = session_catalog{from.where}.card_of(id).value_or(session_card{id})};
  shown.card.events = 0;
  turn_collector collected{range};
  std::string folder;
  const auto take_meta = [&](const session_meta& meta) {
    shown.card.agent = meta.tool;
    shown.card.started = meta.started;
    folder = meta.cwd + '/';
  };
  const auto take_event = [&](std::size_t number, event said) -> result<void> {
    ++shown.card.events;
    for (auto& path : said.paths)
      if (folder.size() > 1 && path.starts_with(folder))
        path.erase(0, folder.size());
    collected.take(number, std::move(said));
    return {};
  };
  GITMEM_CHECK(storage::visit_session(repo, *file, {take_meta, take_event}));
  shown.turns = std::move(collected).turns();
  GITMEM_TRY(shown.facts, cards_for({.session = id}, from));
  shown.card.facts = shown.facts.size();
  return shown;
}

}  // namespace gitmem::report
