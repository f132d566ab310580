#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "config/workspace.hpp"
#include "messages/base/error.hpp"

namespace gitmem {
class json;
}

/// Finds and replaces secrets in any text that enters or leaves.
namespace gitmem::redact {

/// Replaces secrets with `[REDACTED:<kind>]`, and leaves what it has redacted as it is. Cheap to
/// copy, and safe to share between threads. A default one replaces nothing.
class redactor {
 public:
  /// Fails if one of the user's own patterns cannot be used. The `known` values and what stands in
  /// `<private>` tags go even where the settings turn redaction off.
  static result<redactor> create(const config::settings& settings, strings known = {});
  /// By the workspace's settings, and knowing the values of `gitmem secret`.
  static result<redactor> of(const workspace& where);
  /// The same, even where the user has turned redaction off.
  static result<redactor> unconditional(const workspace& where);
  /// The built-in rules and the values of `gitmem secret`, whatever the settings say.
  static redactor built_in(const config::home& home);
  /// The same with the patterns of every project, for a log that they all share.
  static redactor for_logs(const config::home& home);
  /// For what is said. It spares the ids of facts, which readers pass back.
  static redactor for_output(const workspace& where);

  /// Without the built-in rules, which go by looks and would take a hash for a secret.
  redactor named_by_user() const;

  std::string operator()(std::string_view text) const;
  /// For a hook's block, one item a line. The built-in rules skip the lines that show no sign of a
  /// secret, which nearly all have been through them before.
  std::string skimming(std::string_view lines) const;
  /// Goes over each text in the value.
  json within(const json& value) const;

  /// Whether a regular expression spells out a secret. It could not be redacted and still match.
  bool finds_in_pattern(std::string_view pattern) const;

 private:
  struct rules;

  std::shared_ptr<const rules> rules_;
  bool goes_by_looks_ = true;
  bool spares_ids_ = false;
};

}  // namespace gitmem::redact
