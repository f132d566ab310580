#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "messages/base/error.hpp"
#include "messages/model/fact.hpp"
#include "messages/model/removal.hpp"

/// The records of forgotten and removed facts, and which facts they keep out.
namespace gitmem::storage::inline state {

/// What was forgotten on this machine, a record a line, with the fact as it was.
inline constexpr auto forgotten_facts = "local/forgotten.jsonl";
/// Their texts, by id.
result<std::map<std::string, std::string>> forgotten_texts(const repo_ref& repo);

/// Equal for texts of one wording. It is stored in tombstones, so it must never change.
std::string wording_digest(std::string_view text);

std::string encode_tombstone(const tombstone& item);
/// Committed and local ones, with a `wording` also where they quote one. Lines that cannot be read
/// are passed over.
result<std::vector<tombstone>> read_tombstones(const repo_ref& repo);
std::vector<tombstone> parse_tombstones(std::string_view content);
/// The text of a pattern that matches just that, as earlier releases wrote for a forgotten fact.
std::optional<std::string> whole_literal(std::string_view pattern);

/// The reason of a tombstone for a line that a person took out of its file.
inline constexpr std::string_view deleted_line = "deleted from its file";

/// The ledger's action that cancels a removal.
inline constexpr std::string_view restoration = "restore";

/// Whether the tombstone's wording or pattern takes in this text, be it in force or not.
bool covers(const tombstone& item, std::string_view text);

/// The ledger's line for a removal or, without a reason, a restoration. It holds no text.
std::string encode_removal(std::string_view id, std::optional<removal_reason> reason,
                           const revision& when);

struct recorded_removal {
  std::string id;
  removal_reason reason = removal_reason::forget;
  timestamp time;
};

/// The last removal of each fact that has this part in its id, and has not been restored.
result<std::vector<recorded_removal>> removals_of(std::string_view id_part, const repo_ref& repo);

/// Those of the facts that were learned from a message of this time, with which their ids start.
result<std::vector<recorded_removal>> removals_from(timestamp message, const repo_ref& repo);

/// All that a repo has been told to keep out.
class graveyard {
 public:
  static result<graveyard> read(const repo_ref& repo, timestamp now);

  /// Whether a tombstone matches, or the id was removed for good and not restored.
  bool holds(const fact& item) const;
  /// The same for a fact that is in a file. A line that a person has put back is not hidden.
  bool hides(const fact& item) const;
  /// The facts whose lines were deleted, as far as the records know.
  std::set<std::string, std::less<>> deleted_lines() const;
  bool matches(std::string_view text) const;
  std::optional<removal_reason> removal_of(std::string_view id) const;

 private:
  struct patterns;

  std::map<std::string, removal_reason, std::less<>> removed_;
  std::shared_ptr<const patterns> patterns_;
};

}  // namespace gitmem::storage::inline state
