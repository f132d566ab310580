#include <algorithm>

#include "config/schema.hpp"
#include "config/settings_file.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/sync/steps.hpp"
#include "storage/git/remote.hpp"
#include "storage/os/files.hpp"

namespace gitmem::sync {
namespace {

/// The user repo's, for an empty slug.
result<run> run_for(const std::string& slug, const sync_request& request, workspace where) {
  if (slug != where.project.slug || slug.empty()) {
    where.project = {slug};
    GITMEM_TRY(const auto file, config::settings_file::read(where.home));
    GITMEM_TRY(where.settings, file.settings_for(slug));
  }
  run planned{std::move(where), slug.empty() ? repo_kind::user : repo_kind::project, request};
  const auto repo = planned.repo();
  planned.report = {slug, repo.root};
  if (request.retries_queue && storage::queued_push::read(repo))
    planned.request.pull_only = false;
  if (!storage::has_origin(repo)) {
    planned.report.status = sync_status::no_remote;
    planned.next = step::done;
  } else if (const auto known = config::check_schema(repo); !known) {
    planned.report.status = sync_status::failed;
    planned.report.problem = known.error().message;
    planned.next = step::done;
  }
  return planned;
}

/// Only a person's sync links projects, since a link decides where a memory is sent.
result<void> add_links(const sync_request& request, const workspace& where,
                       std::map<std::string, run>& runs) {
  if (where.asked_by != origin::person)
    return {};
  const auto code = config::find_checkout(where.cwd, where.env["HOME"]).remote;
  for (auto& [project, url] : unlinked_projects(where)) {
    const bool is_here = where.has_project() ? project.slug == where.project.slug
                                             : !code.empty() && project.remote == code;
    if (request.extent != sync_extent::all && !is_here)
      continue;
    GITMEM_TRY(auto linking, run_for(project.slug, request, where));
    linking.next = step::link;
    linking.report.status = sync_status::synced;
    linking.new_url = url;
    linking.expected = project;
    runs.insert_or_assign(project.slug, std::move(linking));
  }
  return {};
}

}  // namespace

result<std::vector<run>> plan(const sync_request& request, repo_kind kind, const workspace& where) {
  if (request.prefer || request.rewrites_history || request.forces_push)
    GITMEM_CHECK(facts::require_person(where, "overrule a merge or rewrite history"));
  if (request.extent == (kind == repo_kind::user ? sync_extent::project : sync_extent::user))
    return std::vector<run>{};
  strings slugs{""};
  if (kind == repo_kind::project) {
    slugs = request.extent == sync_extent::all ? storage::list_folders(where.home.projects())
                                               : strings{where.project.slug};
    std::erase_if(slugs, std::not_fn(config::is_valid_slug));
  }
  std::map<std::string, run> by_slug;
  for (const auto& slug : slugs) {
    GITMEM_TRY(by_slug[slug], run_for(slug, request, where));
  }
  if (kind == repo_kind::project)
    GITMEM_CHECK(add_links(request, where, by_slug));
  std::vector<run> runs;
  runs.reserve(by_slug.size());
  for (auto& [slug, planned] : by_slug)
    runs.push_back(std::move(planned));
  return runs;
}

run connecting(const connect_request& request, const workspace& where) {
  return {.where = where, .kind = request.repo, .next = step::connect, .new_url = request.url};
}

}  // namespace gitmem::sync
