#pragma once

#include <set>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"
#include "messages/model/changeset.hpp"
#include "messages/model/repo.hpp"

/// Files that are no text to search, kept out of git. A key is `<8 hex of SHA-256>/<file name>`,
/// and `[blob:<key>]` refers to one.
namespace gitmem::capture {

inline constexpr auto blob_folder = "local/blobs";

strings list_blobs(const repo_ref& repo);
/// The file of the one blob that has this key, hash or file name.
result<fs::path> find_blob(const repo_ref& repo, std::string_view key);

using blob_keys = std::set<std::string, std::less<>>;
void add_blob_references(std::string_view text, blob_keys& keys);

/// Those of `keys` that no text file and no archived session of the repo refers to. With `after`,
/// the files count as that filter would leave them.
result<strings> unreferenced(strings keys, const repo_ref& repo,
                             const history_filter* after = nullptr);

}  // namespace gitmem::capture
