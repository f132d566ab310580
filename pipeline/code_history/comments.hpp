#pragma once

#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

/// Separates a source file's comments from its code.
namespace gitmem::code_history {

/// How a language writes comments and strings.
enum class syntax { c, outermost, go, script, python, hash, dashes, prose };
constexpr auto names_of(syntax) {
  return names("c", "outermost", "go", "script", "python", "hash", "dashes", "prose");
}

struct comment {
  std::string text;        ///< Without its markers. Neighbouring line comments are one.
  std::size_t offset = 0;  ///< How much of the code stands before it.
};

struct separated {
  std::string code;  ///< Without comments, and without the strings that span lines.
  std::vector<comment> comments;
};

separated separate_comments(std::string_view source, syntax style);

/// C or C++ without what other files cannot see: bodies, unnamed namespaces and statics.
std::string outermost_level(std::string_view code);

}  // namespace gitmem::code_history
