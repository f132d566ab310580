#pragma once

#include "pipeline/report/dreams.hpp"

namespace gitmem::report {

/// The most pressing first.
enum class inbox_kind { conflict, proposal, stale, draft, quarantine, gap, lint };
constexpr auto names_of(inbox_kind) {
  return names("conflict", "proposal", "stale", "draft", "quarantine", "gap", "lint");
}

/// Something that waits for a person's word.
struct inbox_item {
  inbox_kind kind = inbox_kind::draft;
  std::string id;
  std::string title;
  std::string reason;  ///< Why it waits, as a sentence.
  std::optional<timestamp> time;
  std::vector<fact_card> facts;  ///< Those that it is about: of a conflict, its two sides.
  std::string body;              ///< What to read of something that is no stored fact.
  std::vector<choice> choices;
  std::vector<diff_line> diff;  ///< Of a proposal.
};

struct inbox {
  std::vector<inbox_item> items;  ///< At most a hundred of each kind.
  std::size_t total = 0;
};

result<inbox> read_inbox(const source& from);

}  // namespace gitmem::report
