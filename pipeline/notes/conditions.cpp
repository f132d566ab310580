#include "pipeline/notes/conditions.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "pipeline/text/vocabulary.hpp"
#include "storage/git/git.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"

namespace gitmem::notes {
namespace {

using recall::artifact;

constexpr auto words_of_change =
    names("change", "changes", "changed", "modified", "updated", "replaced", "edited", "file",
          "files", "folder", "code", "new", "added", "test", "tests");

constexpr auto words_of_removal = names("removed", "deleted", "gone", "renamed", "disappears");

constexpr std::size_t most_files_seen = 200;

/// What can be checked of one "invalidates when".
class condition {
 public:
  explicit condition(std::string_view text) {
    strings plain;
    for (const auto typed : split(text, " \t\n`'\"(),;")) {
      auto word = typed.substr(0, typed.find_last_not_of(".:!") + 1);
      if (word.starts_with("./"))
        word.remove_prefix(2);
      if (word.size() == std::string_view{"YYYY-MM-DD"}.size() && parse_time(word))
        date_ = parse_time(word);
      else if (contains(words_of_removal, lower(word)))
        needs_removal_ = true;
      else if (word.find_first_of("./*") != std::string_view::npos &&
               !trim(word, "v0123456789.").empty())
        add_once(paths_, trim(word, "/"));
      else if (!text::is_stop_word(word) && !contains(words_of_change, lower(word)))
        add_once(plain, lower(word));
    }
    // Beside a path or a date, other words only explain.
    if (paths_.empty() && !date_)
      words_ = std::move(plain);
  }

  const strings& paths() const { return paths_; }
  std::optional<timestamp> date() const { return date_; }
  bool needs_removal() const { return needs_removal_; }

  bool names_file(const std::string& file) const {
    const auto is_it = [&](const std::string& path) {
      return contains('/' + file + '/', '/' + path + '/') ||
             ::fnmatch(path.c_str(), file.c_str(), 0) == 0;
    };
    const auto is_named = [&](const fs::path& part) {
      return contains(words_, lower(part.native())) ||
             contains(words_, lower(part.stem().native()));
    };
    return std::ranges::any_of(paths_, is_it) ||
           (!words_.empty() && std::ranges::any_of(fs::path{file}, is_named));
  }

 private:
  strings paths_;
  strings words_;
  std::optional<timestamp> date_;
  bool needs_removal_ = false;
};

/// Asks git about the project. Without git or a repository, every answer is empty.
class checkout_changes {
 public:
  explicit checkout_changes(const workspace& where) : where_{where} {}

  std::string head() { return first_of({"rev-parse", "--verify", "-q", "HEAD"}); }
  strings tracked() { return ask({"ls-files", "-z"}); }

  /// A commit that is gone, as after a squash, gives way to the last one before that time.
  std::string base_of(const artifact& drawn) {
    const bool is_hash = !drawn.commit.empty() && trim(drawn.commit, "0123456789abcdef").empty();
    auto base =
        is_hash ? first_of({"rev-parse", "--verify", "-q", drawn.commit + "^{commit}"}) : "";
    if (base.empty() && drawn.created)
      base = first_of({"rev-list", "-1", "--before=" + iso_time(*drawn.created), "HEAD"});
    return base.empty() ? head() : base;
  }

  /// Committed or not.
  strings since(const std::string& commit) {
    auto files = ask({"ls-files", "-z", "--others", "--exclude-standard"});
    if (!commit.empty())
      append_all(files,
                 ask({"diff", "-z", "--name-only", "--no-renames", "--relative", commit, "--"}));
    return files;
  }

  std::string hash_of(const std::string& file) const {
    return storage::blob_hash(where_.project.checkout / file);
  }

 private:
  const strings& ask(const strings& arguments) {
    const auto [answer, is_new] = answers_.try_emplace(arguments);
    if (!is_new || where_.project.checkout.empty())
      return answer->second;
    if (const auto said = storage::ask_git(arguments, where_.project.checkout, where_.env))
      for (const auto item : split(*said, {"\0\n", 2}))
        answer->second.emplace_back(item);
    return answer->second;
  }

  std::string first_of(const strings& arguments) {
    const auto& answer = ask(arguments);
    return answer.empty() ? "" : answer.front();
  }

  const workspace& where_;
  std::map<strings, strings> answers_;
};

/// What made the condition come true, if it has.
std::string fulfilment(const condition& when, const artifact& drawn, checkout_changes& checkout,
                       const workspace& where) {
  if (when.date() && where.now >= *when.date() && drawn.created < when.date())
    return format("it is {}", iso_date(where.now));
  if (!storage::is_folder(where.project.checkout))
    return "";
  auto files = checkout.since(checkout.base_of(drawn));
  for (const auto& [file, hash] : drawn.seen)
    files.push_back(file);
  for (const auto& file : files) {
    if (!when.names_file(file))
      continue;
    const auto hash = checkout.hash_of(file);
    const auto seen = drawn.seen.find(file);
    if ((seen == drawn.seen.end() || seen->second != hash) &&
        (hash.empty() || !when.needs_removal()))
      return format("{} {}", file, hash.empty() ? "is gone" : "changed");
  }
  return "";
}

}  // namespace

strings record_checkout(artifact& drawn, const workspace& where) {
  checkout_changes checkout{where};
  drawn.commit = checkout.head();
  strings unchecked;
  for (const auto& text : drawn.invalidates_when) {
    const condition when{text};
    const auto is_named = [&](const std::string& file) { return when.names_file(file); };
    auto files = checkout.since(drawn.commit);
    std::erase_if(files, std::not_fn(is_named));
    for (const auto& path : when.paths())
      if (!contains(path, "*") && !contains(path, "..") &&
          !storage::is_folder(where.project.checkout / path))
        files.push_back(path);
    keep_first(files, most_files_seen);
    for (const auto& file : files)
      drawn.seen[file] = checkout.hash_of(file);
    if (!when.date() && when.paths().empty() && files.empty() &&
        std::ranges::none_of(checkout.tracked(), is_named))
      unchecked.push_back(
          format("'{}' names no file, folder or date, so no dream can check it", text));
  }
  return unchecked;
}

std::vector<invalidation> invalidations(const workspace& where) {
  std::vector<invalidation> found;
  checkout_changes checkout{where};
  for (const auto& drawn : recall::read_artifacts(where))
    for (const auto& text : drawn.invalidated ? strings{} : drawn.invalidates_when)
      if (const auto cause = fulfilment(condition{text}, drawn, checkout, where); !cause.empty()) {
        found.push_back({drawn, format("{} ({})", one_line(text), cause)});
        break;
      }
  return found;
}

}  // namespace gitmem::notes
