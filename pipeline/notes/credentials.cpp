#include "pipeline/notes/credentials.hpp"

#include <map>

#include "messages/base/plain_text.hpp"

namespace gitmem::notes {
namespace {

std::map<std::string_view, std::size_t> markers_by_kind(std::string_view text) {
  constexpr std::string_view opening = "[REDACTED:";
  constexpr std::size_t longest_kind = 24;
  std::map<std::string_view, std::size_t> counts;
  for (auto at = text.find(opening); at != std::string_view::npos;
       at = text.find(opening, at + 1)) {
    const auto rest = text.substr(at + opening.size(), longest_kind);
    ++counts[rest.substr(0, rest.find(']'))];
  }
  return counts;
}

}  // namespace

result<credential_check> credential_check::create(const workspace& where) {
  credential_check check;
  GITMEM_TRY(check.redact_, redact::redactor::unconditional(where));
  return check;
}

std::string credential_check::operator()(std::string_view field, std::string_view text) {
  auto clean = redact_(without_colours(text));
  auto before = markers_by_kind(text);
  for (const auto& [kind, count] : markers_by_kind(clean))
    if (kind != "high-entropy" && count > before[kind])
      add_once(findings_, format("{} in {}", kind, field));
  return clean;
}

}  // namespace gitmem::notes
