#pragma once

#include <map>
#include <string>

#include "messages/base/error.hpp"
#include "messages/base/time.hpp"
#include "messages/model/repo.hpp"

/// The log of the facts that agents went on to use.
namespace gitmem::storage::inline state {

/// One `{"id","ts","session"}` a line, for each time that an agent went on to use a fact.
inline constexpr auto usage_log = "local/usage.jsonl";

struct fact_use {
  std::size_t sessions = 0;  ///< Many uses in one session count once.
  timestamp last;
};

/// How often agents acted on each fact. Being shown is no use.
class usage {
 public:
  /// Lines that cannot be read are passed over.
  static result<usage> read(const repo_ref& repo);

  fact_use of(std::string_view id) const;

 private:
  std::map<std::string, fact_use, std::less<>> uses_;
};

}  // namespace gitmem::storage::inline state
