#include "pipeline/code_history/messages.hpp"

#include <algorithm>
#include <deque>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/model/repo.hpp"
#include "pipeline/code_history/policy.hpp"

namespace gitmem::code_history {
namespace {

constexpr std::size_t most_entities = 12;
/// The files of a larger commit are not what it is about.
constexpr std::size_t most_files_as_entities = 6;

/// The lines of one role in `messages.txt`.
class message_rules {
 public:
  message_rules(std::string_view role, RE2::Anchor anchor) : anchor_{anchor} {
    for (const auto line : config::embedded_lines("history/messages.txt"))
      if (const auto words = split(line); words[0] == role) {
        values_.push_back(words[1]);
        patterns_.emplace_back(format("(?i){}", std::string_view{words[2].begin(), line.end()}));
      }
  }

  /// Of the first line that matches; empty if none does.
  std::string_view value_for(std::string_view text) const {
    for (std::size_t n = 0; n < patterns_.size(); ++n)
      if (patterns_[n].Match(text, 0, text.size(), anchor_, nullptr, 0))
        return values_[n];
    return {};
  }
  const RE2& first() const { return patterns_.front(); }

 private:
  RE2::Anchor anchor_;
  std::vector<std::string_view> values_;
  std::deque<RE2> patterns_;
};

/// `[PAY-12] feat(cart)!: keep coupons` has the type `feat` and the scope `cart`. A word before the
/// colon that is no type, as in `cart: keep coupons`, is the scope.
struct subject_parts {
  std::string_view type;
  std::optional<commit_category> category;
  std::string_view scope;
  std::string_view description;
  bool breaks = false;

  explicit subject_parts(std::string_view subject) {
    static const RE2 lead{R"((?:\[[^\]]{1,30}\]:? *|[A-Z]{2,}-\d+:? +|:\w+: *|[\pS\pM]+ +)*)"};
    static const RE2 label{R"(([\w./-]{1,30})(?:\(([^)]*)\))?(!?): *)"};
    static const message_rules types{"type", RE2::ANCHOR_BOTH};
    re2::StringPiece rest{subject};
    RE2::Consume(&rest, lead);
    std::array<re2::StringPiece, 3> groups;
    if (auto after = rest; RE2::Consume(&after, label, groups.data(), &groups[1], &groups[2]) &&
                           !after.starts_with(":") && !after.starts_with("//")) {
      rest = after;
      RE2::Consume(&rest, lead);
      type = {groups[0].data(), groups[0].size()};
      category = from_name<commit_category>(types.value_for(type));
      scope = category ? std::string_view{groups[1].data(), groups[1].size()} : type;
      breaks = !groups[2].empty();
    }
    description = {rest.data(), rest.size()};
  }
};

bool is_product(const changed_file& file) {
  return !is_of_kind(file.path, path_kind::test) && !is_of_kind(file.path, path_kind::document) &&
         !file.path.starts_with('.');
}

/// A plain message whose commit brings new code, and moves none, adds something whatever its verb.
commit_category plain_category(const project_commit& commit, std::string_view description) {
  static const message_rules verbs{"verb", RE2::ANCHOR_START};
  const auto said = from_name<commit_category>(verbs.value_for(description));
  if (said && said != commit_category::feat)
    return *said;
  const auto& files = commit.files;
  if (!files.empty() && std::ranges::none_of(files, is_product)) {
    const auto all_are = [&](path_kind kind) {
      return std::ranges::all_of(files,
                                 [&](const auto& file) { return is_of_kind(file.path, kind); });
    };
    if (all_are(path_kind::test))
      return commit_category::test;
    if (!said)
      return all_are(path_kind::document) ? commit_category::docs : commit_category::other;
  }
  const bool brings_code = commit.parents == 1 &&
                           !contains(files, file_change::deleted, &changed_file::how) &&
                           std::ranges::any_of(files, [](const changed_file& file) {
                             return file.how == file_change::added && is_product(file);
                           });
  static const RE2 only_changes{
      R"((?i)(?:update|change|improve|tweak|adjust|merge|bump)(?:s|e?d)?\b.*)"};
  return said || (brings_code && !RE2::FullMatch(description, only_changes))
             ? commit_category::feat
             : commit_category::other;
}

observation observation_of(const project_commit& commit, bool breaks) {
  static const message_rules kinds{"kind", RE2::UNANCHORED};
  using enum observation;
  // In the order of `commit_category`.
  constexpr std::array by_category{what_changed, what_changed, problem_solution,
                                   how_it_works, what_changed, trade_off,
                                   discovery,    what_changed, problem_solution};
  if (breaks || contains(commit.body, "BREAKING CHANGE"))
    return gotcha;
  return from_name<observation>(kinds.value_for(commit.subject))
      .value_or(by_category.at(static_cast<std::size_t>(commit.category)));
}

std::string feature_name(std::string_view description) {
  static const RE2 padding{
      R"((?i)^(?:(?:add|implement|introduce|create)(?:s|e?d|ing)? +(?:an? +|the +)?)|\s*\(#\d+\)$|\.$)"};
  std::string name{description};
  RE2::GlobalReplace(&name, padding, "");
  return name;
}

bool is_code_word(std::string_view word) {
  static const RE2 shape{
      R"([A-Za-z_][\w./:-]*(?:[a-z0-9][A-Z][a-z]|\w_\w|\w::\w|\w/\w+[./]\w|\w\.[a-z]{2,4}$)[\w./:-]*|[A-Z]{2,}-\d+)"};
  return word.size() > 3 && !contains(word, "://") && RE2::FullMatch(word, shape);
}

}  // namespace

strings code_words(std::string_view text) {
  constexpr std::size_t longest = 80;
  strings words;
  for (const auto typed : split(head_bytes(text, 2000), " \t\n,;()[]{}<>\"'")) {
    const auto word = trim(typed, "`*.:!?");
    const bool is_quoted = typed.starts_with('`') && typed.find('`', 1) != std::string_view::npos;
    if (words.size() < most_entities && word.size() <= longest &&
        ((is_quoted && word.size() > 2) || is_code_word(word)))
      add_once(words, word);
  }
  return words;
}

void classify(project_commit& commit) {
  const subject_parts parts{commit.subject};
  commit.category = parts.category ? *parts.category : plain_category(commit, parts.description);
  if (contains(commit.body, "This reverts commit ") && commit.parents == 1 &&
      (commit.category == commit_category::other || parts.description.starts_with("Reapply")))
    commit.category = commit_category::revert;
  commit.kind = observation_of(commit, parts.breaks);
  if (commit.category == commit_category::feat && removed_by(commit.subject).empty())
    commit.feature = feature_name(parts.description);

  add_once(commit.entities, parts.scope);
  for (const auto& word : code_words(format("{}\n{}", parts.description, commit.body)))
    add_once(commit.entities, word);
  if (commit.files.size() <= most_files_as_entities)
    for (const auto& file : commit.files)
      add_once(commit.entities, one_line(file.path.substr(file.path.rfind('/') + 1)));
}

std::string_view description_of(std::string_view subject) {
  return subject_parts{subject}.description;
}

std::string noise_in_subject(std::string_view subject) {
  static const message_rules noise{"noise", RE2::ANCHOR_BOTH};
  const subject_parts parts{subject};
  if (lower(parts.type) == "style")
    return "a format commit";
  if (parts.category == commit_category::feat)
    return "";
  const bool label_is_part = !parts.type.empty() && !parts.category;
  auto reason = noise.value_for(parts.description);
  if (reason.empty() && label_is_part && lower(parts.type).starts_with("typo"))
    reason = noise.value_for(subject);
  return replace_all(reason, "-", " ");
}

bool only_announces(std::string_view subject) {
  static const message_rules plans{"plan", RE2::ANCHOR_BOTH};
  const subject_parts parts{subject};
  return !plans.value_for(subject).empty() || !plans.value_for(parts.description).empty();
}

std::string removed_by(std::string_view subject) {
  static const message_rules removals{"removal", RE2::ANCHOR_BOTH};
  std::string removed;
  if (!RE2::FullMatch(subject, removals.first(), &removed))
    RE2::FullMatch(description_of(subject), removals.first(), &removed);
  return removed;
}

revert_claim claim_of(const project_commit& revert) {
  static const RE2 hash{R"((?i)\b(?:reverts?|refs?:) (?:commit )?([0-9a-f]{7,64})\b)"};
  static const RE2 quoted{
      R"re((?i)(?:revert\w*|reapply|roll(?:ed)? ?back|back(?:ed)? out)(?:\(.*?\))?:? +(?:"(.*)".*|(.*)))re"};
  static const RE2 boilerplate{
      R"((?im)this reverts commit \w+(?:, reversing\s+changes made to \w+)?[.,]?|^\w+(?:-\w+)+: .*$|^(?:fix|clos|resolv|ref)\w*:? #\d+\W*$)"};
  revert_claim claim;
  const auto message = format("{}\n{}", revert.subject, revert.body);
  std::string found;
  for (re2::StringPiece rest{message}; RE2::FindAndConsume(&rest, hash, &found);)
    add_once(claim.hashes, lower(found));
  if (std::string plain; RE2::PartialMatch(revert.subject, quoted, &claim.subject, &plain))
    claim.subject += plain;
  auto reason = revert.body;
  RE2::GlobalReplace(&reason, boilerplate, "");
  claim.reason = one_line(reason);
  return claim;
}

}  // namespace gitmem::code_history
