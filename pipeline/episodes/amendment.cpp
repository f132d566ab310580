#include <algorithm>

#include "pipeline/episodes/story.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/values.hpp"

namespace gitmem::episodes {
namespace {

constexpr text::phrase amends{"amends"};

constexpr std::size_t longest_amendment = 160;
constexpr std::size_t most_words_of_an_amendment = 3;
constexpr std::string_view marks_around_a_value = "`\"'()[],;:!?.";

std::string_view as_typed(const text::concrete_value& value, std::string_view text) {
  return trim(text.substr(value.begin, value.end - value.begin), marks_around_a_value);
}

/// Nothing unless exactly one of the statement's values can be the one that was wrong.
std::optional<text::message_part> with_value(text::message_part said,
                                             const text::concrete_value& right,
                                             std::string_view typed) {
  auto text = said.words.text();
  auto values = text::values_in(text);
  std::erase_if(values,
                [&](const text::concrete_value& value) { return value.shape != right.shape; });
  if (values.size() != 1)
    return std::nullopt;
  const auto wrong = as_typed(values.front(), text);
  text.replace(static_cast<std::size_t>(wrong.data() - text.data()), wrong.size(), typed);
  said.typed = said.words = text::passage{std::move(text)};
  return said;
}

}  // namespace

void apply_amendment(turn& earlier, turn& later) {
  const auto message = trim(later.prompt);
  const auto lead = message.size() <= longest_amendment ? amends.find(message) : std::nullopt;
  if (!lead || earlier.said.empty())
    return;
  const auto rest = message.substr(lead->end);
  const auto meant =
      rest.substr(0, text::aside_start.find(rest).value_or(text::span{rest.size()}).begin);
  const auto words = split(meant).size();
  if (const auto values = text::values_in(meant);
      values.size() == 1 && words <= most_words_of_an_amendment)
    for (auto said = earlier.said.rbegin(); said != earlier.said.rend(); ++said)
      if (auto mended = with_value(*said, values.front(), as_typed(values.front(), meant))) {
        earlier.said.erase(std::next(said).base());
        later.said = {std::move(*mended)};
        return;
      }
  // There is no telling which word it replaces, and a wrong fact costs more than a missing one.
  if (words == 1)
    earlier.said.pop_back();
}

}  // namespace gitmem::episodes
