#pragma once

#include <vector>

#include "config/workspace.hpp"
#include "messages/model/note.hpp"
#include "messages/requests/capture.hpp"

/// Finds the instruction files and agents' memories that can be imported.
namespace gitmem::capture {

/// Whose a file is, which decides where its notes go and how far they are trusted.
enum class source_owner { checkout, private_checkout, project, user };
constexpr auto names_of(source_owner) {
  return names("checkout", "private", "project", "user");
}

struct import_source {
  fs::path file;
  std::string label;  ///< As a note names its source.
  strings adapters;
  note_kind kind = note_kind::document;
  strings loaded_by;
  source_owner owner = source_owner::checkout;
  std::string included_by;  ///< The label of the listed file through which it was found, if any.
  std::string paths;        ///< The files to which the file that includes it is limited.

  bool is_in_checkout() const {
    return owner == source_owner::checkout || owner == source_owner::private_checkout;
  }
};

/// The files of `import_sources.txt` that exist, in its order, and then those that they include.
std::vector<import_source> find_import_sources(const workspace& where);

std::string label_of(const import_source& source, const workspace& where);
/// The file that a note's source names.
fs::path file_of_label(std::string_view label, const workspace& where);

}  // namespace gitmem::capture
