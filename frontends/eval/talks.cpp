#include "frontends/eval/talks.hpp"

#include "pipeline/recall/turns/search.hpp"

namespace gitmem::eval {
namespace {

std::string session_id_of(const talk& session, std::size_t number) {
  return format("{}-s{}", iso_date(session.started), number);
}

}  // namespace

void talks::add(talk next) {
  if (next.turns.empty())
    return;
  by_session_id_[session_id_of(next, all_.size())] = all_.size();
  all_.push_back(std::move(next));
}

result<void> talks::store(const scratch_home& home) const {
  for (std::size_t number = 0; const auto& each : all_) {
    session stored{{.id = session_id_of(each, number++), .started = each.started}};
    for (const auto& [role, text] : each.turns)
      stored.events.push_back({each.started, role, text});
    GITMEM_CHECK(home.collect("chat", stored));
  }
  return {};
}

result<std::vector<const talk*>> talks::search_sessions(const scratch_home& home,
                                                        const std::string& question,
                                                        std::size_t limit) const {
  GITMEM_TRY(const auto where, home.where());
  GITMEM_TRY(const auto request, home.search_for(question, limit, embedded_kind::turns));
  GITMEM_TRY(const auto hits, recall::search_sessions(request, where));
  std::vector<const talk*> found;
  for (const auto& hit : hits)
    found.push_back(&all_[by_session_id_.at(hit.session)]);
  return found;
}

result<std::vector<found_turn>> talks::search_turns(const scratch_home& home,
                                                    const std::string& question,
                                                    std::size_t limit) const {
  GITMEM_TRY(const auto where, home.where());
  GITMEM_TRY(const auto request, home.search_for(question, limit, embedded_kind::turns));
  GITMEM_TRY(const auto hits, recall::search_turns(request, where));
  std::vector<found_turn> found;
  for (const auto& hit : hits)
    found.push_back({&all_[by_session_id_.at(hit.session)], hit.event});
  return found;
}

haystack stack_of_talks(const std::shared_ptr<const talks>& sessions, std::vector<trial> trials) {
  return {[sessions](scratch_home& home) { return sessions->store(home); }, std::move(trials)};
}

strings names_of_talks(const std::vector<const talk*>& found) {
  strings names;
  for (const auto* each : found)
    names.push_back(each->name);
  return names;
}

std::string history_of(std::vector<const talk*> found, history_format shown_as) {
  std::ranges::sort(found, {}, [](const talk* each) { return std::pair{each->started, each}; });
  std::string history;
  for (const auto* each : found) {
    history += format("Session of {}\n", iso_time(each->started));
    for (const auto& [role, text] : each->turns)
      history += shown_as == history_format::json
                     ? json::object({{"role", name(role)}, {"content", text}}).dump() + '\n'
                     : format("{}: {}\n", name(role), text);
    history += '\n';
  }
  return history;
}

}  // namespace gitmem::eval
