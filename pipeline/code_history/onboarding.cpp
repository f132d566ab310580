#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <nettle/sha2.h>

#include "config/yaml.hpp"
#include "pipeline/code_history/codebase.hpp"
#include "pipeline/code_history/commit_status.hpp"
#include "pipeline/code_history/decide.hpp"
#include "pipeline/code_history/links.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::code_history {
namespace {

constexpr std::size_t most_in_a_section = 8;
constexpr std::size_t most_brief_sources = 500;
constexpr std::size_t commits_weighed = 500;

/// UMX's: SHA-256 over each of the sorted paths, followed by its file's bytes.
std::string drift_hash(strings paths, const fs::path& checkout) {
  std::ranges::sort(paths);
  sha256_ctx context{};
  sha256_init(&context);
  for (const auto& path : paths) {
    const auto plain = fs::path{path}.lexically_normal();
    const bool is_inside = plain.is_relative() && !plain.native().starts_with("..") &&
                           storage::stamp_of(checkout / plain);
    const auto bytes = path + (is_inside ? storage::read_file(checkout / plain).value_or("") : "");
    sha256_update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  }
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&context, digest.size(), digest.data());
  std::string hex;
  for (const auto byte : digest)
    hex += format("{:02x}", byte);
  return hex;
}

json brief_header(std::string_view content) {
  const auto text = storage::with_line_feeds(trim(without_bom(content)));
  return text.starts_with("---\n")
             ? config::parse_yaml(text.substr(0, text.find("\n---"))).value_or(json{})
             : json{};
}

bool has_drifted(const json& header, const fs::path& checkout) {
  return header["drift_hash"].is_text() &&
         lower(header["drift_hash"].text()) != drift_hash(header["source_paths"].texts(), checkout);
}

/// `a/b` and `a-b` have one name in UMX, so the second to come gets a suffix.
std::string brief_file(const std::string& path, const repo_ref& repo) {
  const auto stem =
      format("{}/{}", briefs_folder, path.empty() ? "__root__" : replace_all(path, "/", "-"));
  const auto holder =
      brief_header(config::read_small_file(repo.root / (stem + ".md")))["described_path"].text();
  return holder.empty() || trim(holder, "./") == trim(path, "./")
             ? stem + ".md"
             : format("{}-{:06x}.md", stem, stable_hash(path) & 0xffffffU);
}

/// The keys with the highest counts.
strings most_counted(const std::map<std::string, std::size_t>& counts, std::size_t limit) {
  strings keys;
  for (const auto& [key, count] : counts)
    keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater{},
                           [&](const std::string& key) { return counts.at(key); });
  keep_first(keys, limit);
  return keys;
}

class brief_writer {
 public:
  brief_writer(std::string path, std::vector<code_module> modules,
               const storage::history_index& history)
      : path_{std::move(path)}, modules_{std::move(modules)}, history_{history} {
    storage::commit_query wanted{.repo = "", .skipped = false, .limit = commits_weighed};
    if (!path_.empty())
      wanted.path = path_;
    commits_ = history.commits(wanted);
    std::erase_if(commits_, [](const project_commit& commit) { return !commit.branch.empty(); });
    weigh_files();
  }

  /// The weightiest files, which the brief is mostly made of.
  strings sources() const { return most_counted(weights_, most_brief_sources); }

  std::string write(std::string_view project, const std::vector<fact>& facts) {
    text_ = format("# {}\n\n", one_line(path_.empty() ? project : path_));
    for (const auto& each : modules_)
      if ((each.path == path_ ||
           lower(each.path) == lower((fs::path{path_} / "README.md").native())) &&
          !each.shape.purpose.empty())
        text_ += format("{}\n\n", shorten(each.shape.purpose, 2 * longest_brief_line));
    text_ += counted(modules_.size(), "tracked file");
    text_ += commits_.empty()
                 ? ".\n"
                 : format(", last changed on {}.\n", iso_date(commits_.front().authored));
    write_code();
    write_facts(facts);
    write_history();
    return text_;
  }

 private:
  /// A file weighs what has changed it and what imports it. Everything imports the small helpers,
  /// so that counts by its root.
  void weigh_files() {
    std::map<std::string, std::size_t> imported;
    for (const auto& each : modules_)
      for (const auto& name : each.shape.imports) {
        const auto dotted = has_known_language(name) ? fs::path{name}.stem().native() : name;
        const auto parts = split(dotted, "./:");
        ++imported[parts.empty() ? "" : std::string{parts.back()}];
      }
    for (const auto& each : modules_)
      if (!each.shape.names.empty() || !each.shape.purpose.empty() || !each.shape.imports.empty() ||
          modules_.size() < most_brief_sources)
        weights_[each.path] =
            static_cast<std::size_t>(std::sqrt(imported[fs::path{each.path}.stem()]));
    for (const auto& commit : commits_)
      for (const auto& file : commit.files)
        if (const auto known = weights_.find(file.path); known != weights_.end())
          ++known->second;
  }

  void section(std::string_view title, const strings& lines, std::size_t most = most_in_a_section) {
    if (!lines.empty())
      text_ += format("\n## {}\n\n", title);
    for (const auto& line : std::span{lines}.first(std::min(lines.size(), most)))
      text_ += format("- {}\n", shorten(fact_text(line), longest_brief_line));
  }

  static std::string line_about(const code_module& each) {
    constexpr std::size_t most_exports = 6;
    auto exports = each.shape.exports;
    keep_first(exports, most_exports);
    return format("`{}`{}{}{}", each.path, each.shape.purpose.empty() ? "" : ": ",
                  each.shape.purpose, exports.empty() ? "" : format(" ({})", join(exports, ", ")));
  }

  void write_code() {
    std::map<std::string, std::size_t> folders;
    std::map<std::string, std::size_t> code;
    std::map<std::string, const code_module*> by_path;
    strings entries;
    std::vector<const code_module*> documents;
    for (const auto& each : modules_) {
      by_path[each.path] = &each;
      if (const auto slash = each.path.find('/', path_.size() + 1); slash != std::string::npos)
        ++folders[each.path.substr(0, slash + 1)];
      const bool is_test =
          is_of_kind(each.path, path_kind::test) && !is_of_kind(path_ + '/', path_kind::test);
      if (is_test || !weights_.contains(each.path))
        continue;
      if (is_of_kind(each.path, path_kind::document) && !each.shape.purpose.empty() &&
          each.shape.entry_points.empty())
        documents.push_back(&each);
      else if (!each.shape.entry_points.empty())
        entries.push_back(line_about(each));
      else if (has_known_language(each.path))
        code[each.path] = weights_.at(each.path) * (each.shape.exports.empty() ? 1 : 2);
    }
    strings layout;
    for (const auto& folder : most_counted(folders, 2 * most_in_a_section))
      layout.push_back(format("`{}`: {}", folder, counted(folders.at(folder), "file")));
    std::ranges::sort(layout);
    section("Layout", layout, layout.size());
    section("Entry points", entries);
    section("Files to read first", spread_over_folders(most_counted(code, code.size()), by_path));
    write_documents(documents);
  }

  /// One of a header and its source, and from each folder one before any gives a second.
  static strings spread_over_folders(const strings& paths,
                                     const std::map<std::string, const code_module*>& by_path) {
    std::set<fs::path> stems;
    std::map<fs::path, std::size_t> taken;
    std::multimap<std::size_t, const code_module*> by_round;
    for (const auto& path : paths)
      if (stems.insert(fs::path{path}.replace_extension()).second)
        by_round.emplace(taken[fs::path{path}.parent_path()]++, by_path.at(path));
    strings lines;
    for (const auto& [round, each] : by_round)
      if (lines.size() < most_in_a_section)
        lines.push_back(line_about(*each));
    return lines;
  }

  /// Those nearest the top come first: deep in the tree, Markdown is mostly data.
  void write_documents(std::vector<const code_module*> documents) {
    std::ranges::stable_sort(
        documents, {}, [](const code_module* each) { return std::ranges::count(each->path, '/'); });
    strings lines;
    for (const auto* each : documents)
      lines.push_back(line_about(*each));
    section("Documents", lines, 2 * most_in_a_section);
  }

  void write_facts(const std::vector<fact>& facts) {
    strings decided;
    strings traps;
    strings others;
    for (const auto& item : facts)
      (facts::is_anti_pattern(item)       ? traps
       : item.kind == fact_kind::decision ? decided
                                          : others)
          .push_back(item.text);
    section("Decisions", decided);
    section("Traps", traps);
    section("Also known", others);
  }

  void write_history() {
    strings built;
    strings recent;
    for (const auto& commit : commits_) {
      if (recent.size() < most_in_a_section)
        recent.push_back(
            format("{} {} {}", iso_date(commit.authored), commit.short_hash(), commit.subject));
      if (!commit.feature.empty() && built.size() < most_in_a_section &&
          feature_of(commit, history_).status == feature_status::active)
        built.push_back(format("{} ({})", commit.feature, commit.short_hash()));
    }
    section("Features", built);
    section("Recent changes", recent);
  }

  std::string path_;
  std::vector<code_module> modules_;
  const storage::history_index& history_;
  std::vector<project_commit> commits_;
  std::map<std::string, std::size_t> weights_;
  std::string text_;
};

/// The brief is committed, so it takes only the project's shared facts.
result<std::vector<fact>> facts_for_brief(const std::string& path, const strings& sources,
                                          const workspace& where) {
  std::vector<fact> facts;
  if (path.empty()) {
    GITMEM_TRY(const auto memory, storage::memory::open(where));
    GITMEM_TRY(facts, facts::decisions(memory, true));
    GITMEM_TRY(auto traps, facts::anti_patterns(memory, true));
    append_all(facts, std::move(traps));
    GITMEM_TRY(const auto trusted, memory.facts({.shared_only = true,
                                                 .order = storage::fact_order::most_trusted_first,
                                                 .limit = facts.size() + (2 * most_in_a_section)},
                                                repo_kind::project));
    std::ranges::copy_if(trusted, std::back_inserter(facts), [](const fact& item) {
      return !facts::is_anti_pattern(item) && item.kind != fact_kind::decision;
    });
  } else {
    GITMEM_TRY(const auto stores, storage::open_indexes(where));
    subject_matter matter{.paths = sources, .entities = {fs::path{path}.stem()}};
    matter.paths.push_back(path);
    for (auto& each : facts_about(matter, stores))
      facts.push_back(std::move(each.item));
  }
  std::erase_if(facts, [](const fact& item) {
    return is_local(item.place) || item.place.repo != repo_kind::project || item.task;
  });
  return facts;
}

}  // namespace

std::vector<lint_finding> drifted_briefs(const workspace& where) {
  std::vector<lint_finding> found;
  const auto folder = where.repo().root / briefs_folder;
  if (!storage::is_folder(where.project.checkout))
    return found;
  for (const auto& file : storage::list_files(folder, ".md"))
    if (const auto header = brief_header(config::read_small_file(folder / file));
        has_drifted(header, where.project.checkout))
      found.push_back(
          {lint_kind::onboarding_drift,
           one_line(format("{}/{} is stale: its code has changed; run `gitmem onboarding {}`",
                           briefs_folder, file, header["described_path"].text()))});
  return found;
}

result<decision<codebase_report>> decide(const onboarding_request& request,
                                         const workspace& where) {
  const auto& checkout = where.project.checkout;
  GITMEM_TRY(const auto rules, policy::read(where));
  GITMEM_TRY(const auto path, request.path.empty() ? "" : path_in_checkout(request.path, where));
  GITMEM_TRY(auto modules, map_code(checkout, path, rules, where));
  if (modules.empty())
    return fail(errc::not_found, "git tracks no file in {}", (checkout / path).string());
  GITMEM_TRY(const auto index, open_history(where));
  brief_writer brief{path, std::move(modules), index};
  auto sources = brief.sources();
  std::ranges::sort(sources);
  GITMEM_TRY(const auto facts, facts_for_brief(path, sources, where));

  const auto file = brief_file(path, where.repo());
  GITMEM_TRY(const auto before, storage::read_file_or_empty(where.repo().root / file));
  decision<codebase_report> decided{
      .report = {.path = where.repo().root / file,
                 .text = rules.redacted()(brief.write(where.project.slug, facts)),
                 .drift_hash = drift_hash(sources, checkout),
                 .had_drifted = has_drifted(brief_header(before), checkout),
                 .sources = sources.size()}};
  auto content = format(
      "---\nschema_version: \"0.6\"\ndescribed_path: {}\ndrift_hash: \"{}\"\nsource_paths:\n",
      json{path.empty() ? "." : path}.dump(), decided.report.drift_hash);
  for (const auto& source : sources)
    content += format("  - {}\n", json{source}.dump());
  content += format("---\n\n{}", decided.report.text);
  if (content != before)
    decided.changes.push_back(
        {where.repo(), "umx: write an onboarding brief", {put_file{file, std::move(content)}}});
  return decided;
}

}  // namespace gitmem::code_history
