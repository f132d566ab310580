#include "config/sync_settings.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/cli/sync_view.hpp"
#include "messages/requests/proposals.hpp"
#include "storage/git/remote.hpp"

namespace gitmem::cli {
namespace {

class sync_command : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--all", all_, "Every project, and those that your other machines have listed");
    const auto pull = flags.flag("--pull", request_.pull_only, "Fetch and merge, but push nothing");
    flags.value("--prefer", request_.prefer, "Whose text stands where both sides changed it");
    flags
        .flag("--rewrite-history", request_.rewrites_history,
              "Take private text and secrets out of this machine's files and commits too")
        .excludes(pull);
    flags
        .flag("--force-push", request_.forces_push,
              "Replace the remote's history with the one that was rewritten here")
        .excludes(pull);
  }

  result<void> run(context& here) override {
    if (all_)
      request_.extent = sync_extent::all;
    return sync_and_show(here, request_);
  }

 private:
  sync_request request_;
  bool all_ = false;
};

class join_command : public command {
 public:
  void declare(options& flags) override {
    flags.value("URL", url_, "The remote of your user repo").required();
  }

  result<void> run(context& here) override { return connect_and_sync(here, repo_kind::user, url_); }

 private:
  std::string url_;
};

class setup_remote_command : public command {
 public:
  void declare(options& flags) override {
    flags.value("URL", url_,
                "A git repository for memory alone; without one, it is made on GitHub");
    flags.flag("--user", for_user_, "For your own facts and the list of your projects");
    flags.value("--name", name_, "Without a URL: the repository's name, in place of the project's");
    flags.value("--mode", mode_, "Set dream.mode; on GitHub it is hybrid by default");
  }

  result<void> run(context& here) override {
    const auto repo = for_user_ ? repo_kind::user : repo_kind::project;
    if (url_.empty())
      return host_on_github(here, repo);
    if (!name_.empty())
      return fail(errc::usage, "give either a URL or --name");
    GITMEM_CHECK(connect_and_sync(here, repo, url_));
    if (mode_)
      GITMEM_CHECK(here.submit(set_mode_request{repo, mode_name()}));
    return {};
  }

 private:
  std::string mode_name() const { return std::string{mode_ ? name(*mode_) : ""}; }

  /// Not one job, since the person is asked about sessions before the first push.
  result<void> host_on_github(context& here, repo_kind repo) const {
    if (mode_ == config::dream_mode::local)
      return fail(errc::usage,
                  "a repository that gitmem makes on GitHub is under review; for one that is not, "
                  "give its URL");
    GITMEM_TRY(const auto hosted, here.submit(host_request{repo, name_}));
    for (const auto& step : hosted.done)
      here.out.note(step);
    GITMEM_CHECK(connect_and_sync(here, repo, hosted.url));
    if (here.failed)
      return {};
    GITMEM_TRY(const auto finished, here.submit(finish_hosting_request{repo, mode_name()}));
    if (!here.wants_json)
      here.out.line(
          format("mode: {}\nremote: {}", finished.mode, storage::without_credentials(hosted.url)));
    return {};
  }

  std::string url_;
  std::string name_;
  std::optional<config::dream_mode> mode_;
  bool for_user_ = false;
};

}  // namespace

void add_sync_commands(command_table& table) {
  using enum command_group;
  table.add<sync_command>(
      {"sync", teams, "Fetch, merge and push your memory and this project's", "gitmem sync --all"});
  table.add<setup_remote_command>({"setup-remote", teams, "Give this project's memory a remote",
                                   "gitmem setup-remote git@example.com:team/shop-memory.git"});
  table.add<join_command>({"join", teams, "Bring your memory, and its projects', to this machine",
                           "gitmem join git@example.com:me/umx-user.git"});
}

}  // namespace gitmem::cli
