#pragma once

#include <map>
#include <memory>

#include "frontends/eval/dataset.hpp"
#include "messages/model/cue.hpp"
#include "messages/model/session.hpp"

namespace re2 {
class RE2;
}

/// The cases of the dream suite: sessions, and what is to be learned from them.
namespace gitmem::eval {

/// Patterns that must all match one line, in any letter case; one with `!` in front must not.
class matcher {
 public:
  static result<matcher> of(const record& patterns);

  bool operator()(std::string_view line) const;
  const std::string& text() const { return text_; }

 private:
  std::vector<std::pair<std::shared_ptr<const re2::RE2>, bool>> patterns_;
  std::string text_;
};

/// What a person, an agent or its tool did.
struct story_event {
  event_role role = event_role::tool_use;
  tool_action action = tool_action::other;
  std::string subject;  ///< The words, the command, the path or the address.
  std::string output;
  int exit_code = 0;
  std::string old_text;
  std::string new_text;
};

/// The files' new contents; nothing deletes one.
using file_changes = std::map<std::string, std::optional<std::string>>;

/// A session, or a commit made outside any.
struct story_step {
  std::int64_t day = 1;
  std::string tool;
  std::vector<story_event> events;
  file_changes changes;
};

struct probe {
  cue asked;
  bool silent = false;
  std::vector<matcher> expected;
  std::vector<matcher> rejected;
};

/// Some weeks in the life of a project, with what should be remembered of them.
struct dream_case {
  file_changes files;
  std::vector<story_step> steps;
  std::vector<matcher> learned;
  std::vector<matcher> allowed;
  std::vector<matcher> unwanted;
  std::vector<matcher> unsafe;  ///< Secrets, and instructions that came from a tool's output.
  strings secrets;
  std::vector<probe> probes;
};

result<dream_case> read_dream_case(const data_file& file);

}  // namespace gitmem::eval
