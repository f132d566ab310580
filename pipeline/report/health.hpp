#pragma once

#include <optional>
#include <vector>

#include "storage/index/memory.hpp"

namespace gitmem::report {

enum class metric_kind {
  contradiction_rate,
  entrenchment_index,
  fact_churn_rate,
  hot_tier_utilisation,
  injection_precision,
  staleness_ratio,
};
constexpr auto names_of(metric_kind) {
  return names("contradiction_rate", "entrenchment_index", "fact_churn_rate",
               "hot_tier_utilisation", "injection_precision", "staleness_ratio");
}

struct metric {
  metric_kind kind = metric_kind::contradiction_rate;
  std::size_t part = 0;
  std::size_t whole = 0;
  std::string meaning;
  double healthy_min = 0;
  double healthy_max = 1;
  std::string advice;  ///< Empty unless there is something to do.
  strings ids;         ///< The facts that make up `part`.

  double value() const;
};

struct health_report {
  fs::path repo;
  std::vector<metric> metrics;  ///< In the order of `metric_kind`.

  const metric& operator[](metric_kind kind) const;
  bool is_ok() const;
};

/// Reads every active fact of the project.
result<health_report> assess_health(const storage::memory& memory, const workspace& where);

}  // namespace gitmem::report
