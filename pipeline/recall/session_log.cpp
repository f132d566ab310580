#include "pipeline/recall/session_log.hpp"

#include <charconv>

#include "config/json.hpp"
#include "pipeline/facts/command_rules.hpp"
#include "storage/index/terms.hpp"
#include "storage/os/lock.hpp"
#include "storage/state/stats_log.hpp"
#include "storage/state/usage.hpp"

// One record a line, with tabs between its fields:
//   said ID REASON REPO SIGN...      a sign is hashes with commas between them
//   used ID
//   asked ID                         the person asked for what the fact says
//   known HASH,...                   terms that the person or the agent has typed
//   met HASH
//   passed TOKENS
//   compacted

namespace gitmem::recall {
namespace {

constexpr std::size_t default_context_window = 200'000;
constexpr std::chrono::milliseconds patience{50};
constexpr std::chrono::days kept_for{30};
constexpr std::size_t bytes_of_action_read = 1024;
/// Every hook of the session reads them again.
constexpr std::size_t most_known_terms = 600;

fs::path folder_of(const workspace& where) {
  const bool in_project = where.has_project() && storage::is_folder(where.repo().root);
  return where.repo(in_project ? repo_kind::project : repo_kind::user).root / "local/said";
}

fs::path file_of(std::string_view session, const workspace& where) {
  return folder_of(where) / format("{:016x}.log", stable_hash(session));
}

template <class Number>
Number number_in(std::string_view digits) {
  Number value = 0;
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

std::vector<std::uint32_t> hashes_of(std::string_view text) {
  std::vector<std::uint32_t> hashes;
  for (const auto& term : storage::terms_of(text))
    hashes.push_back(static_cast<std::uint32_t>(stable_hash(term)));
  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

std::vector<std::uint32_t> action_of(const cue& asked) {
  return hashes_of(
      format("{} {}", head_bytes(asked.command, bytes_of_action_read), join(asked.paths, " ")));
}

bool shows_any(const std::vector<std::uint32_t>& typed,
               const std::vector<std::vector<std::uint32_t>>& signs) {
  return std::ranges::any_of(signs, [&](const auto& hashes) {
    return !hashes.empty() && std::ranges::includes(typed, hashes);
  });
}

bool is_at_its_command(reason why) {
  return why == reason::command || why == reason::error;
}

bool is_at_work(reason why) {
  return is_at_its_command(why) || why == reason::words || why == reason::path ||
         why == reason::skill;
}

}  // namespace

session_log::session_log(const workspace& where, std::string session)
    : where_{where}, session_{std::move(session)} {
  if (session_.empty())
    return;
  file_ = file_of(session_, where);
  if (auto lock = storage::lock_file(file_, patience))
    lock_ = std::move(*lock);
  const auto content = storage::read_file(file_).value_or("");
  for (const auto line : lines_of(content))
    replay(line);
}

void session_log::replay(std::string_view line) {
  constexpr std::size_t first_sign = 4;
  const auto fields = split(line, "\t");
  ++lines_;
  if (line == "compacted") {
    for (auto& [id, known] : memos_) {
      known.times = 0;
      known.at_its_command = false;
    }
  } else if (fields.size() == 2 && fields[0] == "passed") {
    tokens_ += number_in<std::size_t>(fields[1]);
  } else if (fields.size() == 2 && fields[0] == "known") {
    for (const auto hash : split(fields[1], ","))
      known_.insert(number_in<std::uint32_t>(hash));
  } else if (fields.size() == 2 && fields[0] == "met") {
    met_.emplace(fields[1]);
  } else if (fields.size() == 2 && fields[0] == "asked") {
    memos_[std::string{fields[1]}].signs.clear();
  } else if (fields.size() == 2 && fields[0] == "used") {
    memos_[std::string{fields[1]}].used = true;
  } else if (fields.size() >= first_sign && fields[0] == "said") {
    auto& known = memos_[std::string{fields[1]}];
    const auto why = from_name<reason>(fields[2]).value_or(reason::digest);
    known.said_at = tokens_;
    known.order = lines_;
    ++known.times;
    known.at_work = known.at_work || is_at_work(why);
    known.at_its_command = known.at_its_command || is_at_its_command(why);
    known.repo = from_name<repo_kind>(fields[3]).value_or(repo_kind::project);
    for (const auto field : std::span{fields}.subspan(first_sign)) {
      auto& hashes = known.signs.emplace_back();
      for (const auto hash : split(field, ","))
        hashes.push_back(number_in<std::uint32_t>(hash));
    }
  }
}

void session_log::write(const std::string& line) {
  replay(line);
  unsaved_.append(line).push_back('\n');
}

void session_log::observe(const cue& asked) {
  if (session_.empty())
    return;
  note_what_is_typed(asked);
  if (memos_.empty())
    return;
  if (asked.after_compaction)
    write("compacted");
  const auto own = estimate_tokens(asked.prompt) + estimate_tokens(asked.output);
  const bool is_new_turn = asked.when == moment::prompt || asked.when == moment::before_tool;
  write(format(
      "passed\t{}",
      own + (is_new_turn ? static_cast<std::size_t>(where_.settings.turn_token_estimate) : 0)));
  record_uses(asked);
}

void session_log::note_what_is_typed(const cue& asked) {
  const auto prompt = hashes_of(head_bytes(asked.prompt, bytes_of_action_read));
  for (const auto& [id, known] : memos_)
    if (!known.used && shows_any(prompt, known.signs))
      write(format("asked\t{}", id));
  std::string fresh;
  for (const auto& hashes : {prompt, action_of(asked)})
    for (const auto hash : hashes)
      if (known_.size() < most_known_terms && !known_.contains(hash))
        fresh += format("{},", hash);
  if (!fresh.empty())
    write("known\t" + fresh);
}

void session_log::record_uses(const cue& asked) {
  const auto action = action_of(asked);
  for (const auto& [id, known] : memos_)
    if (!known.used && shows_any(action, known.signs)) {
      write(format("used\t{}", id));
      unsaved_uses_[known.repo] +=
          json::object({{"id", id}, {"ts", iso_time(where_.now)}, {"session", session_}}).dump() +
          '\n';
    }
}

bool session_log::may_say(const remark& next, const cue& asked) const {
  const auto found = memos_.find(one_line(next.id));
  if (found == memos_.end() || found->second.times == 0)
    return true;
  const auto& known = found->second;
  if (is_at_its_command(next.why) && !known.at_its_command)
    return true;
  const auto window = static_cast<double>(asked.context_window.value_or(default_context_window));
  return known.used && known.times <= where_.settings.max_refreshes_per_fact &&
         static_cast<double>(tokens_ - known.said_at) >=
             where_.settings.refresh_window_pct * window;
}

void session_log::add(const remark& said) {
  if (session_.empty())
    return;
  auto line = format("said\t{}\t{}\t{}", one_line(said.id), name(said.why), name(said.repo));
  const auto signs = said.item ? facts::signs_of_use(*said.item) : strings{};
  // What was typed before the agent was told is no sign that it listened.
  for (const auto& text : signs)
    if (const auto hashes = hashes_of(text); !std::ranges::includes(known_, hashes)) {
      line += '\t';
      for (const auto hash : hashes)
        line += format("{},", hash);
    }
  unsaved_.append(line).push_back('\n');
}

bool session_log::has_met(std::string_view what) const {
  return met_.contains(hex_hash(what));
}

void session_log::meet(std::string_view what) {
  if (!session_.empty() && !has_met(what))
    write("met\t" + hex_hash(what));
}

strings session_log::working_set() const {
  std::multimap<std::pair<bool, std::size_t>, std::string, std::greater<>> in_order;
  for (const auto& [id, known] : memos_)
    if (known.used || known.at_work)
      in_order.emplace(std::pair{known.used, known.order}, id);
  strings ids;
  for (auto& [place, id] : in_order)
    ids.push_back(std::move(id));
  return ids;
}

void session_log::save() const {
  if (!unsaved_.empty())
    std::ignore = storage::append_to_file(file_, unsaved_);
  for (const auto& [repo, lines] : unsaved_uses_) {
    std::ignore = storage::append_to_file(where_.repo(repo).root / storage::usage_log, lines);
    storage::add_counts({{storage::counter::used, {}, lines_of(lines).size()}}, where_);
  }
}

void remove_session_log(std::string_view session, const workspace& where) {
  std::error_code missing;
  fs::remove(file_of(session, where), missing);
}

void sweep_session_logs(const workspace& where) {
  const auto folder = folder_of(where);
  const auto is_older = [&](const fs::path& file, std::chrono::days age) {
    return storage::stamp_of(file).value_or(file_stamp{}).modified() < where.now - age;
  };
  const auto marker = folder / "swept";
  if (!storage::is_folder(folder) || !is_older(marker, std::chrono::days{1}))
    return;
  std::ignore = storage::replace_file(marker, "");
  std::error_code ignored;
  for (const auto& file : storage::list_files(folder, ".log"))
    if (is_older(folder / file, kept_for))
      fs::remove(folder / file, ignored);
}

}  // namespace gitmem::recall
