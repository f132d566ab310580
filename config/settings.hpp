#pragma once

#include <map>
#include <string>

#include "config/model_settings.hpp"
#include "config/sync_settings.hpp"
#include "messages/base/names.hpp"
#include "messages/base/text.hpp"

/// The settings, as typed values with their defaults.
namespace gitmem::config {

enum class lint_interval { daily, weekly, never };
constexpr auto names_of(lint_interval) {
  return names("daily", "weekly", "never");
}

enum class archive_interval { daily, weekly, monthly, never };
constexpr auto names_of(archive_interval) {
  return names("daily", "weekly", "monthly", "never");
}

/// How the project's own commits and files are read. `config/keys.cpp` explains each field.
struct git_settings {
  bool auto_hook = false;
  bool ingest_on_commit = true;
  int max_diff_size = 4000;
  bool skip_merge_commits = true;
  strings exclude_patterns;
  strings noise_keywords;
  strings file_extensions;
  strings src_dirs;
  strings extra_repos;  ///< Each is `PATH` or `NAME=PATH`.
};

struct govern_settings {
  std::string l2_model;  ///< If empty, the provider's own.
};

struct notes_settings {
  strings generated_paths;
  strings pending_folders = {"~/Documents"};
};

/// What passes between projects.
struct sharing_settings {
  bool sealed = false;
  int most_lines = 2;
  bool promote_at_once = false;
};

struct stats_settings {
  bool enabled = true;
};

/// What hooks say besides memory itself.
struct notice_settings {
  bool tells_what_was_learned = true;
  bool asks_to_save = true;
};

/// The settings of each feature that has a struct of its own.
struct sections : git_settings,
                  govern_settings,
                  notes_settings,
                  notice_settings,
                  sharing_settings,
                  stats_settings,
                  sync_settings,
                  model_settings,
                  embedding_settings,
                  telemetry_settings {};

/// What `config.yaml` decides for one project. `config/keys.cpp` names and explains each field.
struct settings {
  bool enabled = true;

  bool dream_review = false;
  lint_interval lint_every = lint_interval::weekly;
  int untrusted_strength_ceiling = 3;
  double decay_lambda = 0.023;
  double prune_threshold = 2;
  int prune_min_age_days = 7;
  int abandon_days = 30;
  int index_max_lines = 200;
  int hot_tier_max_tokens = 3000;

  bool redact = true;
  strings redaction_patterns;
  double entropy_threshold = 4.5;
  int entropy_min_length = 16;
  strings entropy_assignment_patterns;
  int tool_output_max_kb = 16;
  int binary_cap_kb = 100;
  int active_days = 90;
  archive_interval archive_every = archive_interval::daily;

  bool skills_enabled = true;
  int max_directives_per_skill = 20;
  int max_concurrent_skills = 5;

  int start_max_tokens = 1500;
  int prompt_max_tokens = 350;
  int pre_tool_max_tokens = 350;
  int failure_max_tokens = 350;
  int subagent_max_tokens = 1000;
  int max_concurrent_facts = 12;
  double refresh_window_pct = 0.25;
  int max_refreshes_per_fact = 3;
  int turn_token_estimate = 250;
  /// The budget of `inject` and the shims, by agent.
  std::map<std::string, int> tool_max_tokens = {
      {"aider", 4000},   {"amp", 6000},      {"jules", 6000},        {"qodo", 6000},
      {"copilot", 8000}, {"cursor", 8000},   {"claude-code", 12000}, {"codex", 12000},
      {"gemini", 12000}, {"opencode", 12000}};
  /// Each entry is a comma-separated group of words that mean the same.
  strings synonyms;

  bool bridge_enabled = false;
  strings bridge_targets = {"CLAUDE.md", "AGENTS.md", ".cursorrules"};
  int bridge_max_facts = 20;

  int daemon_idle_seconds = 600;

  double trust_strength = 1.0;
  double trust_corroboration = 0.4;
  double trust_verification = 0.3;
  double trust_source_type = 0.4;
  double retention_strength = 1.0;
  double retention_recency = 0.3;
  double retention_usage = 0.4;
  double retention_verification = 0.3;

  template <class Section>
  const Section& of() const {
    return features;
  }
  template <class Section>
  Section& change() {
    return features;
  }

  sections features;
};

}  // namespace gitmem::config
