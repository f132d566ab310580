#pragma once

#include <map>

#include "messages/base/text.hpp"
#include "messages/model/note.hpp"
#include "messages/model/repo.hpp"

/// Reads the Markdown files and notes that people write.
namespace gitmem::text {

/// A Markdown file that a person wrote: a title, loose `key: value` lines, and sections.
struct document {
  std::string title;
  /// From the first HTML comment and the lines before the first section, which win. Keys are in
  /// lower case.
  std::map<std::string, std::string> metadata;
  std::map<std::string, strings> sections;  ///< The lines under each heading, by its lower case.

  static document parse(std::string_view markdown);

  std::string value(const std::string& key, std::string_view otherwise = {}) const;
  const strings& lines(const std::string& section) const;
  /// A section's `- key: value` bullets, without backticks around the value.
  std::vector<std::pair<std::string, std::string>> entries(const std::string& section) const;
};

/// Each paragraph and list item on one line, without headings, code, tables, images and comments.
strings paragraphs_of(std::string_view markdown, std::size_t longest = 400);
/// False for the lead-in of a list, and for a quotation.
bool stands_alone(std::string_view paragraph);

/// Opens the line that joins a piece of work's error to its lesson.
inline constexpr std::string_view error_met = "Work that met the error";

/// The part of a note that is worth saying unasked: of a piece of work its lessons, and of a pull
/// request or an issue where it stands.
std::string quotable_text(const note& written);

/// The text of a small file that may be missing.
std::string read_document(const fs::path& file);

}  // namespace gitmem::text
