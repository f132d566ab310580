#include "frontends/setup/install_items.hpp"

#include <algorithm>

#include <unistd.h>

#include "config/embedded.hpp"
#include "frontends/setup/blocks.hpp"
#include "frontends/setup/former_state.hpp"
#include "frontends/setup/json_text.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/home.hpp"

namespace gitmem::setup {
namespace {

using text_in = const std::string&;

/// The folders that a path of the table names above its file, the innermost first.
std::vector<fs::path> folders_named(std::string_view path, fs::path file) {
  std::vector<fs::path> folders;
  for (auto count = std::ranges::count(trim(path, "~/"), '/'); count > 0; --count)
    folders.push_back(file = file.parent_path());
  return folders;
}

install_item user_hooks_item(const client& host, const environment& env, const launcher& gitmem) {
  auto made =
      hooks_item(host, hooks_file_in_force(host, host.locate(host.hooks_file, env)), gitmem, env);
  made.folders = folders_named(host.hooks_file, made.file);
  return made;
}

install_item server_item(const client& tool, const environment& env, const launcher& gitmem) {
  auto file = tool.locate(tool.mcp_file, env);
  if (auto commented = fs::path{file} += 'c';
      tool.reads_jsonc && !storage::stamp_of(file) && storage::stamp_of(commented))
    file = std::move(commented);
  return {.what = part::mcp,
          .file = file,
          .add = [&tool, gitmem](text_in text) { return with_server(text, tool, gitmem); },
          .remove = [&tool](text_in text) { return without_server(text, tool); },
          .folders = folders_named(tool.mcp_file, file)};
}

install_item permissions_item(const client& tool, const environment& env, const launcher& gitmem) {
  return {.what = part::permissions,
          .file = tool.locate(tool.permissions_file, env),
          .add = [&tool, gitmem](text_in text) { return with_permissions(text, tool, gitmem); },
          .remove = [&tool](text_in text) { return without_permissions(text, tool); }};
}

install_item skill_item(const client& tool, const environment& env) {
  const auto skills = tool.locate(tool.skills, env);
  const auto skill =
      format("{}<!-- {}, which will overwrite any change. -->\n\n{}",
             config::embedded("agents/skill-header.md"), own_file_mark, advice_text());
  return {.what = part::skill,
          .file = skills / "gitmem/SKILL.md",
          .add = [skill](text_in text) { return with_own_file(text, skill); },
          .remove = without_own_file,
          .folders = {skills / "gitmem", skills}};
}

install_item instructions_item(const client& tool, const environment& env) {
  const auto file = tool.locate(tool.instructions, env);
  return {.what = part::instructions,
          .file = file,
          .add = [](text_in text) { return with_block(text, block_kind::advice, advice_text()); },
          .remove = [](text_in text) { return without_block(text, block_kind::advice); },
          .folders = folders_named(tool.instructions, file)};
}

/// Whether the folder holds nothing but what is there for a client that borrows it.
bool is_only_borrowed(const client& tool, const environment& env) {
  const auto folder = tool.settings_folder(env);
  const auto inside = storage::list_folders(folder);
  const auto borrows = [&](const client& other) {
    return other.hooks_of == tool.name && storage::is_folder(other.settings_folder(env));
  };
  const auto is_shared = [](const std::string& name) {
    return name == "hooks" || name == "skills";
  };
  return std::ranges::any_of(config::all_clients(), borrows) && !inside.empty() &&
         std::ranges::all_of(inside, is_shared) && storage::list_files(folder, "").empty();
}

fs::path original_of(const install_item& item) {
  return item.home.state() / "blank-files" / hex_hash(item.file.native());
}

/// A file of nothing but comments gains an object, which stays when our entries go.
bool left_of_comments(const std::string& original, const std::string& left) {
  const auto parsed = json_text::parse(original);
  return parsed && left != original && parsed->text() == left;
}

/// Keeps the text of a file such as `{}`, of which nothing would be left once our entries go.
result<void> keep_if_blank(const install_item& item) {
  if (!storage::stamp_of(item.file)) {
    ::unlink(original_of(item).c_str());
    return {};
  }
  GITMEM_TRY(const auto text, read_external_file(item.file));
  const auto left = item.add(text).and_then(item.remove);
  if (item.remove(text) != text || (left != "" && !left_of_comments(text, left.value_or(text))))
    return {};
  GITMEM_CHECK(storage::create_home(item.home));
  return storage::replace_file(original_of(item), text);
}

fs::path former_state_of(const install_item& item) {
  return item.home.state() / "former-settings" /
         format("{}-{}.json", hex_hash(item.file.native()), name(item.what));
}

/// Only a first install sees the file as its owner left it.
result<void> keep_former_state(const install_item& item) {
  GITMEM_TRY(const auto text, read_external_file(item.file));
  if (item.remove(text) != text)
    return {};
  const auto former = former_state::of(text, item.add, item.remove).encode().dump();
  if (former == former_state{}.encode().dump()) {
    ::unlink(former_state_of(item).c_str());
    return {};
  }
  GITMEM_CHECK(storage::create_home(item.home));
  return storage::replace_file(former_state_of(item), former);
}

}  // namespace

fs::path hooks_file_in_force(const client& host, const fs::path& file) {
  const auto other = file.parent_path() / host.overriding_hooks_file;
  return storage::stamp_of(other) ? other : file;
}

install_item hooks_item(const client& host, fs::path file, const launcher& gitmem,
                        const environment& env) {
  const auto place = file.filename() == host.overriding_hooks_file ? events_place::at_top
                                                                   : events_place::under_hooks;
  return {
      .tool = &host,
      .what = part::hooks,
      .file = std::move(file),
      .add = [&host, gitmem, place](text_in text) { return with_hooks(text, host, gitmem, place); },
      .remove = [&host, gitmem,
                 place](text_in text) { return without_hooks(text, host, gitmem, place); },
      .home = config::home::of(env)};
}

result<install_state> install_item::state() const {
  GITMEM_TRY(const auto adding, install(true));
  if (adding == file_outcome::unchanged)
    return install_state::installed;
  GITMEM_TRY(const auto removing, uninstall(true));
  return removing == file_outcome::unchanged ? install_state::missing : install_state::outdated;
}

result<file_outcome> install_item::install(bool dry_run) const {
  if (!dry_run) {
    GITMEM_CHECK(keep_if_blank(*this));
    GITMEM_CHECK(keep_former_state(*this));
  }
  return rewrite_file(
      file, add,
      {.dry_run = dry_run,
       .for_owner_only = what == part::hooks || what == part::mcp || what == part::permissions});
}

result<file_outcome> install_item::uninstall(bool dry_run) const {
  rewrite_options options{.dry_run = dry_run};
  if (auto original = storage::read_file(original_of(*this)))
    options.when_emptied = std::move(*original);
  const auto former = former_state::decode(storage::read_json(former_state_of(*this)));
  const auto undo = [&](text_in text) {
    const auto& original = options.when_emptied;
    auto left = former.undo(text, remove);
    return left && left != text && original && left_of_comments(*original, *left) ? *original
                                                                                  : left;
  };
  GITMEM_TRY(const auto outcome, rewrite_file(file, undo, options));
  if (outcome == file_outcome::deleted && !dry_run)
    for (const auto& folder : folders)
      ::rmdir(folder.c_str());  // unlike `fs::remove`, it leaves a symlink alone
  return outcome;
}

bool is_installed(const client& tool, const environment& env) {
  return storage::is_folder(tool.settings_folder(env)) && !is_only_borrowed(tool, env);
}

std::vector<install_item> install_items_of(const client& tool, const environment& env) {
  const auto gitmem = launcher::of_this_program(env);
  const auto& host = tool.hook_host();
  std::vector<install_item> all;
  // It comes first, so that it is gone by the time that another item may leave its file empty.
  if (!tool.permissions_file.empty())
    all.push_back(permissions_item(tool, env, gitmem));
  if (tool.has_hooks())
    all.push_back(user_hooks_item(host, env, gitmem));
  if (tool.mcp != config::mcp_format::none)
    all.push_back(server_item(tool, env, gitmem));
  if (!tool.skills.empty())
    all.push_back(skill_item(tool, env));
  if (!tool.instructions.empty())
    all.push_back(instructions_item(tool, env));
  for (auto& each : all) {
    each.tool = &tool;
    each.home = config::home::of(env);
    if (&host != &tool && !each.folders.empty() && !is_installed(host, env))
      each.folders.push_back(host.settings_folder(env));
  }
  return all;
}

std::string shown_path(const fs::path& path, const environment& env) {
  const auto below = config::path_within(path, env["HOME"]);
  return below ? ("~" / *below).string() : path.string();
}

}  // namespace gitmem::setup
