#include "pipeline/providers/outbound.hpp"

#include <algorithm>

#include "pipeline/lifecycle/secrets.hpp"

namespace gitmem::providers {

result<outbound_redactor> outbound_redactor::of(const workspace& where) {
  auto settings = where.settings;
  settings.redact = true;
  GITMEM_TRY(auto by_shape, redact::redactor::create(settings));
  outbound_redactor made{std::move(by_shape)};
  for (const auto& value : lifecycle::telling_secret_values(where.home)) {
    add_once(made.values_, value);
    add_once(made.values_, one_line(value));  // As a fact would hold it.
  }
  std::ranges::sort(made.values_, std::greater{},
                    [](const std::string& value) { return value.size(); });
  return made;
}

std::string outbound_redactor::operator()(std::string_view text) const {
  std::string cleared{text};
  for (const auto& value : values_)
    cleared = replace_all(cleared, value, "[REDACTED:secret]");
  return by_shape_(cleared);
}

}  // namespace gitmem::providers
