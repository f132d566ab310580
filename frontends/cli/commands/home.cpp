#include "config/projects.hpp"
#include "config/registry.hpp"
#include "config/settings_file.hpp"
#include "config/sync_settings.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "frontends/invocation/hybrid.hpp"
#include "messages/requests/promotion.hpp"
#include "messages/requests/proposals.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

void print_path(const context& here, const fs::path& path) {
  if (here.wants_json)
    here.out.print(encoded(path_view{path}));
  else
    here.out.line(path.string());
}

class init_command : public command {
 public:
  void declare(options& flags) override {
    flags.value("--owner,--org", request_.owner, "Who owns the memory's repositories on GitHub");
    flags.value("--mode", mode_,
                "Set dream.mode; with an owner, remote and hybrid create umx-user");
  }

  result<void> run(context& here) override {
    if (mode_)
      request_.mode = name(*mode_);
    GITMEM_TRY(const auto made, here.submit(request_));
    if (!request_.owner.empty() || mode_)
      GITMEM_CHECK(here.submit(host_user_request{}));
    print_path(here, made.path);
    return {};
  }

 private:
  init_request request_;
  std::optional<config::dream_mode> mode_;
};

class init_project_command : public command {
 public:
  void declare(options& flags) override {
    flags.value("--slug", request_.slug, "The project's name; by default its repository's");
    flags.flag("--yes,-y", request_.take_free_slug, "Number the name if another project has it");
  }

  result<void> run(context& here) override {
    const auto before = here.find_workspace();
    GITMEM_TRY(const auto made, here.submit(request_));
    print_path(here, made.path);
    if (before && before->has_project() && before->repo().root != made.path &&
        storage::is_folder(before->repo().root))
      here.out.note(
          format("The memory so far stays under the name {0}. To bring it along: 'gitmem export "
                 "--project {0} --out DIR', then 'gitmem import --full DIR'.",
                 before->project.slug));
    return {};
  }

 private:
  init_project_request request_;
};

class config_command : public command {
 protected:
  void declare_project(options& flags) {
    flags.value("--project", project_, "For this project alone; '.' is the current one");
  }

  bool is_for_this_project() const { return project_ == "."; }

  result<std::string> project(const context& here) const {
    if (!is_for_this_project())
      return project_.empty() ? project_ : config::find_slug(project_, here.home());
    return here.find_workspace().map([](const workspace& where) {
      const auto place = config::find_checkout(where.cwd, where.env["HOME"]);
      return where.has_project()
                 ? where.project.slug
                 : natural_slug(place.top.empty() ? config::checkout{.main = where.cwd} : place);
    });
  }

  static result<config::settings_file> read_settings(const context& here) {
    return config::settings_file::read(here.home());
  }

 private:
  std::string project_;
};

class config_get_command : public config_command {
 public:
  void declare(options& flags) override {
    flags.value("KEY", key_, "Such as inject.prompt_max_tokens").required();
    declare_project(flags);
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto slug, project(here));
    GITMEM_TRY(const auto file, read_settings(here));
    GITMEM_TRY(const auto found, file.get(key_, slug));
    here.out.line(here.wants_json ? found.value.dump() : found.value.unquoted());
    return {};
  }

 private:
  std::string key_;
};

class config_list_command : public config_command {
 public:
  void declare(options& flags) override { declare_project(flags); }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto slug, project(here));
    GITMEM_TRY(const auto file, read_settings(here));
    std::map<std::string, json> values;
    std::vector<row> rows;
    for (auto [key, value, source, help] : file.list(slug)) {
      if (value.is_text() && (key.ends_with("_token") || key.ends_with("_key")))
        value = "(set; 'config get' shows it)";
      values[key] = value;
      const bool is_default = source == config::value_source::built_in;

      rows.push_back({key,
                      {shorten(value.unquoted(), 24), is_default ? style::plain : style::green},
                      {help, style::dim}});
    }
    if (here.wants_json)
      here.out.print(encoded(values));
    else if (here.out.is_terminal())
      here.out.table({"KEY", "VALUE", "MEANING"}, rows);
    else
      for (const auto& [key, value] : values)
        here.out.line(format("{}={}", key, value.unquoted()));
    return {};
  }
};

class config_change_command : public config_command {
 public:
  explicit config_change_command(bool takes_value) : takes_value_{takes_value} {}

  void declare(options& flags) override {
    flags.value("KEY", request_.key, "Such as inject.prompt_max_tokens").required();
    if (takes_value_)
      flags.value("VALUE", request_.value, "A list is given as a JSON array").required();
    declare_project(flags);
  }

  result<void> run(context& here) override {
    // With a slug of its own, the setting follows this checkout and spares others of its name.
    if (is_for_this_project())
      GITMEM_CHECK(here.submit(enrol_request{}));
    GITMEM_TRY(request_.project, project(here));
    GITMEM_CHECK(here.submit(request_));
    if (const auto& slug = request_.project; !slug.empty() && !is_known(slug, here.home()))
      here.out.note(
          format("No project is named '{}' yet. This will hold for the first that is.", slug));
    if (here.wants_json)
      here.out.print(encoded(key_view{request_.key}));
    else
      here.out.line(here.out.is_terminal() ? describe_change() : request_.key);
    return {};
  }

 private:
  static bool is_known(const std::string& slug, const config::home& home) {
    return config::registry::read(home).claims(slug) || contains(config::list_slugs(home), slug);
  }

  /// Without the value, which may be a key.
  std::string describe_change() const {
    return format("{} {} for {}", request_.value ? "Set" : "Unset", request_.key,
                  request_.project.empty() ? "all projects" : request_.project);
  }

  bool takes_value_;
  configure_request request_;
};

class rebuild_index_command : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--embeddings", embeddings_, "Also get the vectors that hybrid search lacks");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report,
               here.submit(index_request{.from_scratch = true, .with_episodes = true}));
    for (const auto& [file, line, reason] : report.problems)
      here.out.note(
          format("Could not read {}{}: {}", file, line > 0 ? format(":{}", line) : "", reason));
    const auto home = here.home();
    const auto repo =
        report.project.slug.empty() ? home.user_repo() : home.project_repo(report.project.slug);
    print_path(here, repo.root / config::layout::index);
    return embeddings_ ? embed_everything(here) : result<void>{};
  }

 private:
  bool embeddings_ = false;
};

}  // namespace

void add_home_commands(command_table& table) {
  using enum command_group;
  table.add<init_command>({"init", store, "Create the home that holds all memory", "gitmem init"});
  table.add<init_project_command>({"init-project", store,
                                   "Name this project, in a marker that its clones share",
                                   "gitmem init-project --slug shop-api"});
  table.add_parent({"config", store, "Read and change settings", "gitmem config list"});
  table.add<config_list_command>(
      {"config list", store, "Show every setting", "gitmem config list --project ."});
  table.add<config_get_command>(
      {"config get", store, "Show one setting", "gitmem config get inject.prompt_max_tokens"});
  table.add<config_change_command>(
      {"config set", store, "Change a setting", "gitmem config set enabled false --project ."},
      true);
  table.add<config_change_command>({"config unset", store, "Return a setting to its default",
                                    "gitmem config unset enabled --project ."},
                                   false);
  table.add<rebuild_index_command>({"rebuild-index", store,
                                    "Build the search index anew from the files",
                                    "gitmem rebuild-index"});
}

}  // namespace gitmem::cli
