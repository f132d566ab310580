#pragma once

#include <cstdint>

#include "storage/index/packing.hpp"
#include "storage/index/sqlite.hpp"

/// What the index's writer and its readers agree on.
namespace gitmem::storage::inline index::schema {

/// An index of any other version is rebuilt.
inline constexpr int version = 5;
/// Left by a reader that met damage in a page that an update might never read.
inline constexpr auto damage_flag = "local/index.damaged";
/// Left by a purge, until nothing of what it deleted is in the file.
inline constexpr auto scrub_flag = "local/index.scrub";

void create(const database& index);
/// Fails with `damaged` if the index is missing, unreadable or of another version.
result<database> open(const repo_ref& repo, database::access mode);

/// An entry's column `standing`. Only `active` facts and `listed_note`s have terms.
enum class shelf : std::uint8_t {
  active,
  secret,
  draft,
  quarantined,
  superseded,
  buried,  ///< Held by the graveyard.
  listed_note,
  quarantined_note,
};

/// What an entry can be looked up by.
enum class key_type : std::uint8_t {
  active,
  note,
  id,
  subject,
  wording,
  session,
  topic,
  kind,
  open_task,
  anchored,
  hand_edited,
  in_conflict,
  guard,
  program,  ///< Of a command among its triggers or, without those, in its text.
  error,
  path,  ///< Of a trigger, or of its file or folder scope. The root is empty.
  glob,  ///< It has a trigger path with a wildcard.
  work_in_progress,
  rule,  ///< By its kind or, if it has none, by its words.
};

std::int64_t key(key_type type, std::string_view value = {});
std::vector<std::int64_t> keys_of(const entry& item, shelf standing);
/// Orders by strength, then by how well the fact is backed, then by age.
std::int64_t rank_of(const fact& item);

/// The words that an entry says, and those that only lead to it: triggers, tags and topic.
std::string own_text(const entry& item);
std::string context_text(const entry& item);

// A row's number carries what ranking needs to know of it, so that scoring a match reads no table.
// Its low byte is the row's length in terms, on a logarithmic scale.

using row_id = std::int64_t;

inline constexpr int length_bits = 8;
row_id length_code(std::size_t length);
double length_of(row_id row);
row_id entry_row(row_id previous, std::size_t length);

}  // namespace gitmem::storage::inline index::schema
