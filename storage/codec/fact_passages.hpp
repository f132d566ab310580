#pragma once

#include <vector>

#include "messages/base/text.hpp"

/// Cuts a fact file into its facts and the lines between them.
namespace gitmem::storage::inline codec {

/// A line of a fact file, or all the lines of one fact.
struct passage {
  std::string text;  ///< As it is to be written back.
  std::size_t line_number = 0;
  /// For a fact, all that it shows on one line, as `decode_fact` takes it. Empty for prose.
  std::string fact_line;
  std::string problem;
  /// Of an item that lies in no other. It decides which of the lines below belong to it.
  std::string indent;
};

/// Reads a fact file as its Markdown shows it. A fact is an item with a `-` that lies in no other,
/// together with its wrapped lines and the lists in it. Comments, code and front matter hold none.
///
/// A line with gitmem's metadata is a fact however it is indented, and ends with its metadata but
/// for a list below it. Only a comment or a fence that is closed again hides it.
std::vector<passage> passages_of(std::string_view content);

}  // namespace gitmem::storage::inline codec
