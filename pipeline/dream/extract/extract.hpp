#pragma once

#include <set>
#include <vector>

#include "messages/model/sighting.hpp"
#include "pipeline/dream/gather/gather.hpp"

namespace gitmem::dream::extract {

enum class effect {
  asserts,
  updates,    ///< It gives a new value, and is kept only if a fact has the old one.
  withdraws,  ///< Its text takes back an earlier rule or decision, and is not itself kept.
  completes,  ///< Its text reports finished work, and is not itself kept.
};

/// A fact as one session suggests it. Its shelf says whether it is sure, a draft or quarantined.
struct suggestion {
  fact proposed;
  effect does = effect::asserts;
  /// Its message says that something has changed, whether or not its own text does.
  bool is_news = false;
};

/// What one session supports, in the order in which it came up.
struct findings {
  std::string session;
  std::vector<suggestion> suggestions;  ///< What needs no other session.
  std::vector<sighting> sightings;      ///< What is weighed together with other sessions.
  timestamp started;
  std::set<std::string> worked;  ///< Commands, in the forms by which a mistake is known.
  /// From this event on it is all that the session supports. Of what came before it may lack some.
  std::size_t whole_from = 0;
};

result<findings> extract(const session& source, const gather::gathered& dream,
                         std::size_t whole_from = 0);
/// One of the dream's stored sessions or, counting on from those, of its loose ones.
result<findings> extract_numbered(const gather::gathered& dream, std::size_t number);

}  // namespace gitmem::dream::extract
