#pragma once

#include "pipeline/recall/remark.hpp"

/// Procedures and skills: files that people write, which say when they apply.
namespace gitmem::recall {

/// Any one is enough. Patterns that are no valid regular expression never match.
struct playbook_triggers {
  strings commands;  ///< Searched in the tool's name and its command.
  strings patterns;  ///< Searched in the prompt.
  strings globs;     ///< In which `*` also crosses `/`.

  /// The first that the cue meets. `paths` are relative to the checkout.
  std::optional<std::string> first_met(const cue& asked, const strings& paths) const;
};

struct playbook {
  std::string id;
  std::string title;
  std::string path;  ///< Relative to its repo.
  repo_kind repo = repo_kind::project;
  playbook_triggers triggers;
};

struct procedure : playbook {
  strings steps;
};

enum class skill_status { active, competing, draft, retired };
constexpr auto names_of(skill_status) {
  return names("active", "competing", "draft", "retired");
}

struct skill : playbook {
  std::string name;
  std::string version;
  skill_status status = skill_status::active;
  std::vector<std::pair<std::string, std::string>> directives;  ///< Such as `load` and its file.

  bool can_activate() const {
    return status == skill_status::active || status == skill_status::competing;
  }
  bool is_called_in(std::string_view prompt) const;
};

/// What a skill's directives bring.
struct skill_contents {
  std::vector<remark> facts;
  strings hints;
  strings missing_paths;
  strings blocked_paths;
  strings unsupported;
};

std::vector<procedure> read_procedures(const repo_ref& repo);
std::vector<skill> read_skills(const repo_ref& repo);
/// The project's skills, then the user's. Of several with one name, the first that can activate
/// counts, and within a repo the highest version.
std::vector<skill> skills_in(text::indexes stores);
skill_contents resolve(const skill& routing, text::indexes stores, const workspace& where);

}  // namespace gitmem::recall
