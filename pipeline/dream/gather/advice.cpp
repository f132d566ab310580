#include "pipeline/dream/gather/advice.hpp"

#include <algorithm>

#include "storage/codec/fact_line.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::dream::gather {
namespace {

constexpr auto advice_file = "local/model-advice.jsonl";

result<fact> decode_proposal(const json& record) {
  const auto repo = from_name<repo_kind>(record["repo"].text());
  const auto scope = from_name<fact_scope>(record["scope"].text());
  const auto shelf = from_name<fact_shelf>(record["shelf"].text());
  if (!repo || !scope || !shelf)
    return fail(errc::invalid, "a proposal has no place");
  return storage::decode_fact(record["line"].text(),
                              {*repo, *scope, *shelf, topic_name(record["topic"].text())});
}

}  // namespace

append_line leave(const advice& given) {
  const auto proposals = json::array(given.proposals, [](const model_proposal& made) {
    const auto& item = made.item;
    return json::object({{"replaces", made.replaces},
                         {"repo", name(item.place.repo)},
                         {"scope", name(item.place.scope)},
                         {"shelf", name(item.place.shelf)},
                         {"topic", item.place.topic},
                         {"line", storage::encode_fact(item)}});
  });
  const auto rulings = json::array(given.rulings, [](const model_ruling& ruling) {
    return json::object({{"id", ruling.id},
                         {"stands", ruling.stands},
                         {"rival", ruling.rival},
                         {"judge", ruling.judge}});
  });
  return {advice_file, json::object({{"proposals", proposals}, {"rulings", rulings}}).dump()};
}

result<void> take_advice(gathered& dream) {
  const auto repo = dream.where.repo();
  GITMEM_TRY(const auto content, storage::read_file_or_empty(repo.root / advice_file));
  for (const auto& given : storage::parse_records(content)) {
    // A session may have been purged since the model read it.
    for (const auto& record : given["proposals"].items())
      if (auto item = decode_proposal(record);
          item && std::ranges::all_of(item->support, [&](const evidence& seen) {
            return storage::find_session(repo, seen.session).has_value();
          }))
        dream.model_proposals.push_back({std::move(*item), record["replaces"].texts()});
    for (const auto& record : given["rulings"].items())
      dream.rulings.push_back({record["id"].text(), record["stands"].boolean().value_or(false),
                               record["rival"].text(), record["judge"].text()});
  }
  if (!content.empty())
    dream.bookkeeping.emplace_back(remove_file{advice_file, content.size()});
  return {};
}

}  // namespace gitmem::dream::gather
