#include "pipeline/facts/conventions.hpp"

#include <algorithm>
#include <cctype>

#include "pipeline/text/markdown.hpp"
#include "pipeline/text/words.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::facts {
namespace {

enum class section { other, topics, phrasing, vocabulary, project_rules };

section section_of(std::string_view heading) {
  const auto title = lower(heading);
  if (contains(title, "taxonomy"))
    return section::topics;
  if (contains(title, "phrasing"))
    return section::phrasing;
  if (contains(title, "vocabulary"))
    return section::vocabulary;
  return contains(title, "specific") ? section::project_rules : section::other;
}

std::pair<std::string, std::string> halves(std::string_view text, char separator) {
  constexpr std::string_view decoration = " \t`*\"";
  const auto at = std::min(text.find(separator), text.size());
  return {std::string{trim(text.substr(0, at), decoration)},
          std::string{trim(text.substr(std::min(at + 1, text.size())), decoration)}};
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || static_cast<unsigned char>(c) >= 0x80;
}

/// In lower case first, so that `GitHub` is no match for a topic `git`.
strings telling_terms(std::string_view words) {
  strings terms;
  const auto lowered = lower(words);
  for (const auto word : split(lowered))
    if (!text::is_stop_word(text::bare(word)))
      for (const auto& term : text::all_terms_in(word))
        if (term.size() > 1)
          add_once(terms, term);
  return terms;
}

std::string_view topic_of(fact_kind kind) {
  constexpr auto topics =
      names("rules", "fixes", "commands", "decisions", "environment", "findings", "tasks", "code");
  static_assert(topics.size() == all_of<fact_kind>().size());
  return topics[static_cast<std::size_t>(kind)];
}

/// Whether the word stands alone at this place, and not inside a name or a path.
bool stands_alone(std::string_view text, std::size_t start, std::size_t end) {
  const auto joins = [&](std::size_t at) {
    return at < text.size() && (is_word_character(text[at]) || contains("_-/", text.substr(at, 1)));
  };
  const bool dotted = (start > 0 && text[start - 1] == '.') ||
                      (end < text.size() && text[end] == '.' && joins(end + 1));
  return !dotted && !(start > 0 && joins(start - 1)) && !joins(end);
}

}  // namespace

conventions parse_conventions(std::string_view markdown) {
  conventions rules;
  auto current = section::other;
  std::vector<std::pair<std::size_t, std::string>> parents;  // indentation and full name
  const auto plain = storage::with_plain_spaces(without_bom(markdown));
  for (const auto line : lines_of(plain)) {
    if (trim(line).starts_with('#'))
      current = section_of(line);
    const auto text = text::list_item(trim(line));
    if (!text || text->empty())
      continue;
    if (current == section::topics) {
      const auto indent = line.find_first_not_of(" \t");
      std::erase_if(parents, [&](const auto& parent) { return parent.first >= indent; });
      auto [name, description] = halves(*text, ':');
      parents.emplace_back(indent, parents.empty() ? name : parents.back().second + "/" + name);
      rules.topics.push_back({parents.back().second, std::move(description)});
    } else if (current == section::vocabulary) {
      if (auto entry = halves(*text, '='); !entry.first.empty() && !entry.second.empty())
        rules.vocabulary.push_back(std::move(entry));
    } else if (current != section::other) {
      (current == section::phrasing ? rules.phrasing : rules.project_rules).emplace_back(*text);
    }
  }
  return rules;
}

result<conventions> read_conventions(const repo_ref& repo) {
  GITMEM_TRY(const auto markdown, storage::read_file_or_empty(
                                      repo.root / storage::as_saved(repo.root, "CONVENTIONS.md")));
  return parse_conventions(markdown);
}

std::string choose_topic(const conventions& rules, std::string_view text,
                         std::optional<fact_kind> kind) {
  const auto terms = telling_terms(text);
  const auto shared_with = [&](std::string_view words) {
    return text::count_shared(telling_terms(words), terms);
  };
  std::string_view best = kind ? topic_of(*kind) : "general";
  std::size_t best_score = 0;
  for (const auto& topic : rules.topics) {
    const auto score = (2 * shared_with(topic.name)) + shared_with(topic.description);
    if (topic.name != "general" && score > best_score) {
      best = topic.name;
      best_score = score;
    }
  }
  return topic_name(best);
}

std::string apply_vocabulary(const conventions& rules, std::string_view text) {
  const auto lowered = lower(text);
  std::string applied;
  bool in_code = false;
  for (std::size_t at = 0; at < text.size();) {
    const auto is_here = [&](std::string_view word) {
      return lowered.compare(at, word.size(), lower(word)) == 0 &&
             stands_alone(text, at, at + word.size());
    };
    const auto entry = std::ranges::find_if(rules.vocabulary, [&](const auto& pair) {
      return !in_code && is_here(pair.first) && !is_here(pair.second);
    });
    if (entry != rules.vocabulary.end()) {
      applied += entry->second;
      at += entry->first.size();
    } else {
      in_code ^= text[at] == '`';
      applied += text[at++];
    }
  }
  return applied;
}

}  // namespace gitmem::facts
