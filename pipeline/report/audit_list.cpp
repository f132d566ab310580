#include "pipeline/report/audit_list.hpp"

#include <algorithm>

#include "pipeline/report/rehearsal.hpp"
#include "pipeline/report/sessions.hpp"
#include "pipeline/report/word_filter.hpp"

namespace gitmem::report {

result<audit_list> read_audit(const audit_query& query, const source& from) {
  GITMEM_TRY(const auto sayings, query.of_uses ? read_uses(query.since, from.where)
                                               : read_sayings({.since = query.since}, from.where));
  const word_filter wanted{query.words};
  const auto passes = [&](const saying& said) {
    const auto fits = [](const std::string& sought, const std::string& value) {
      return sought.empty() || sought == value;
    };
    if (!fits(query.agent, said.agent) || !fits(query.moment, said.moment) ||
        !fits(query.session, said.session))
      return false;
    return query.words.empty() ||
           wanted(said.text.empty() ? card_with_id(said.id, from).value_or(fact_card{}).text
                                    : said.text);
  };

  const session_catalog stored{from.where};
  audit_list list;
  for (const auto& said : sayings) {
    add_once(list.agents, said.agent);
    add_once(list.moments, said.moment);
    if (!passes(said) || ++list.total > query.limit)
      continue;
    auto group = std::ranges::find(list.sessions, said.session, &audited_session::session);
    if (group == list.sessions.end()) {
      const auto id = stored.id_of(said.session);
      group = list.sessions.insert(group, {said.session, id, stored.title_of(id)});
    }
    auto& line = group->lines.emplace_back(audit_line{said, card_with_id(said.id, from)});
    line.said.reason = spelled_out(said.reason, {said.text});
  }
  return list;
}

}  // namespace gitmem::report
