#include "pipeline/text/phrase.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <stdexcept>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/base/format.hpp"
#include "messages/base/names.hpp"

namespace gitmem::text {
namespace {

enum class extent { part, whole };

struct lazy_matcher {
  std::once_flag once;
  std::unique_ptr<RE2> matcher;
};

bool is_heading(std::string_view line) {
  return line.starts_with('[') && line.ends_with(']') &&
         trim(line, "abcdefghijklmnopqrstuvwxyz-[]").empty();
}

std::string expression_of(const strings& patterns) {
  auto expression = join(patterns, "|");
  for (const auto& [name, included] : all_phrase_lists())
    if (const auto reference = format("{{{}}}", name); contains(expression, reference))
      expression = replace_all(expression, reference, format("(?:{})", expression_of(included)));
  return expression;
}

const RE2& compiled(std::string_view name, extent how) {
  static auto matchers = [] {
    std::map<std::string_view, std::array<lazy_matcher, 2>> by_extent;
    for (const auto& [list, patterns] : all_phrase_lists())
      by_extent[list];
    return by_extent;
  }();
  const auto found = matchers.find(name);
  if (found == matchers.end())
    throw std::logic_error{format("there is no phrase list [{}]", name)};
  auto& lazy = found->second.at(static_cast<std::size_t>(how));
  std::call_once(lazy.once, [&] {
    RE2::Options options{RE2::Quiet};
    options.set_case_sensitive(false);
    // A phrase may start and end anywhere but inside a word.
    const auto expression = expression_of(all_phrase_lists().at(name));
    lazy.matcher = std::make_unique<RE2>(
        how == extent::whole ? expression : format(R"((?:\b|^|\W)({})(?:\b|$|\W))", expression),
        options);
  });
  if (!lazy.matcher->ok())
    throw std::logic_error{format("phrase list [{}]: {}", name, lazy.matcher->error())};
  return *lazy.matcher;
}

}  // namespace

bool phrase::in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, compiled(name_, extent::part));
}

bool phrase::is(std::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, compiled(name_, extent::whole));
}

std::optional<span> phrase::find(std::string_view text, std::size_t from) const {
  const re2::StringPiece whole{text.data(), text.size()};
  std::array<re2::StringPiece, 2> groups;
  if (from > text.size() ||
      !compiled(name_, extent::part)
           .Match(whole, from, whole.size(), RE2::UNANCHORED, groups.data(), groups.size()))
    return std::nullopt;
  const auto begin = static_cast<std::size_t>(groups[1].data() - whole.data());
  return span{begin, begin + groups[1].size()};
}

void read_phrase_lists(const std::vector<std::string_view>& lines, phrase_lists& lists) {
  strings* current = nullptr;
  for (const auto line : lines)
    if (is_heading(line)) {
      const auto [list, is_new] = lists.try_emplace(trim(line, "[]"));
      if (!is_new)
        throw std::logic_error{format("the phrase list {} is defined twice", line)};
      current = &list->second;
    } else if (current != nullptr) {
      current->push_back(replace_all(line, "'", "'?"));
    }
}

const phrase_lists& all_phrase_lists() {
  static const auto all = [] {
    phrase_lists lists;
    for (const auto file : names("grammar", "people", "agents", "commands", "crossing"))
      read_phrase_lists(config::embedded_lines(format("dream/{}.txt", file)), lists);
    return lists;
  }();
  return all;
}

}  // namespace gitmem::text
