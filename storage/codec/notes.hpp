#pragma once

#include "config/json.hpp"
#include "messages/base/error.hpp"
#include "messages/model/note.hpp"

/// A note as a Markdown file with front matter, and where that file lies.
namespace gitmem::storage::inline codec {

/// The file of a note, relative to its repo: its shelf, kind and key decide it.
std::string path_of(const note& item);
/// The note files of one shelf, or of all, the secret one included.
strings list_note_files(const repo_ref& repo, std::optional<note_shelf> only = std::nullopt);
strings list_indexed_note_files(const repo_ref& repo);

/// The field with the patterns of the files for which an imported rule holds.
inline constexpr auto paths_field = "paths";
/// ` (only for src/**)` for such a note, and otherwise nothing. It goes wherever the rule is said.
std::string condition_of(const note& item);

/// A key of the front matter that `note` has no member for, as text. Empty if it is not there.
std::string field_of(const note& item, std::string_view key);
/// An empty value removes the key. One of the note's own keys gets `given_` in front.
void set_field(note& item, const std::string& key, const json& value);

/// The front matter and the body of a Markdown text that has both.
std::optional<std::pair<std::string_view, std::string_view>> split_front_matter(
    std::string_view text);

std::string encode_note(const note& item);
/// `path` gives the shelf, and stands in for an id or key that a person left out.
result<note> decode_note(std::string_view content, std::string_view path);
result<note> read_note(const repo_ref& repo, const std::string& path);

}  // namespace gitmem::storage::inline codec
