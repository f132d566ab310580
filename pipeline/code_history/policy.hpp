#pragma once

#include <memory>

#include "config/json.hpp"
#include "config/settings.hpp"
#include "messages/model/commit.hpp"
#include "pipeline/code_history/paths.hpp"
#include "pipeline/redact/redactor.hpp"

/// The settings that say how a project's history is read.
namespace gitmem::code_history {

inline constexpr std::string_view team_file = ".gitmem.yaml";

/// The user's settings, together with what the team has committed in `.gitmem.yaml`.
class policy {
 public:
  static result<policy> read(const workspace& where);

  const config::git_settings& git() const { return git_; }
  const strings& synonyms() const { return synonyms_; }
  /// What `.gitmem.yaml` holds that a team may not set.
  const strings& warnings() const { return warnings_; }
  /// What is wrong in `.gitmem.yaml`, and so left out: a teammate's slip must stop nobody's work.
  const strings& faults() const { return faults_; }
  const redact::redactor& redacted() const { return redacted_; }
  /// Changes with every setting that decides what is stored of a commit or a file.
  const std::string& fingerprint() const { return fingerprint_; }

  /// Why the commit is noise; empty if it is not.
  std::string noise_in(const project_commit& commit) const;
  /// What kind of noise the file is; empty if it is none.
  std::string noise_in(const std::string& path) const;
  /// Whether the file is one that people write, without credentials, in a folder that the settings
  /// take in.
  bool covers(const std::string& path) const;

 private:
  struct keywords;

  void add_team_file(const fs::path& file);
  /// Changes nothing if it fails.
  result<void> add_team_value(const std::string& key, const json& value);

  config::git_settings git_;
  strings synonyms_;
  strings warnings_;
  strings faults_;
  redact::redactor redacted_;
  std::string fingerprint_;
  std::shared_ptr<const keywords> keywords_;
};

}  // namespace gitmem::code_history
