#include "pipeline/continuity/artifacts.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "config/yaml.hpp"
#include "pipeline/continuity/left_text.hpp"
#include "pipeline/lifecycle/lifecycle.hpp"
#include "pipeline/recall/artifacts.hpp"
#include "pipeline/recall/vocabulary.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/files.hpp"
#include "storage/git.hpp"
#include "storage/process.hpp"

namespace gitmem::continuity {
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
      const auto is_among = [&](const auto& list) { return contains(list, lower(word)); };
      if (word.size() == std::string_view{"YYYY-MM-DD"}.size() && parse_time(word))
        date_ = parse_time(word);
      else if (is_among(words_of_removal))
        needs_removal_ = true;
      else if (word.find_first_of("./*") != std::string_view::npos &&
               !trim(word, "v0123456789.").empty())
        add_once(paths_, trim(word, "/"));
      else if (!recall::is_stop_word(word) && !is_among(words_of_change))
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

/// Every other line of the file stays as it is.
result<std::string> marked_invalid(std::string_view content, const std::string& why,
                                   timestamp now) {
  const auto text = replace_all(trim(without_bom(content)), "\r\n", "\n") + '\n';
  const auto opening = text.find('\n') + 1;
  const auto closing = text.find("\n---") + 1;
  auto front = text.substr(opening, closing - opening);
  for (const auto& [key, value] : {std::pair{"status", std::string{"invalidated"}},
                                   {"invalidated_at", iso_time(now)},
                                   {"invalidation_reason", why}}) {
    GITMEM_TRY(front, config::edit_yaml(front, {key}, json{value}));
  }
  return text.substr(0, opening) + front + text.substr(closing);
}

/// Notes how the files that the conditions name are now. Returns those that nothing can check.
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

std::string encode_artifact(const artifact& drawn, timestamp now) {
  // JSON values are YAML too, and keep any text on its own line.
  json::members front{{"artifact_id", drawn.id},
                      {"kind", "reasoning_artifact"},
                      {"conclusion", drawn.conclusion},
                      {"evidence", drawn.evidence},
                      {"confidence", drawn.confidence},
                      {"invalidates_when", drawn.invalidates_when},
                      {"created_at", iso_time(now)},
                      {"status", "active"},
                      {"commit", json::text_or_null(drawn.commit)}};
  if (!drawn.seen.empty())
    front.emplace_back("seen", json::object({drawn.seen.begin(), drawn.seen.end()}));
  std::string text = "---\n";
  for (const auto& [key, value] : front)
    if (!value.is_null())
      text += format("{}: {}\n", key, value.dump());
  return format("{}---\n{}", text, drawn.body.empty() ? "" : format("\n{}\n", drawn.body));
}

result<artifact> draw(const artifact_request& request, const workspace& where) {
  constexpr std::size_t longest_conclusion = 2000;
  GITMEM_TRY(const auto redacted, redact::redactor::create(where.settings));
  GITMEM_TRY(const auto conclusion, text_to_leave(request.conclusion, "the conclusion", where));
  GITMEM_TRY(const auto body, text_to_leave(request.body, "the body", where));
  artifact drawn{.id = request.id.empty() ? "" : topic_name(redacted(request.id)),
                 .conclusion = one_line(conclusion),
                 .confidence = request.confidence,
                 .body = body};
  for (const auto& text : request.evidence)
    add_once(drawn.evidence, one_line(redacted(text)));
  for (const auto& text : request.invalidates_when)
    add_once(drawn.invalidates_when, one_line(redacted(text)));
  if (drawn.conclusion.empty() || count_characters(drawn.conclusion) > longest_conclusion)
    return fail(errc::invalid, "a conclusion has 1 to {} characters; the rest belongs in --body",
                longest_conclusion);
  if (const auto confidence = drawn.confidence.value_or(1); !(confidence >= 0 && confidence <= 1))
    return fail(errc::invalid, "the confidence is {}; give a number from 0 to 1", confidence);
  return drawn;
}

std::string artifact_id_for(std::string_view conclusion) {
  constexpr std::size_t most_words = 4;
  strings words;
  for (const auto word : split(conclusion, " ,.;:!?'`()[]"))
    if (words.size() < most_words && !recall::is_stop_word(word))
      words.emplace_back(head_bytes(word, 16));
  return format("{}-{:04x}", topic_name(join(words, "-")),
                static_cast<std::uint16_t>(stable_hash(wording_key(conclusion))));
}

}  // namespace

result<void> invalidate_artifacts(gather::gathered& dream) {
  const auto& where = dream.where;
  checkout_changes checkout{where};
  for (const auto& drawn : recall::read_artifacts(where))
    for (const auto& text : drawn.invalidated ? strings{} : drawn.invalidates_when) {
      const auto cause = fulfilment(condition{text}, drawn, checkout, where);
      if (cause.empty())
        continue;
      const auto why = format("{} ({})", one_line(text), cause);
      GITMEM_TRY(const auto before, storage::read_file(where.repo().root / drawn.path));
      // Front matter that cannot be edited in place must not stop the dream.
      if (auto after = marked_invalid(before, why, where.now)) {
        dream.bookkeeping.emplace_back(put_file{drawn.path, std::move(*after), before});
        dream.other_changes.push_back(
            {change_kind::updated, drawn.id, drawn.conclusion, "invalidated: " + why});
      }
      break;
    }
  return {};
}

}  // namespace gitmem::continuity

namespace gitmem::curate {

result<decision<kept_report>> decide(const artifact_request& request, const workspace& where) {
  GITMEM_TRY(auto drawn, continuity::draw(request, where));
  const auto known = recall::read_artifacts(where);
  const auto same = std::ranges::find_if(known, [&](const recall::artifact& other) {
    return drawn.id.empty() ? wording_key(other.conclusion) == wording_key(drawn.conclusion)
                            : other.id == drawn.id;
  });
  if (same != known.end() && wording_key(same->conclusion) != wording_key(drawn.conclusion))
    return fail(errc::refused, "the artifact {} has another conclusion; choose another --id",
                same->id);
  if (same == known.end()) {
    if (drawn.id.empty())
      drawn.id = continuity::artifact_id_for(drawn.conclusion);
    drawn.path = format("{}/{}.md", recall::artifact_folder, drawn.id);
    if (storage::stamp_of(where.repo().root / drawn.path))
      return fail(errc::refused, "{} exists; choose another --id", drawn.path);
  } else {
    // Drawn again, it holds again, and keeps what it had.
    drawn.id = same->id;
    drawn.path = same->path;
    for (const auto list : {&recall::artifact::evidence, &recall::artifact::invalidates_when})
      for (const auto& text : (*same).*list)
        add_once(drawn.*list, text);
    drawn.body = drawn.body.empty() ? same->body : drawn.body;
    drawn.confidence = drawn.confidence ? drawn.confidence : same->confidence;
  }
  const auto file = where.repo().root / drawn.path;
  auto remarks = continuity::record_checkout(drawn, where);
  GITMEM_TRY(auto before, storage::read_file_or_empty(file));
  put_file write{drawn.path, continuity::encode_artifact(drawn, where.now), std::move(before)};
  return decision<kept_report>{
      {{where.repo(), "umx: add the artifact " + drawn.id, {std::move(write)}}},
      {drawn.id, file, std::move(remarks)}};
}

}  // namespace gitmem::curate
