#pragma once

#include "pipeline/report/card.hpp"
#include "pipeline/report/health.hpp"
#include "storage/index/catalog.hpp"

namespace gitmem::report {

struct fact_search {
  std::string words;  ///< A fact must have them all. The last may be unfinished.
  storage::catalog_filter filter;
  bool stale = false;
  bool in_conflict = false;
  timestamp since;                        ///< Learned then or later.
  std::optional<metric_kind> counted_by;  ///< Only those that this measure of health counts.
  std::size_t offset = 0;
  std::size_t limit = 50;
};

struct fact_list {
  std::vector<fact_card> facts;
  std::size_t total = 0;
  /// No fact has all the words, so these are the nearest by rank. Otherwise the newest lead.
  bool approximate = false;
};

/// The active facts of the project and the user.
result<fact_list> list_facts(const fact_search& search, const source& from);

/// The project's catalog and then the user's, as far as they exist.
result<std::vector<storage::catalog>> open_catalogs(const workspace& where);

}  // namespace gitmem::report
