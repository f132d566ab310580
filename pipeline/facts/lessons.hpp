#pragma once

#include "messages/requests/edit.hpp"
#include "storage/index/memory.hpp"

/// Decisions and anti-patterns. They are ordinary facts: the reason or the rule is part of the
/// text, and the rest is tags.
namespace gitmem::facts {

enum class level { low, medium, high, critical };
constexpr auto names_of(level) {
  return names("low", "medium", "high", "critical");
}

inline constexpr std::string_view anti_pattern_topic = "anti-patterns";
/// Stands between the mistake and what to do instead.
inline constexpr std::string_view rule_mark = " — Rule: ";
/// On the anti-patterns that come from reverts.
inline constexpr std::string_view undone_tag = "tried-and-undone";

struct decision_record {
  std::string text;
  std::string context;
  std::string category = "general";
  level importance = level::medium;
};

struct anti_pattern {
  std::string text;
  std::string rule;
  level severity = level::medium;
};

/// Its text, topic, kind and tags are all that a fact needs to be read back as the record.
remember_request request_for(const decision_record& record);
remember_request request_for(const anti_pattern& record);

decision_record decision_in(const fact& item);
anti_pattern anti_pattern_in(const fact& item);
bool is_anti_pattern(const fact& item);

/// Gives an anti-pattern the triggers of the commands that it warns of, and leaves any other fact
/// alone. Goes before `annotate`.
void arm(fact& item);

/// The weightiest first, and then the newest. Those that a dream learned are among them.
result<std::vector<fact>> decisions(const storage::memory& memory, bool shared_only = false);
result<std::vector<fact>> anti_patterns(const storage::memory& memory, bool shared_only = false);

/// The tag by which a fact names a commit.
std::string commit_tag(std::string_view hash);
/// The hashes, whole or not, in its tags and its text.
strings commits_named_by(const fact& item);

}  // namespace gitmem::facts
