#include "pipeline/facts/anchors.hpp"

#include <algorithm>

#include "storage/os/files.hpp"

namespace gitmem::facts {
namespace {

constexpr std::size_t largest_checked_file = std::size_t{8} << 20;
/// A hook waits for the search for a renamed file, so it is kept short.
constexpr std::size_t most_neighbours = 64;

/// The line, from 1, at which the snippet's lines stand. Indentation and spacing do not count, but
/// each line must be whole: `LIMIT = 25` is not found in `LIMIT = 250`.
std::optional<int> line_of(std::string_view snippet, std::string_view content) {
  const auto wanted = split(trim(snippet), "\r\n");
  const auto lines = lines_of(without_bom(content));
  const auto found = std::ranges::search(lines, wanted, [](auto line, auto sought) {
    return trim(line).starts_with(trim(sought).substr(0, 1)) && split(line) == split(sought);
  });
  return found.empty() ? std::nullopt
                       : std::optional{static_cast<int>(found.begin() - lines.begin()) + 1};
}

/// Whether a file of the same type in the same folder has the snippet now.
bool was_renamed(const fs::path& file, std::string_view snippet) {
  auto neighbours = storage::list_files(file.parent_path(), file.extension().string());
  keep_first(neighbours, most_neighbours);
  return std::ranges::any_of(neighbours, [&](const std::string& neighbour) {
    const auto content = storage::read_file(file.parent_path() / neighbour, largest_checked_file);
    return content && line_of(snippet, *content);
  });
}

bool lies_inside(const fs::path& path) {
  const auto text = path.lexically_normal().string();
  return !text.empty() && path.is_relative() && !text.starts_with("..") && !text.starts_with('~') &&
         !contains(path.string(), "://");
}

/// The words before the value, as in `const limit = 25` or `limit: 25`.
std::vector<std::string_view> name_set_by(std::string_view line) {
  const auto sign = line.find(contains(line, "=") ? '=' : ':');
  return split(line.substr(0, sign == std::string_view::npos ? 0 : sign));
}

}  // namespace

anchor_state check_anchor(const code_anchor& anchor, const fs::path& checkout) {
  if (!lies_inside(anchor.path) || !storage::is_folder(checkout))
    return anchor_state::unchecked;
  const auto file = checkout / anchor.path;
  const bool has_snippet = !trim(anchor.snippet).empty();
  if (!storage::stamp_of(file)) {
    if (storage::is_folder(file))
      return anchor_state::unchecked;
    return has_snippet && was_renamed(file, anchor.snippet) ? anchor_state::moved
                                                            : anchor_state::gone;
  }
  if (!has_snippet)
    return anchor_state::unchecked;
  const auto content = storage::read_file(file, largest_checked_file);
  if (!content)
    return anchor_state::unchecked;
  const auto line = line_of(anchor.snippet, *content);
  if (!line)
    return anchor_state::changed;
  return !anchor.line_range || anchor.line_range->first == *line ? anchor_state::fresh
                                                                 : anchor_state::moved;
}

anchor_state check_anchor(const code_anchor& anchor, const fs::path& checkout,
                          std::string (*hash_of)(const fs::path& file)) {
  using enum anchor_state;
  const auto state = check_anchor(anchor, checkout);
  if (state != unchecked || anchor.git_sha.empty() || !anchor.snippet.empty())
    return state;
  const auto hash = hash_of(checkout / anchor.path);
  return hash.empty() ? unchecked : hash.starts_with(anchor.git_sha) ? fresh : changed;
}

std::optional<present_code> code_in_place_of(const code_anchor& anchor, const fs::path& checkout) {
  constexpr int lines_around = 2;
  const auto wanted = split(trim(anchor.snippet), "\r\n");
  if (!lies_inside(anchor.path) || wanted.empty())
    return std::nullopt;
  const auto content = storage::read_file(checkout / anchor.path, largest_checked_file);
  if (!content)
    return std::nullopt;
  const auto lines = lines_of(without_bom(*content));
  const int count = static_cast<int>(lines.size());
  const int was = std::clamp(anchor.line_range ? anchor.line_range->first - 1 : 0, 0, count);
  const auto setting = name_set_by(wanted.front());
  std::optional<int> nearest;
  for (int n = 0; n < count && !setting.empty(); ++n)
    if (name_set_by(lines[static_cast<std::size_t>(n)]) == setting &&
        (!nearest || std::abs(n - was) < std::abs(*nearest - was)))
      nearest = n;
  const int first = nearest.value_or(std::max(was - lines_around, 0));
  const int end =
      std::min(first + static_cast<int>(wanted.size()) + (nearest ? 0 : 2 * lines_around), count);
  return present_code{first + 1,
                      valid_utf8(join(strings{lines.begin() + first, lines.begin() + end}, "\n")),
                      nearest.has_value()};
}

}  // namespace gitmem::facts
