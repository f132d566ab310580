#pragma once

#include "pipeline/sync/outgoing_redaction.hpp"

/// Finds the texts that must stay on this machine.
namespace gitmem::sync {

/// The repo's private, secret, quarantined and forgotten facts and, for a project, the user's own;
/// but none that a shared fact of the repo says too.
result<private_texts> find_private_texts(const workspace& where, repo_kind kind);

/// A summary without the lines that quote what no shared fact says any more. Only a dream makes
/// summaries anew, and those of gitmem 0.9.2 quoted private facts.
class summary_editor {
 public:
  explicit summary_editor(repo_ref repo) : repo_{std::move(repo)} {}

  /// The lines of `known` stay.
  std::string without_strays(std::string_view path, std::string_view summary,
                             std::string_view known);

 private:
  repo_ref repo_;
  std::optional<std::string> shared_;  ///< Read when first needed.
};

}  // namespace gitmem::sync
