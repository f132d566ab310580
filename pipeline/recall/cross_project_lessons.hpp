#pragma once

#include "storage/index/cross_project.hpp"

namespace gitmem::recall {

/// What the crossing index takes from a project: its decisions, patterns, findings and fixes, as
/// far as they name none of its ports, hosts, paths and commands. Each is a bare copy of a fact, or
/// of a line of a note.
storage::cross_project_rules lesson_rules();

/// Whether the fact's standing lets it leave its project, whatever it says.
inline bool may_travel(const fact& item) {
  return is_active(item) && item.place.scope == fact_scope::project &&
         item.place.shelf != fact_shelf::episodic && item.strength >= strength::inferred &&
         !item.anchor && !item.task && item.conflicts_with.empty() &&
         item.applies_to.branch == "*" && !contains(item.tags, tag::untrusted) &&
         !contains(item.tags, tag::work_in_progress);
}

/// Where a copy comes from.
struct source {
  std::string project;
  std::string note_file;  ///< Empty for a fact.

  static source of(const fact& copy) {
    return {copy.from.session, copy.anchor ? copy.anchor->path : ""};
  }
  void mark(fact& copy) const {
    copy.from.session = project;
    if (!note_file.empty())
      copy.anchor = code_anchor{.path = note_file};
  }
};

}  // namespace gitmem::recall
