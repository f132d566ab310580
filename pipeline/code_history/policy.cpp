#include "pipeline/code_history/policy.hpp"

#include <algorithm>
#include <deque>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "config/keys.hpp"
#include "config/yaml.hpp"
#include "pipeline/code_history/messages.hpp"
#include "pipeline/redact/stored_secrets.hpp"

namespace gitmem::code_history {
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
  GITMEM_TRY(made.redacted_, redact::redactor::of(where));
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
      stable_hash(
          json::array({git.src_dirs, git.file_extensions, git.skip_merge_commits,
                       git.exclude_patterns, git.noise_keywords, general.redact,
                       general.redaction_patterns, general.entropy_threshold,
                       general.entropy_min_length, general.entropy_assignment_patterns,
                       redact::stored_secrets(where.home), config::embedded("history/paths.txt")})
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

}  // namespace gitmem::code_history
