#include "storage/repo/home.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "config/access.hpp"
#include "config/embedded.hpp"
#include "config/locator.hpp"
#include "config/projects.hpp"
#include "config/schema.hpp"
#include "config/settings_file.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/lifecycle.hpp"
#include "messages/requests/notes.hpp"
#include "messages/requests/promotion.hpp"
#include "messages/requests/store.hpp"
#include "storage/checkout/worktrees.hpp"
#include "storage/os/files.hpp"
#include "storage/os/lock.hpp"
#include "storage/os/process.hpp"
#include "storage/repo/bundle.hpp"

namespace gitmem::storage::inline repo {
namespace {

using config::registration;

/// Empty for a folder without commits, and on a machine without git.
std::string root_commit_of(const fs::path& checkout, const environment& env) {
  std::error_code missing;
  if (!fs::exists(checkout / ".git", missing))
    return "";
  const auto said =
      ask_git({"rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"}, checkout, env);
  return std::string{trim(said.value_or(""))};
}

/// As it is under the lock: another process may have registered the project in the meantime.
result<workspace> found_again(const workspace& where) {
  GITMEM_TRY(auto fresh, config::find_workspace(where.env, where.cwd));
  fresh.asked_by = where.asked_by;
  return fresh;
}

/// Another name must not end an opt-out, a seal or the project's own redaction.
result<void> carry_settings(std::string_view from, const std::string& to,
                            const config::home& home) {
  if (from == to || !stamp_of(home.config_file()))
    return {};
  GITMEM_TRY(const auto file, config::settings_file::read(home));
  if (!contains(file.list(from), config::value_source::project, &config::setting::source))
    return {};
  GITMEM_TRY(const auto text, file.with_overrides_copied(from, to));
  return replace_file(home.config_file(), text);
}

/// The checkout of a workspace, and what the registry knows of it.
class enrolment {
 public:
  explicit enrolment(const workspace& where)
      : where_{where},
        known_{config::registry::read(where.home)},
        place_{config::find_checkout(where.project.checkout, where.env["HOME"])} {
    if (place_.top.empty())
      place_.top = place_.main = where.project.checkout;
  }

  bool is_recorded_as(std::string_view slug) const {
    const auto at_path = std::ranges::find(known_.entries(), place_.main, &registration::path);
    return at_path != known_.entries().end() && at_path->slug == slug &&
           at_path->remote == place_.remote && at_path->birthmark == place_.birthmark &&
           (!at_path->root_commit.empty() || root_commit().empty());
  }

  /// The project that this checkout belongs to already, if any.
  std::string existing_slug() const {
    if (where_.has_project())
      return where_.project.slug;
    for (const auto& entry : known_.entries())
      if ((entry.slug == place_.marker || entry.path.filename() == place_.main.filename()) &&
          began_as(entry) && !has_another_remote(entry.slug))
        return entry.slug;
    return "";
  }

  /// Whether the project has the same first commit, so that a person may join the two.
  bool is_related_to(const std::string& slug) const {
    return std::ranges::any_of(known_.entries(), [&](const registration& entry) {
      return entry.slug == slug && began_as(entry);
    });
  }

  std::string natural_slug() const { return config::natural_slug(place_); }

  bool is_taken(const std::string& slug) const {
    return known_.claims(slug) || is_folder(where_.home.project_repo(slug).root);
  }

  std::string free_slug() const {
    auto slug = natural_slug();
    for (int n = 2; is_taken(slug); ++n)
      slug = format("{}-{}", natural_slug(), n);
    return slug;
  }

  result<workspace> record(const std::string& slug, bool joins = false) const {
    if (joins || !is_recorded_as(slug)) {
      const auto* own = known_.latest(place_.birthmark);
      if (const auto former = config::former_slug(place_, known_, slug); !former.empty())
        GITMEM_CHECK(carry_settings(former, slug, where_.home));
      if (const auto folder = config::slug_from(place_.main.filename().native());
          !known_.claims(folder))
        GITMEM_CHECK(carry_settings(folder, slug, where_.home));
      const registration entry{slug,
                               place_.main,
                               place_.remote,
                               root_commit(),
                               place_.birthmark,
                               config::last_change_of(place_.main),
                               joins || (own != nullptr && own->slug == slug && own->is_joined)};
      GITMEM_TRY(const auto before, read_file_or_empty(where_.home.registry_file()));
      GITMEM_CHECK(replace_file(where_.home.registry_file(), before + config::encode(entry)));
    }
    return found_again(where_);
  }

 private:
  const std::string& root_commit() const {
    if (!root_commit_)
      root_commit_ = root_commit_of(place_.main, where_.env);
    return *root_commit_;
  }

  bool began_as(const registration& entry) const {
    return !root_commit().empty() && entry.root_commit == root_commit();
  }

  /// A first commit is also shared by all that was made from one starter.
  bool has_another_remote(const std::string& slug) const {
    return !place_.remote.empty() &&
           std::ranges::any_of(known_.entries(), [&](const registration& entry) {
             const auto present = entry.slug == slug ? config::present_remote(entry) : std::nullopt;
             return present ? *present != place_.remote
                            : entry.slug == slug && !entry.remote.empty() &&
                                  entry.remote != place_.remote;
           });
  }

  workspace where_;
  config::registry known_;
  config::checkout place_;
  mutable std::optional<std::string> root_commit_;
};

result<workspace> register_project(const workspace& where) {
  if (where.has_project() &&
      (where.project.checkout.empty() || enrolment{where}.is_recorded_as(where.project.slug)))
    return where;
  GITMEM_TRY(const auto lock, lock_home(where.home));
  GITMEM_TRY(const auto fresh, found_again(where));
  const enrolment checkout{fresh};
  const auto slug = checkout.existing_slug();
  return checkout.record(slug.empty() ? checkout.free_slug() : slug);
}

result<workspace> mark_project(const init_project_request& request, const workspace& where) {
  if (!request.slug.empty() && config::slug_from(request.slug) != lower(request.slug))
    return fail(errc::invalid,
                "'{}' is no slug; use letters, digits, '.', '_' and '-', with a letter or digit at "
                "each end",
                request.slug);
  GITMEM_TRY(const auto lock, lock_home(where.home));
  GITMEM_TRY(const auto fresh, found_again(where));
  const enrolment checkout{fresh};
  const auto own = checkout.existing_slug();
  auto slug = !request.slug.empty() ? request.slug : !own.empty() ? own : checkout.natural_slug();
  const bool joins =
      !request.slug.empty() && where.asked_by == origin::person && checkout.is_related_to(slug);
  if (slug != own && !joins && checkout.is_taken(slug)) {
    if (!request.slug.empty() || !request.take_free_slug)
      return fail(
          errc::refused,
          "another project has the slug '{}'; choose one with --slug, or take '{}' with --yes",
          slug, checkout.free_slug());
    slug = checkout.free_slug();
  }
  GITMEM_CHECK(carry_settings(own.empty() ? checkout.free_slug() : own, slug, where.home));
  const auto marker = fresh.project.checkout / config::project_marker;
  if (trim(config::read_small_file(marker)) != slug)
    GITMEM_CHECK(replace_file(marker, slug + '\n'));
  return checkout.record(slug, joins && slug != own);
}

result<void> change_setting(const configure_request& request, const config::home& home) {
  GITMEM_TRY(const auto lock, lock_home(home));
  GITMEM_TRY(const auto file, config::settings_file::read(home));
  GITMEM_TRY(const auto text, file.with(request.key, request.value, request.project));
  return replace_file(home.config_file(), text);
}

result<void> check_agent_may_init(const init_request& request, const config::home& home) {
  GITMEM_TRY(const auto file, config::settings_file::read(home));
  GITMEM_TRY(const auto mode, file.get("dream.mode", ""));
  if (request.mode.empty() || request.mode == lower(mode.value.text()))
    return {};
  return config::check_agent_may_set("dream.mode", request.mode);
}

result<void> initialise(const init_request& request, const config::home& home) {
  GITMEM_CHECK(create_home(home));
  if (!request.owner.empty())
    GITMEM_CHECK(change_setting({"org", request.owner}, home));
  if (!request.mode.empty())
    GITMEM_CHECK(change_setting({"dream.mode", request.mode}, home));
  if (stamp_of(home.config_file()))
    return {};
  return replace_file(home.config_file(), config::embedded("config.yaml"));
}

/// Where the job's project is by now.
result<workspace> workspace_of(const job& work) {
  const auto home = config::home::of(work.env);
  auto where = config::find_workspace(work.env, work.cwd);
  const bool is_there = is_folder(work.cwd) || config::path_within(work.cwd, home.root);
  if (is_there && (work.slug.empty() || !where || where->project.slug == work.slug))
    return where;
  const auto folder =
      work.slug.empty()
          ? config::locator{work.env}.at(work.cwd).folder
          : config::folder_of({work.slug, config::registry::read(home).checkout_of(work.slug)},
                              home);
  if (!folder.empty())
    return config::find_workspace(work.env, folder);
  if (where && where->settings.enabled && work.request.starts_project())
    return fail(errc::not_found, "{} is gone, and nothing tells its project", work.cwd.string());
  return where;
}

result<void> check_agent_may_ask(const any_request& request, workspace where) {
  if (request.is<index_request>() || request.is<enrol_request>())
    return {};
  const auto* saved = request.as<remember_request>();
  // Whoever imports a pending record, an agent left it.
  if (const auto* left = request.as<pending_request>()) {
    saved = std::get_if<remember_request>(&left->record);
    where.asked_by = origin::agent;
  }
  const auto* moved = request.as<promote_request>();
  const bool is_for_all_projects = (saved != nullptr && !saved->starts_project()) ||
                                   (moved != nullptr && moved->to == promotion::user);
  if (config::may_be_agent(where.asked_by, where.env) && is_for_all_projects &&
      where.has_project() && config::access_of(where.settings) == config::access::sealed)
    return fail(errc::refused,
                "this project is sealed, so only a person can save from it for all projects");
  return config::check_agent_may_act(where);
}

/// A dream in a folder that is no project would leave an empty memory of that name.
bool has_nothing_to_dream(const job& work, const workspace& where) {
  return work.request.is<dream_request>() && !where.has_project() &&
         config::find_checkout(where.cwd, where.env["HOME"]).top.empty() &&
         !is_folder(where.cwd / "workspace");
}

}  // namespace

result<void> create_home(const config::home& home) {
  GITMEM_CHECK(make_folders(home.root));
  if (::chmod(home.root.c_str(), S_IRWXU) != 0)
    return system_failure("protect", home.root);
  return make_folders(home.state());
}

result<descriptor> lock_home(const config::home& home) {
  GITMEM_CHECK(config::check_schema(home.user_repo()));
  GITMEM_CHECK(create_home(home));
  return lock_file(home.state() / "home.lock");
}

result<void> expect_project(const config::home& home, const registration& project) {
  GITMEM_TRY(const auto lock, lock_home(home));
  // Without a remote to go by, a checkout of the same name adopts a memory that nothing claims.
  const auto known = config::registry::read(home);
  if (project.remote.empty() || contains(known.entries(), project.remote, &registration::remote))
    return {};
  GITMEM_TRY(const auto before, read_file_or_empty(home.registry_file()));
  return replace_file(home.registry_file(), before + config::encode(project));
}

result<workspace> prepare_home(const job& work) {
  // Before the settings are read, so that a wrong value can be corrected.
  if (const auto* change = work.request.as<configure_request>()) {
    if (work.asked_by == origin::agent)
      GITMEM_CHECK(config::check_agent_may_set(change->key, change->value));
    const auto home = config::home::of(work.env);
    GITMEM_CHECK(change_setting(*change, home));
    return workspace{.home = home};
  }
  GITMEM_TRY(auto where, workspace_of(work));
  where.asked_by = work.asked_by;
  if (const auto* request = work.request.as<init_request>()) {
    if (work.asked_by == origin::agent)
      GITMEM_CHECK(check_agent_may_init(*request, where.home));
    return initialise(*request, where.home).map([&] { return where; });
  }
  // A session that began in such a project is only read for its turns in others.
  if (const auto* request = work.request.as<capture_request>();
      request != nullptr && (request->from_hook || request->all_projects) &&
      !where.settings.enabled)
    return where;
  GITMEM_CHECK(check_agent_may_ask(work.request, where));
  if (const auto* request = work.request.as<init_project_request>())
    return mark_project(*request, where);
  if (const auto* request = work.request.as<intake_request>();
      request != nullptr && !request->dry_run &&
      label_of_bundle(request->folder).value_or(bundle_label{}).repo == repo_kind::user)
    return create_home(where.home).map([&] { return where; });
  if (has_nothing_to_dream(work, where))
    return where;
  if (work.request.starts_project()) {
    GITMEM_TRY(auto registered, register_project(where));
    GITMEM_CHECK(note_worktree(registered));
    return registered;
  }
  if (work.request.is<remember_request>())
    GITMEM_CHECK(create_home(where.home));
  return where;
}

}  // namespace gitmem::storage::inline repo
