#include "storage/os/text_files.hpp"

#include "storage/os/files.hpp"

namespace gitmem::storage::inline os {
namespace {

constexpr std::string_view markdown_ending = ".md";

std::string with_ending(std::string_view path, std::string_view ending) {
  return std::string{path.substr(0, path.size() - ending.size())}.append(ending);
}

}  // namespace

bool is_markdown(std::string_view path) {
  return lower(tail_bytes(path, markdown_ending.size())) == markdown_ending;
}

std::string with_usual_ending(std::string_view markdown_path) {
  return with_ending(markdown_path, markdown_ending);
}

std::string as_saved(const fs::path& root, const std::string& markdown_path) {
  if (!stamp_of(root / markdown_path))
    for (const auto* ending : {".MD", ".Md", ".mD"})
      if (auto other = with_ending(markdown_path, ending); stamp_of(root / other))
        return other;
  return markdown_path;
}

std::string_view line_end_of(std::string_view text) {
  if (contains(text, "\r\n"))
    return "\r\n";
  return contains(text, "\r") && !contains(text, "\n") ? "\r" : "\n";
}

std::string with_line_feeds(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string with_plain_spaces(std::string_view text) {
  return replace_all(text, "\u00A0", " ");
}

}  // namespace gitmem::storage::inline os
