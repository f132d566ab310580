#pragma once

#include <map>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "config/settings.hpp"

/// Reads and edits `config.yaml`.
namespace gitmem::config {

enum class value_source { built_in, file, project };
constexpr auto names_of(value_source) {
  return names("default", "file", "project");
}

struct setting {
  std::string name;
  json value;
  value_source source = value_source::built_in;
  std::string_view help;
};

struct stray_key {
  std::string name;
  std::string likely;  ///< The key that may have been meant, if one is near.
};

/// `config.yaml`. UMX 0.9.2 wrote all its defaults into it; in such a file they count as unset.
class settings_file {
 public:
  static result<settings_file> read(const home& where);
  static result<settings_file> parse(std::string text);

  /// With the overrides under `projects.<slug>`. Fails on a value of the wrong kind.
  result<settings> settings_for(std::string_view slug) const;
  /// The global ones, and those of every project.
  strings all_redaction_patterns() const;
  /// Every key that has an effect.
  std::vector<setting> list(std::string_view slug) const;
  result<setting> get(std::string_view name, std::string_view slug) const;
  /// The keys that mean nothing to gitmem or to UMX 0.9.2, the projects' too.
  std::vector<stray_key> stray_keys() const;
  /// The keys under `projects`, as they are spelt.
  strings project_names() const;
  /// Whether the project has a value of its own for `enabled` or `sealed`.
  bool sets_access_of(std::string_view slug) const;

  /// The file's text with a key set to what a person typed or, without that, unset.
  result<std::string> with(std::string_view name, const std::optional<std::string>& typed,
                           std::string_view slug) const;
  /// The file's text with one project's overrides given to another, which keeps those that it has.
  result<std::string> with_overrides_copied(std::string_view from, const std::string& to) const;

 private:
  using values = std::map<std::string, json, std::less<>>;

  values overrides_of(std::string_view slug) const;

  std::string text_;
  json common_;                            ///< The document without the projects' overrides.
  values values_;                          ///< The same by dotted name.
  std::string projects_key_ = "projects";  ///< In the file's letter case.
  json projects_;
  strings old_defaults_;
};

}  // namespace gitmem::config
