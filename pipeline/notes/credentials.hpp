#pragma once

#include "config/workspace.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::notes {

/// Finds the kinds of credential in a note's fields, and never keeps a value.
class credential_check {
 public:
  /// It looks even where `sessions.redaction` is off.
  static result<credential_check> create(const workspace& where);

  /// Returns the text redacted and without colour codes. What only looks random is redacted and is
  /// no finding.
  std::string operator()(std::string_view field, std::string_view text);

  bool found_any() const { return !findings_.empty(); }
  /// Such as "github-token in decisions".
  std::string findings() const { return join(findings_, ", "); }

 private:
  redact::redactor redact_;
  strings findings_;
};

}  // namespace gitmem::notes
