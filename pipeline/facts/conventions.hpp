#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/base/error.hpp"
#include "messages/model/fact.hpp"

/// Reads a project's `CONVENTIONS.md`, and applies its topics and vocabulary.
namespace gitmem::facts {

struct topic_rule {
  std::string name;  ///< A child is `parent/child`.
  std::string description;
};

/// A project's `CONVENTIONS.md`.
struct conventions {
  std::vector<topic_rule> topics;
  strings phrasing;
  std::vector<std::pair<std::string, std::string>> vocabulary;  ///< A word and its replacement.
  strings project_rules;
};

conventions parse_conventions(std::string_view markdown);
result<conventions> read_conventions(const repo_ref& repo);

/// The file stem for a fact: the best-fitting topic of the taxonomy, or else one for its kind.
std::string choose_topic(const conventions& rules, std::string_view text,
                         std::optional<fact_kind> kind);
/// The text in the project's own vocabulary. Leaves code in backticks alone.
std::string apply_vocabulary(const conventions& rules, std::string_view text);

}  // namespace gitmem::facts
