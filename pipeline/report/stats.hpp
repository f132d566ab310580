#pragma once

#include <map>

#include "messages/requests/dream.hpp"
#include "pipeline/providers/spend.hpp"
#include "storage/state/stats_log.hpp"

namespace gitmem::report {

/// The sums of some counts.
class activity {
 public:
  using breakdown = std::map<std::string, std::size_t, std::less<>>;

  void add(const storage::count& counted);
  const breakdown& by_detail(storage::counter what) const;
  std::size_t total(storage::counter what) const;

 private:
  std::array<breakdown, names_of(storage::counter{}).size()> sums_;
};

struct stats_query {
  std::optional<std::size_t> days;  ///< The last so many, today included. Without it, all.
  std::string project;              ///< A slug. Without one, every project.
};

struct stats {
  stats_query query;
  bool enabled = true;
  activity whole;
  std::map<std::string, activity> by_day;  ///< By UTC date; a day without counts is left out.
  std::map<std::string, activity, std::less<>> by_project;
  std::map<providers::account, providers::usage> spend;  ///< Of the whole machine.
};

result<stats> read_stats(const stats_query& query, const workspace& where);

void count_dream(const dream_report& report, const workspace& where);

}  // namespace gitmem::report
