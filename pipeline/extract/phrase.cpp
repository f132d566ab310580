#include "pipeline/extract/phrase.hpp"

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/format.hpp"
#include "messages/names.hpp"
#include "messages/text.hpp"

namespace gitmem::extract {
namespace {

/// The long lists fall back to a far slower matcher within RE2's default of 8 MB.
constexpr std::int64_t memory_for_a_list = std::int64_t{32} << 20;

enum class extent { part, whole };

struct lazy_matcher {
  std::once_flag once;
  std::unique_ptr<RE2> matcher;
};

struct phrase_list {
  strings patterns;
  mutable std::array<lazy_matcher, 2> matchers;  ///< By extent.
};
using lexicon = std::map<std::string_view, phrase_list>;

bool is_heading(std::string_view line) {
  return line.starts_with('[') && line.ends_with(']') &&
         trim(line, "abcdefghijklmnopqrstuvwxyz-[]").empty();
}

lexicon read_lexicon() {
  lexicon lists;
  for (const auto file : names("grammar", "people", "agents", "commands", "crossing")) {
    phrase_list* current = nullptr;
    for (const auto line : config::embedded_lines(format("dream/{}.txt", file)))
      if (is_heading(line))
        current = &lists[trim(line, "[]")];
      else if (current != nullptr)
        current->patterns.push_back(replace_all(line, "'", "'?"));
  }
  return lists;
}

const lexicon& all_lists() {
  static const auto lists = read_lexicon();
  return lists;
}

const phrase_list& list_named(std::string_view name) {
  const auto found = all_lists().find(name);
  if (found == all_lists().end())
    throw std::logic_error{format("there is no phrase list [{}]", name)};
  return found->second;
}

std::string expression_of(const phrase_list& list) {
  auto expression = join(list.patterns, "|");
  for (const auto& [name, included] : all_lists())
    if (const auto reference = format("{{{}}}", name); contains(expression, reference))
      expression =
          replace_all(expression, reference, format("(?:{})", join(included.patterns, "|")));
  return expression;
}

const RE2& compiled(std::string_view name, extent how) {
  const auto& list = list_named(name);
  auto& [once, matcher] = list.matchers.at(static_cast<std::size_t>(how));
  std::call_once(once, [&] {
    RE2::Options options{RE2::Quiet};
    options.set_case_sensitive(false);
    options.set_max_mem(memory_for_a_list);
    // A phrase may start and end anywhere but inside a word.
    const auto expression = expression_of(list);
    matcher = std::make_unique<RE2>(
        how == extent::whole ? expression : format(R"((?:\b|^|\W)({})(?:\b|$|\W))", expression),
        options);
  });
  if (!matcher->ok())
    throw std::logic_error{format("phrase list [{}]: {}", name, matcher->error())};
  return *matcher;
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

std::vector<phrase> all_phrases() {
  std::vector<phrase> phrases;
  for (const auto& [name, list] : all_lists())
    phrases.emplace_back(name);
  return phrases;
}

}  // namespace gitmem::extract
