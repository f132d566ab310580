#pragma once

#include "config/workspace.hpp"
#include "pipeline/redact/redactor.hpp"

namespace gitmem::providers {

/// For text that goes to a provider. Redacts also where the user has sessions stored as they are,
/// and takes out the values of `gitmem secret`, which need not look like secrets.
class outbound_redactor {
 public:
  static result<outbound_redactor> of(const workspace& where);

  std::string operator()(std::string_view text) const;

 private:
  explicit outbound_redactor(redact::redactor by_shape) : by_shape_{std::move(by_shape)} {}

  redact::redactor by_shape_;
  strings values_;  ///< The longest first, since one may hold another.
};

}  // namespace gitmem::providers
