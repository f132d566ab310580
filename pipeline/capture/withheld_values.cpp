#include "pipeline/capture/withheld_values.hpp"

#include "messages/base/id.hpp"

namespace gitmem::capture {
namespace {

constexpr std::size_t shortest_secret = 6;
constexpr std::size_t longest_secret = 200;
constexpr std::size_t most_values_withheld = 256;

std::vector<std::string_view> possible_secrets_in(std::string_view text) {
  auto words = split(text, " \t\r\n\"'`=:@,;()\\");
  for (auto& word : words)
    word = word.substr(0, word.find_last_not_of('.') + 1);
  std::erase_if(words, [](std::string_view word) {
    return word.size() < shortest_secret || word.size() > longest_secret ||
           word.find_first_of("0123456789") == std::string_view::npos ||
           trim(word, "0123456789.-").empty();
  });
  return words;
}

std::string digest_of_value(std::string_view word) {
  constexpr std::size_t digits = 12;
  return sha256_hex(word).substr(0, digits);
}

}  // namespace

void note_withheld(std::string_view before, std::string_view after, withheld_values& values) {
  if (before == after)
    return;
  const auto words = possible_secrets_in(after);
  const std::set<std::string_view> kept{words.begin(), words.end()};
  for (const auto word : possible_secrets_in(before))
    if (!kept.contains(word) && values.size() < most_values_withheld)
      values.insert(digest_of_value(word));
}

void withhold_again(event& item, const withheld_values& values) {
  if (values.empty())
    return;
  for (auto* text : {&item.content, &item.command}) {
    std::string kept;
    const char* done = text->data();
    for (const auto word : possible_secrets_in(*text))
      if (values.contains(digest_of_value(word)))
        kept.append(std::exchange(done, word.end()), word.begin()).append("[REDACTED:secret]");
    if (!kept.empty())
      *text = kept.append(done, std::as_const(*text).data() + text->size());
  }
}

}  // namespace gitmem::capture
