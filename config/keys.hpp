#pragma once

#include <span>
#include <variant>

#include "config/json.hpp"
#include "config/settings.hpp"

/// The keys of `config.yaml`, each with its field and its help.
namespace gitmem::config {

/// One key of `config.yaml`, and the field that it sets.
struct key {
  /// A key whose words are not its field's type.
  struct conversion {
    json (*get)(const settings& from);
    result<void> (*set)(const json& value, settings& into);
  };
  using field = std::variant<bool settings::*, int settings::*, double settings::*,
                             std::string settings::*, strings settings::*, conversion>;

  std::string_view name;
  field target;
  std::string_view help;

  json get(const settings& from) const;
  /// The message of a failure continues "NAME must be …".
  result<void> set(const json& value, settings& into) const;
};

/// The keys that have an effect.
std::span<const key> all_keys();
const key* find_key(std::string_view name);

/// Today's name of a key that has had another.
std::string current_name(std::string_view name);

}  // namespace gitmem::config
