#pragma once

#include "actors/liaison.hpp"

namespace gitmem::actors {

/// Takes one repo through the steps of its sync, and has what they decide written.
template <class Self>
task<repo_sync> see_run_through(const liaison<Self>& via, sync::run current) {
  if (current.next == sync::step::done)
    co_return current.report;
  const std::function advance = [&] { return via.template ask<sync_order>(&crew::sync, current); };
  if (const auto opened = co_await attempt(via.touch(current.repo())); !opened)
    current = sync::after_failure(std::move(current), opened.error());
  while (current.next != sync::step::done) {
    via.link().report({current.report.project.empty() ? "user" : current.report.project,
                       std::string{name(current.next)}});
    auto moved = co_await attempt(via.settle(current.indexes(), advance));
    if (!moved && moved.error().code == errc::cancelled)
      co_return fail(moved.error());
    current = moved ? std::move(*moved) : sync::after_failure(std::move(current), moved.error());
  }
  co_return current.report;
}

template <class Self>
task<sync_report> sync_repos(const liaison<Self>& via, sync_request request, workspace where) {
  constexpr std::size_t repos_at_once = 4;
  sync_report report;
  for (const auto kind : {repo_kind::user, repo_kind::project}) {
    auto runs = co_await via.template ask<plan_sync_order>(&crew::sync, request, kind, where);
    std::vector<task<repo_sync>> syncs;
    syncs.reserve(runs.size());
    for (auto& planned : runs)
      syncs.push_back(see_run_through(via, std::move(planned)));
    auto outcomes = co_await attempt_all(std::move(syncs), repos_at_once);
    for (auto& outcome : outcomes) {
      if (!outcome)
        co_return fail(outcome.error());
      report.repos.push_back(std::move(*outcome));
    }
  }
  co_return report;
}

}  // namespace gitmem::actors
