#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "config/workspace.hpp"
#include "messages/error.hpp"

namespace gitmem::redact {

/// Replaces secrets with `[REDACTED:<kind>]`. Cheap to copy, and safe to share between threads.
class redactor {
 public:
  /// Fails if one of the user's own patterns cannot be used. The `known` values go even where the
  /// settings turn redaction off.
  static result<redactor> create(const config::settings& settings, strings known = {});
  /// By the workspace's settings, and knowing the values of `gitmem secret`.
  static result<redactor> of(const workspace& where);
  /// The same, even where the user has turned redaction off.
  static result<redactor> unconditional(const workspace& where);
  /// The built-in rules and the values of `gitmem secret`, whatever the settings say.
  static redactor built_in(const config::home& home);

  std::string operator()(std::string_view text) const;

 private:
  struct rules;

  std::shared_ptr<const rules> rules_;
};

}  // namespace gitmem::redact
