#pragma once

#include <array>

#include "config/workspace.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/code_index/history_index.hpp"

/// Ranks the files that a request will change, from earlier episodes, commits, the files' own words
/// and recent changes.
namespace gitmem::recall {

/// What speaks for a file.
enum class file_sign : std::uint8_t {
  edited_for_like_work,
  edited_for_likest_work,
  read_for_like_work,
  in_like_commits,
  words_against_best,
  words,
  edited_lately,
  edited_often,
  read_lately,
  committed_lately,
  committed_often,
  name_in_request,
  folder_in_request,
  is_document,
  is_test,
  edited_for_near_work,
  near_to_request,
  meaning_is_known,
  size,
  count,
};
using file_signs = std::array<double, static_cast<std::size_t>(file_sign::count)>;

struct likely_file {
  std::string path;
  double chance = 0;  ///< That the work will edit it.
  double share = 0;   ///< Of all files' chances together.
  file_signs signs{};
};

/// A request, with the earlier episodes that have its words.
struct request_context {
  request_context(std::string_view request, const workspace& where);

  /// How much of the request a text has, with its words weighed by their rarity among episodes.
  double share_in(std::string_view text) const;

  strings terms;
  std::optional<storage::episode_index> episodes;
  std::vector<storage::scored_episode> like_work;  ///< The best first.

  // What is nearest in meaning, with its cosine. Hooks leave these empty.
  std::vector<storage::scored_episode> near_work;
  std::vector<storage::scored_paths> near_files;
};

/// Such as a lock file or a changelog, which goes with any work.
bool is_kept_by_routine(std::string_view path);

/// The likeliest first. All exist in the asking checkout. None if nothing has the request's words.
std::vector<likely_file> likely_files(const request_context& asked,
                                      const storage::history_index& history, const workspace& where,
                                      std::size_t limit);

}  // namespace gitmem::recall
