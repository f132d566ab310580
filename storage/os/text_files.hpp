#pragma once

#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// Text files as editors save them. `lines_of` and `without_bom` do the rest.
namespace gitmem::storage::inline os {

/// Whether the name ends in `.md`, in any letter case.
bool is_markdown(std::string_view path);

/// The path with `.md` in lower case, which is how gitmem knows a fact file.
std::string with_usual_ending(std::string_view markdown_path);
/// The name under which a person saved that file; the path itself if it is there, or no other is.
std::string as_saved(const fs::path& root, const std::string& markdown_path);

/// The line end that an addition to this text should have.
std::string_view line_end_of(std::string_view text);
std::string with_line_feeds(std::string_view text);
/// Text from a web page has no-break spaces, also after a bullet.
std::string with_plain_spaces(std::string_view text);

}  // namespace gitmem::storage::inline os
