#include "pipeline/history/policy.hpp"

#include <algorithm>
#include <deque>

#include <fnmatch.h>
#include <re2/re2.h>

#include "config/embedded.hpp"
#include "config/keys.hpp"
#include "config/yaml.hpp"
#include "pipeline/history/messages.hpp"

namespace gitmem::history {
namespace {

constexpr auto team_keys = names("git.exclude_patterns", "git.noise_keywords",
                                 "git.skip_merge_commits", "git.src_dirs", "search.synonyms");

/// The keys of `.gitmem.yaml` by their names in `config.yaml`, with or without `git:` above them.
json::members team_values(const json& document) {
  json::members values;
  for (const auto& [typed, value] : document.entries()) {
    const auto key = replace_all(lower(typed), "-", "_");
    if (key == "git" || key == "search")
      append_all(values, team_values(value));
    else if (!value.is_null())
      values.emplace_back(config::current_name(contains(key, ".") ? key : "git." + key), value);
  }
  return values;
}

/// A list or a map as several of one entry each.
std::vector<json> entries_apart(const json& value) {
  std::vector<json> apart;
  for (const auto& item : value.items())
    apart.push_back(json::array({item}));
  for (const auto& [key, item] : value.entries())
    apart.push_back(json::object({{key, item}}));
  if (apart.empty())
    apart.push_back(value);
  return apart;
}

void append_new(strings& list, const strings& more) {
  for (const auto& item : more)
    add_once(list, item);
}

}  // namespace

struct policy::keywords {
  std::deque<RE2> patterns;
};

result<policy> policy::read(const workspace& where) {
  policy made;
  made.git_ = where.settings.of<config::git_settings>();
  made.synonyms_ = where.settings.synonyms;
  GITMEM_TRY(made.redacted_, redact::redactor::create(where.settings));
  if (!where.project.checkout.empty())
    made.add_team_file(where.project.checkout / team_file);

  const auto compiled = std::make_shared<keywords>();
  for (const auto& keyword : made.git_.noise_keywords)
    compiled->patterns.emplace_back("(?im)" + keyword, RE2::Quiet);
  made.keywords_ = compiled;

  const auto& git = made.git_;
  const auto& general = where.settings;
  made.fingerprint_ = format(
      "{:x}",
      stable_hash(json::array({git.src_dirs, git.file_extensions, git.skip_merge_commits,
                               git.exclude_patterns, git.noise_keywords, general.redact,
                               general.redaction_patterns, general.entropy_threshold,
                               general.entropy_min_length, general.entropy_assignment_patterns,
                               config::embedded("history/paths.txt")})
                      .dump()));
  return made;
}

void policy::add_team_file(const fs::path& file) {
  constexpr std::size_t longest_fault = 300;
  const auto add_fault = [&](const std::string& text) {
    add_once(faults_, shorten(one_line(redacted_(text)), longest_fault));
  };
  const auto text = config::read_small_file(file);
  if (trim(text).empty())
    return;
  const auto document = config::parse_yaml(text);
  if (!document || (!document->is_object() && !document->is_null())) {
    add_fault(format("{} is ignored: {}", team_file,
                     document ? "it must hold 'key: value' lines" : document.error().message));
    return;
  }
  for (const auto& [key, value] : team_values(*document)) {
    const auto shown = key.substr(key.find('.') + 1);
    if (!contains(team_keys, key)) {
      warnings_.push_back(
          format("{}: '{}' is ignored; a team may set only the filter, src_dirs "
                 "and synonyms",
                 team_file, one_line(shown)));
    } else if (!add_team_value(key, value)) {
      for (const auto& entry : entries_apart(value))
        if (const auto added = add_team_value(key, entry); !added)
          add_fault(format("{}: {} must be {}; that entry is ignored", team_file, shown,
                           added.error().message));
    }
  }
}

result<void> policy::add_team_value(const std::string& key, const json& value) {
  config::settings team;
  team.change<config::git_settings>().skip_merge_commits = git_.skip_merge_commits;
  GITMEM_CHECK(config::find_key(key)->set(value, team));
  const auto& given = team.of<config::git_settings>();
  git_.skip_merge_commits = given.skip_merge_commits;
  append_new(git_.exclude_patterns, given.exclude_patterns);
  append_new(git_.noise_keywords, given.noise_keywords);
  append_new(git_.src_dirs, given.src_dirs);
  append_new(synonyms_, team.synonyms);
  return {};
}

std::string policy::noise_in(const std::string& path) const {
  for (const auto& glob : git_.exclude_patterns)
    if (matches_glob(glob, path))
      return format("files that exclude_patterns names ({})", glob);
  if (is_of_kind(path, path_kind::lockfile))
    return "lockfiles";
  return is_of_kind(path, path_kind::generated) ? "generated files" : "";
}

std::string policy::noise_in(const project_commit& commit) const {
  if (commit.parents > 1 && git_.skip_merge_commits)
    return "a merge commit";
  for (std::size_t n = 0; n < git_.noise_keywords.size(); ++n)
    if (RE2::PartialMatch(commit.subject, keywords_->patterns[n]) ||
        RE2::PartialMatch(commit.body, keywords_->patterns[n]))
      return format("it matches noise_keywords ({})", git_.noise_keywords[n]);
  strings kinds;
  const bool only_noise = std::ranges::all_of(commit.files, [&](const changed_file& file) {
    const auto kind = noise_in(file.path);
    add_once(kinds, kind);
    return !kind.empty();
  });
  if (only_noise && !kinds.empty())
    return format("it changes only {}", join(kinds, " and "));
  return noise_in_subject(commit.subject);
}

bool policy::covers(const std::string& path) const {
  const auto holds = [&](std::string_view folder) {
    const auto plain = (fs::path{trim(folder, "/")} / "").lexically_normal().parent_path();
    return plain == "." || lies_in(path, plain.native());
  };
  return noise_in(path).empty() && !is_of_kind(path, path_kind::credentials) &&
         (git_.src_dirs.empty() || std::ranges::any_of(git_.src_dirs, holds));
}

bool matches_glob(std::string_view glob, const std::string& path) {
  if (glob.starts_with("./"))
    glob.remove_prefix(1);
  const bool at_any_depth =
      glob.starts_with("**/") || !contains(glob.substr(0, glob.size() - 1), "/");
  glob.remove_prefix(glob.starts_with("**/") ? 3 : 0);
  auto pattern = replace_all(trim(glob, "/"), "**/", "*");
  if (glob.ends_with('/'))
    pattern += "/*";
  for (std::size_t from = 0;;) {
    if (::fnmatch(pattern.c_str(), path.c_str() + from, FNM_LEADING_DIR) == 0)
      return true;
    from = path.find('/', from) + 1;
    if (from == 0 || !at_any_depth)
      return false;
  }
}

bool is_of_kind(const std::string& path, path_kind kind) {
  // Every file of every commit is asked about, so each kind's globs become one pattern.
  static const auto patterns = [] {
    std::deque<RE2> made;
    for (const auto each : all_of<path_kind>()) {
      strings globs;
      for (const auto line : config::embedded_lines("history/paths.txt"))
        for (const auto glob : line.starts_with(name(each)) ? split(line.substr(line.find(' ')))
                                                            : std::vector<std::string_view>{})
          globs.push_back(format(
              "{}{}{}", glob.starts_with('/') ? "^" : "(?:^|/)",
              replace_all(replace_all(glob.substr(glob.starts_with('/') ? 1 : 0), ".", "\\."), "*",
                          "[^/]*"),
              glob.ends_with('/') ? "" : "$"));
      made.emplace_back(join(globs, "|"), RE2::Latin1);
    }
    return made;
  }();
  return RE2::PartialMatch(kind == path_kind::credentials ? lower(path) : path,
                           patterns[static_cast<std::size_t>(kind)]);
}

result<std::string> path_in_checkout(std::string_view typed, const workspace& where) {
  std::error_code unreadable;
  const auto whole = (where.cwd / typed).lexically_normal();
  const auto path =
      config::path_within(fs::weakly_canonical(whole.parent_path(), unreadable) / whole.filename(),
                          where.project.checkout);
  if (!path)
    return fail(errc::invalid, "{} lies outside the project at {}", typed,
                where.project.checkout.string());
  return std::string{*path == "." ? "" : trim(path->native(), "/")};
}

bool lies_in(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

}  // namespace gitmem::history
