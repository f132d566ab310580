#include "pipeline/proposals/modes.hpp"

#include <algorithm>

#include "config/settings_file.hpp"
#include "pipeline/proposals/records.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::proposals {
namespace {

config::dream_mode configured_mode(const workspace& where, repo_kind repo) {
  const auto own = where.settings.of<config::sync_settings>().mode;
  if (repo == repo_kind::project || !where.has_project())
    return own;
  // One project's override does not reach what all of them share.
  const auto general = config::settings_file::read(where.home).and_then([](const auto& file) {
    return file.get("dream.mode", "");
  });
  return general ? from_name<config::dream_mode>(general->value.text()).value_or(own) : own;
}

/// Its file proves nothing: the workflow is skipped until it has a runner, and may fail any day.
bool has_workflow_dreamed_lately(const workspace& where) {
  constexpr double days_of_patience = 3;
  const auto log = storage::read_records(where.repo().root / audit_file);
  return log && std::ranges::any_of(*log, [&](const json& record) {
           const auto when = record["ts"].time();
           return record["event"].text() == "workflow_dreamed" && when &&
                  days_between(*when, where.now) < days_of_patience;
         });
}

}  // namespace

std::string current_hypothesis(const repo_ref& repo) {
  constexpr std::string_view on_branch = "ref: refs/heads/";
  const auto head = config::read_small_file(repo.root / ".git/HEAD");
  return head.starts_with(format("{}hypothesis/", on_branch))
             ? std::string{trim(head.substr(on_branch.size()))}
             : "";
}

config::dream_mode mode_of(const workspace& where, repo_kind repo) {
  using enum config::dream_mode;
  if (const auto chosen = from_name<config::dream_mode>(where.env[mode_variable]))
    return *chosen;
  const auto mode = configured_mode(where, repo);
  const bool is_guarded = storage::stamp_of(where.repo(repo).root / main_guard_file).has_value();
  return mode == local && is_guarded ? hybrid : mode;
}

bool has_governed_mode(const workspace& where, repo_kind repo) {
  return mode_of(where, repo) != config::dream_mode::local;
}

bool is_governed(const workspace& where, repo_kind repo) {
  return has_governed_mode(where, repo) && current_hypothesis(where.repo(repo)).empty();
}

bool shares_sessions(const workspace& where) {
  return where.settings.of<config::sync_settings>().shares_sessions();
}

bool leaves_dreams_to_actions(const workspace& where) {
  return mode_of(where, repo_kind::project) == config::dream_mode::remote &&
         is_governed(where, repo_kind::project) && shares_sessions(where) &&
         where.settings.of<config::sync_settings>().automatic && has_workflow_dreamed_lately(where);
}

}  // namespace gitmem::proposals
