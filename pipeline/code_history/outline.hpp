#pragma once

#include <optional>

#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// The declarations of a source file, and the sections of a document.
namespace gitmem::code_history {

/// What a file shows of itself without being compiled. The rules of each language are in
/// `config/data/history/languages.txt`.
struct outline {
  std::string purpose;  ///< From its leading comment or its title; empty if it has neither.
  strings entry_points;
  strings exports;
  strings imports;
  strings names;     ///< All that it defines, the exports first; of a document, its headings.
  std::string text;  ///< Its comments or its prose.
};

bool has_known_language(const fs::path& path);
outline outline_of(const fs::path& path, std::string_view content);

struct document_section {
  std::string_view heading;  ///< Empty for what stands before the first.
  std::string_view text;
};
std::vector<document_section> sections_of(std::string_view document);

/// The start of a file of the checkout. Nothing for a link, and for what is missing or no text.
std::optional<std::string> read_source(const fs::path& file);

}  // namespace gitmem::code_history
