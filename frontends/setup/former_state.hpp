#pragma once

#include <map>

#include "config/json.hpp"
#include "frontends/setup/external_file.hpp"

/// Remembers what a settings file held before `setup`, so that removing restores it.
namespace gitmem::setup {

/// What of a settings file cannot be told once gitmem's entries are in it, and is needed to give
/// its bytes back. It is no copy of the file, which may hold keys and goes on changing.
class former_state {
 public:
  /// Of a text that has none of our entries yet.
  static former_state of(const std::string& text, const rewrite& add, const rewrite& remove);
  static former_state decode(const json& stored);
  json encode() const;

  /// `remove`, which also puts back what our entries have covered.
  result<std::string> undo(const std::string& text, const rewrite& remove) const;

 private:
  /// The keys that led to an empty list, an empty object or null, with its text.
  std::map<strings, std::string> empty_sections_;
  /// The keys at the top that came with our entries and do not go with them, such as `version`.
  json added_ = json::object();
};

}  // namespace gitmem::setup
