#include "storage/home.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "config/embedded.hpp"
#include "config/registry.hpp"
#include "config/reserved_keys.hpp"
#include "config/schema.hpp"
#include "config/settings_file.hpp"
#include "messages/curate_job.hpp"
#include "messages/store_job.hpp"
#include "storage/bundle.hpp"
#include "storage/files.hpp"
#include "storage/lock.hpp"
#include "storage/process.hpp"

namespace gitmem::storage {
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
           at_path->remote == place_.remote && at_path->birthmark == place_.birthmark;
  }

  /// The project that this checkout belongs to already, if any.
  std::string existing_slug() const {
    if (where_.has_project())
      return where_.project.slug;
    const auto root = root_commit_of(place_.main, where_.env);
    for (const auto& entry : known_.entries())
      if (!root.empty() && entry.root_commit == root &&
          entry.path.filename() == place_.main.filename())
        return entry.slug;
    return "";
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

  result<workspace> record(const std::string& slug) const {
    if (!is_recorded_as(slug)) {
      const registration entry{slug, place_.main, place_.remote,
                               root_commit_of(place_.main, where_.env), place_.birthmark};
      GITMEM_TRY(const auto before, read_file_or_empty(where_.home.registry_file()));
      GITMEM_CHECK(replace_file(where_.home.registry_file(), before + config::encode(entry)));
    }
    return found_again(where_);
  }

 private:
  workspace where_;
  config::registry known_;
  config::checkout place_;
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
  if (slug != own && checkout.is_taken(slug)) {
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
  return checkout.record(slug);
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
  return config::check_agent_may_set({"dream.mode", request.mode});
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
      GITMEM_CHECK(config::check_agent_may_set(*change));
    const auto home = config::home::of(work.env);
    GITMEM_CHECK(change_setting(*change, home));
    return workspace{.home = home};
  }
  GITMEM_TRY(auto where, config::find_workspace(work.env, work.cwd));
  where.asked_by = work.asked_by;
  if (const auto* request = work.request.as<init_request>()) {
    if (work.asked_by == origin::agent)
      GITMEM_CHECK(check_agent_may_init(*request, where.home));
    return initialise(*request, where.home).map([&] { return where; });
  }
  if (const auto* request = work.request.as<init_project_request>())
    return mark_project(*request, where);
  if (const auto* request = work.request.as<intake_request>();
      request != nullptr && !request->dry_run && kind_of_bundle(request->folder) == repo_kind::user)
    return create_home(where.home).map([&] { return where; });
  if (work.request.starts_project())
    return register_project(where);
  if (work.request.is<remember_request>())
    GITMEM_CHECK(create_home(where.home));
  return where;
}

}  // namespace gitmem::storage
