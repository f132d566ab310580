#include "pipeline/capture/import/includes.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "config/clients.hpp"
#include "config/limits.hpp"
#include "pipeline/capture/import/passages.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/codec/markdown.hpp"
#include "storage/os/files.hpp"

namespace gitmem::capture {
namespace {

/// As in Claude Code.
constexpr int deepest_include = 5;
/// The agents that load an included file by themselves.
constexpr auto following_agents = names("claude-code", "gemini", "amp");

strings mentions_in(std::string_view markdown) {
  static const re2::LazyRE2 mention{R"((?:^|[\s(])@((?:\\ |\S)+))"};
  const auto prose = storage::prose_of(markdown);
  re2::StringPiece rest{prose};
  strings paths;
  for (std::string path; RE2::FindAndConsume(&rest, *mention, &path);) {
    path.resize(std::min(path.find('#'), path.size()));
    path.resize(path.find_last_not_of(".,;:!?)") + 1);
    add_once(paths, replace_all(path, "\\ ", " "));
  }
  return paths;
}

bool is_document(const fs::path& file) {
  return contains({".md", ".markdown", ".mdc", ".mdx", ".txt", ".rst"},
                  lower(file.extension().native())) ||
         lower(file.filename().native()) == "readme";
}

/// A file of the checkout may be a stranger's, and must not pull in whatever the user can read.
bool may_leave_checkout(const import_source& from, const fs::path& file, const workspace& where) {
  const auto is_its_folder = [&](const config::client& each) {
    std::error_code missing;
    return fs::equivalent(file.parent_path(), each.settings_folder(where.env), missing);
  };
  return std::ranges::any_of(config::all_clients(), is_its_folder) ||
         (from.owner == source_owner::private_checkout &&
          !storage::is_committed(from.label, where.project.checkout, where.env));
}

std::optional<import_source> included_source(const import_source& from, const std::string& mention,
                                             const workspace& where) {
  std::error_code missing;
  const auto file = fs::canonical(
      mention.starts_with("~/") ? file_of_label(mention, where) : from.file.parent_path() / mention,
      missing);
  if (missing || !storage::stamp_of(file) || !is_document(file))
    return std::nullopt;
  auto source = from;
  source.file = file;
  if (from.is_in_checkout() && !config::path_within(file, where.project.checkout)) {
    if (!may_leave_checkout(from, file, where))
      return std::nullopt;
    source.owner = source_owner::project;
  }
  source.label = label_of(source, where);
  if (source.included_by.empty())
    source.included_by = from.label;
  std::erase_if(source.loaded_by,
                [](const std::string& agent) { return !contains(following_agents, agent); });
  return source;
}

void follow(const import_source& from, int depth, std::vector<import_source>& sources,
            const workspace& where) {
  const auto text = storage::read_file(from.file, limits::imported_file).value_or("");
  if (depth == deepest_include || !contains(text, "@"))
    return;
  const auto own_paths = outline_of(text).paths;
  for (const auto& mention : mentions_in(text)) {
    auto source = included_source(from, mention, where);
    if (!source)
      continue;
    if (!own_paths.empty())
      source->paths = own_paths;
    const auto known = std::ranges::find_if(sources, [&](const import_source& each) {
      std::error_code missing;
      return fs::equivalent(each.file, source->file, missing);
    });
    if (known == sources.end()) {
      sources.push_back(*source);
    } else {
      const auto before = known->loaded_by.size() + known->adapters.size();
      for (const auto& agent : source->loaded_by)
        add_once(known->loaded_by, agent);
      for (const auto& adapter : source->adapters)
        add_once(known->adapters, adapter);
      if (before == known->loaded_by.size() + known->adapters.size())
        continue;
    }
    follow(*source, depth + 1, sources, where);
  }
}

}  // namespace

void add_included_files(std::vector<import_source>& sources, const workspace& where) {
  for (const auto& source : std::vector{sources})
    if (source.kind == note_kind::instructions || source.file.filename() == "GEMINI.md")
      follow(source, 0, sources, where);
}

}  // namespace gitmem::capture
