#pragma once

#include <string>

#include "messages/base/text.hpp"
#include "messages/base/time.hpp"
#include "messages/model/repo.hpp"

/// A note: a text that is longer than a fact, and has a file of its own.
namespace gitmem::inline model {

enum class note_kind {
  native_memory,  ///< What an agent wrote down for itself.
  instructions,   ///< From a file such as AGENTS.md.
  document,       ///< From the project's README, CONTRIBUTING and the like.
  learning,       ///< What one piece of work did and taught.
  pull_request,
  oss_candidate,  ///< The verdict on an issue of an open-source project.
  memo,           ///< Any other note, such as one from another memory tool.
};
constexpr auto names_of(note_kind) {
  return names("native-memory", "instructions", "document", "learning", "github-pr",
               "oss-candidate", "memo");
}

/// Whether notes of this kind quote a file, and follow it when it changes.
constexpr bool quotes_a_file(note_kind kind) {
  return kind == note_kind::native_memory || kind == note_kind::instructions ||
         kind == note_kind::document;
}

/// Only shared notes are committed, and only those and local ones are searched and said. Drafts and
/// secret notes, which hold credentials, are in no index.
enum class note_shelf { shared, local, quarantine, drafts, secret };
constexpr auto names_of(note_shelf) {
  return names("shared", "private", "quarantine", "drafts", "secret");
}

constexpr bool is_for_people_only(note_shelf shelf) {
  return shelf == note_shelf::secret || shelf == note_shelf::quarantine;
}

/// What does not fit one line: a Markdown file with front matter.
struct note {
  std::string id;
  note_kind kind = note_kind::document;
  note_shelf shelf = note_shelf::shared;
  /// Names the same note from one import to the next, and decides its file.
  std::string key;
  std::string title;
  std::string body;
  /// The file that it quotes: relative to the checkout, or starting with `~/`. Of a note that
  /// quotes none, the tool that it came through.
  std::string source;
  /// The agents that load the source by themselves, and so need not be told.
  strings loaded_by;
  strings tags;
  strings aliases;  ///< Other names by which it is found.
  strings links;
  /// Where its subject stands, such as `blocked` or `merged`. Other tools bring words of their own.
  std::string status;
  timestamp created;
  timestamp updated;
  foreign_keys foreign;

  bool operator==(const note&) const = default;
};

}  // namespace gitmem::inline model
