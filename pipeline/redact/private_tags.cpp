#include "pipeline/redact/private_tags.hpp"

#include <utility>

#include "messages/base/text.hpp"

namespace gitmem::redact {
namespace {

constexpr std::string_view opening = "<private>";
constexpr std::string_view closing = "</private>";

bool starts_with_tag(std::string_view text, std::string_view tag) {
  return text.size() >= tag.size() && text[tag.size() - 1] == '>' &&
         lower(text.substr(0, tag.size())) == tag;
}

}  // namespace

std::string without_private_parts(std::string text, unclosed_tag unclosed) {
  const std::string_view whole = text;
  std::string kept;
  std::size_t done = 0;
  std::size_t start = 0;
  std::size_t end = 0;
  int depth = 0;
  const auto hide = [&] {
    kept.append(whole.substr(done, start - done)).append(private_marker);
    done = end;
  };
  for (auto at = whole.find('<'); at != std::string_view::npos; at = whole.find('<', at + 1)) {
    if (starts_with_tag(whole.substr(at), opening)) {
      start = depth++ == 0 ? at : start;
    } else if (depth > 0 && starts_with_tag(whole.substr(at), closing)) {
      end = at + closing.size();
      if (--depth == 0)
        hide();
    }
  }
  // In backticks, the tag is spoken of.
  if (depth > 0 && unclosed == unclosed_tag::hides_the_rest &&
      !whole.substr(0, start).ends_with('`'))
    end = whole.size();
  if (depth > 0 && end > start)
    hide();
  return kept.empty() ? std::move(text) : kept.append(whole.substr(done));
}

}  // namespace gitmem::redact
