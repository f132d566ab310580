#include "pipeline/code_history/sources.hpp"

#include <algorithm>

#include "pipeline/code_history/messages.hpp"
#include "pipeline/code_history/outline.hpp"

namespace gitmem::code_history {
namespace {

constexpr std::size_t longest_subject = 300;
constexpr std::size_t longest_body = 8000;
constexpr std::size_t longest_comments = 3000;
constexpr std::size_t longest_document = 24'000;
constexpr std::size_t longest_purpose = 160;
constexpr std::size_t most_names = 200;

/// Redacts more than it keeps, so that the cut leaves no part of a secret unrecognised.
std::string redacted_start(std::string_view text, std::size_t bytes, const policy& rules) {
  constexpr std::size_t longest_secret = 4096;
  return std::string{head_bytes(rules.redacted()(head_bytes(text, bytes + longest_secret)), bytes)};
}

}  // namespace

std::vector<source> sources_of(const policy& rules, const workspace& where) {
  std::vector<source> sources{{"", where.project.checkout}};
  for (const std::string_view entry : rules.git().extra_repos) {
    const auto equals = entry.substr(0, entry.find('/')).find('=');
    const auto path = trim(entry.substr(equals + 1));
    const auto folder = ((path.starts_with("~/") ? fs::path{where.env["HOME"]} / path.substr(2)
                                                 : where.project.checkout / path) /
                         "")
                            .lexically_normal()
                            .parent_path();
    const auto name = one_line(equals == std::string_view::npos ? folder.filename().native()
                                                                : entry.substr(0, equals));
    if (!contains(sources, folder, &source::folder))
      sources.push_back({!contains(sources, name, &source::name) ? name : folder.native(), folder});
  }
  return sources;
}

result<storage::project_git> open_source(std::string_view name, const policy& rules,
                                         const workspace& where) {
  for (const auto& each : sources_of(rules, where))
    if (each.name == name)
      return storage::project_git::open(each.folder, where.env);
  return fail(errc::not_found, "git.extra_repos no longer names '{}'", name);
}

result<std::vector<project_commit>> read_commits(const strings& hashes, std::string_view repo,
                                                 const storage::project_git& git,
                                                 const policy& rules) {
  GITMEM_TRY(auto commits, git.read(hashes));
  for (auto& commit : commits) {
    commit.repo = repo;
    commit.author = rules.redacted()(commit.author);
    commit.subject =
        shorten(redacted_start(commit.subject, 4 * longest_subject, rules), longest_subject);
    commit.body = redacted_start(commit.body, longest_body, rules);
    classify(commit);
    commit.skipped = rules.noise_in(commit);
  }
  return commits;
}

result<std::vector<storage::tracked_file>> covered_files(const storage::project_git& git,
                                                         const policy& rules) {
  constexpr auto build_files =
      names("Makefile", "Dockerfile", "CMakeLists.txt", "Justfile", "justfile", "README");
  strings extensions;
  for (const auto& listed : rules.git().file_extensions)
    for (const auto extension : split(listed, ", "))
      extensions.push_back(format(".{}", lower(trim(extension, "*."))));
  GITMEM_TRY(auto tracked, git.tracked_files());
  std::erase_if(tracked, [&](const storage::tracked_file& file) {
    const fs::path path{file.path};
    const bool is_wanted = extensions.empty()
                               ? has_known_language(path) ||
                                     (file.executable && !path.has_extension()) ||
                                     contains(build_files, path.filename().native())
                               : contains(extensions, lower(path.extension().native()));
    return !is_wanted || !rules.covers(file.path);
  });
  return tracked;
}

std::string purpose_of(const project_file& file) {
  if (!file.purpose.empty())
    return file.purpose;
  const fs::path path{file.path};
  const auto& defined = file.names;
  constexpr std::size_t most_shown = 5;
  auto stem = path.stem().native();
  if (contains({"index", "__init__", "mod", "lib"}, stem) && path.has_parent_path())
    stem = path.parent_path().filename();
  auto words = one_line(replace_all(replace_all(stem, "_", " "), "-", " "));
  if (!words.empty() && words.front() >= 'a' && words.front() <= 'z')
    words.front() = static_cast<char>(words.front() - 'a' + 'A');
  if (defined.empty())
    return words;
  const auto shown = std::span{defined}.first(std::min(defined.size(), most_shown));
  return format("{}: defines {}{}", words, join({shown.begin(), shown.end()}, ", "),
                defined.size() > most_shown ? ", …" : "");
}

project_file describe_file(const fs::path& checkout, const std::string& path, const policy& rules) {
  auto shape = outline_of(path, read_source(checkout / path).value_or(""));
  keep_first(shape.names, most_names);
  const auto names = rules.redacted()(join(shape.names, "\n"));
  const auto lines = lines_of(names);
  project_file file{.path = valid_utf8(path), .names = {lines.begin(), lines.end()}};
  file.purpose = shorten(rules.redacted()(shape.purpose), longest_purpose);
  file.text = redacted_start(
      shape.text, is_of_kind(path, path_kind::document) ? longest_document : longest_comments,
      rules);
  return file;
}

}  // namespace gitmem::code_history
