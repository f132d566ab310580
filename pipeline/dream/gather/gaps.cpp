#include "pipeline/dream/gather/gaps.hpp"

#include "config/paths.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::dream::gather {

json encode_gap(const gap_signal& signal) {
  return json::object({{"proposed_fact", signal.proposed_fact},
                       {"query", signal.query},
                       {"resolution_context", signal.resolution_context},
                       {"session", signal.session},
                       {"ts", iso_time(signal.time)},
                       {"type", "gap"}});
}

std::optional<gap_signal> decode_gap(const json& record) {
  gap_signal signal{.query = record["query"].text(),
                    .resolution_context = record["resolution_context"].text(),
                    .proposed_fact = record["proposed_fact"].text(),
                    .session = record["session"].text(),
                    .time = record["ts"].time().value_or(timestamp{})};
  if (trim(signal.query).empty() && trim(signal.proposed_fact).empty())
    return std::nullopt;
  return signal;
}

std::string topic_of(const gap_signal& signal, const facts::conventions& rules) {
  const auto declared = facts::choose_topic(rules, signal.query + ' ' + signal.proposed_fact, {});
  const auto words = split(signal.query);
  return declared != fact_place{}.topic || words.empty() ? declared : topic_name(words.front());
}

result<std::map<std::string, std::size_t>> count_gaps(const repo_ref& repo) {
  GITMEM_TRY(const auto rules, facts::read_conventions(repo));
  std::map<std::string, std::size_t> counts;
  for (const auto* file : {gap_history, config::layout::gaps}) {
    GITMEM_TRY(const auto records, storage::read_records(repo.root / file));
    for (const auto& record : records)
      if (const auto signal = decode_gap(record))
        ++counts[topic_of(*signal, rules)];
  }
  return counts;
}

}  // namespace gitmem::dream::gather
