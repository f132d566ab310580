#include "pipeline/dream/gather/watermarks.hpp"

#include "config/json.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::dream::gather {
namespace {

constexpr auto watermark_file = "local/dreamed.tsv";
constexpr auto dream_state = "meta/dream-state.json";
constexpr std::string_view to_repeat = "again";
/// Stands between a session's state and its seal.
constexpr char sealed = '+';
constexpr auto lint_state = "meta/lint-state.json";

std::optional<timestamp> read_time(const fs::path& file, std::string_view key) {
  return parse_time(storage::read_json(file)[key].text());
}

}  // namespace

dream_times read_dream_times(const repo_ref& repo) {
  return {read_time(repo.root / dream_state, "last_dream"),
          read_time(repo.root / lint_state, "last_lint")};
}

put_file record_dream(timestamp when) {
  return {dream_state,
          json::object({{"last_dream", iso_time(when)}, {"session_count", 0}}).pretty()};
}

put_file record_full_pass(timestamp when) {
  return {lint_state, json::object({{"last_lint", iso_time(when)}}).pretty()};
}

result<watermarks> watermarks::read(const repo_ref& repo, selection wanted) {
  watermarks read;
  read.takes_all_ = !wanted.only;
  read.wanted_ = std::move(wanted);
  GITMEM_TRY(read.as_read_, storage::read_file_or_empty(repo.root / watermark_file));
  for (const auto line : lines_of(read.as_read_))
    if (const auto fields = split(line, "\t"); fields.size() == 2)
      read.marks_.emplace(fields[0], mark{std::string{fields[1]}});
    else if (fields.size() == 4)
      read.marks_.emplace(
          fields[0], mark{std::string{fields[1]}, parse_time(fields[2]), std::string{fields[3]}});
  return read;
}

bool watermarks::is_news(const std::string& name, std::string_view state) const {
  if ((wanted_.only && !contains(*wanted_.only, name)) || contains(wanted_.without, name))
    return false;
  const auto known = marks_.find(name);
  return known == marks_.end() || known->second.state != state ||
         (known->second.set_aside && known->second.set_aside <= wanted_.retries_until);
}

bool watermarks::advance(std::string_view name, std::string state) {
  auto key = one_line(name);
  if (!is_news(key, state))
    return false;
  marks_[key] = {state};
  advanced_.push_back({std::move(key), std::move(state)});
  return true;
}

std::string_view watermarks::marked_state(const std::string& name) const {
  const auto known = marks_.find(name);
  return known == marks_.end() ? std::string_view{} : known->second.state;
}

std::string watermarks::state_to_mark(const session_file& file) const {
  const auto marked = marked_state(file.id);
  return file.archived && !marked.empty() && marked != to_repeat
             ? std::string{marked.substr(0, marked.find(sealed))}
             : state_of(file.stamp);
}

bool watermarks::is_news(const session_file& file) const {
  auto state = state_to_mark(file);
  if (const auto seal = seal_of(file.id); wanted_.of_turn && !seal.empty())
    state += format("{}{}", sealed, seal);
  return is_news(file.id, state);
}

void watermarks::advance(const session_file& file, std::string_view seal) {
  const auto state = state_to_mark(file);
  marks_[file.id] = {seal.empty() ? state : format("{}{}{}", state, sealed, seal)};
  advanced_.push_back({file.id, state});
}

std::string_view watermarks::seal_of(const std::string& id) const {
  const auto marked = marked_state(id);
  const auto at = marked.find(sealed);
  return at == std::string_view::npos ? "" : marked.substr(at + 1);
}

void watermarks::repeat(const std::string& id) {
  if (const auto known = marks_.find(id); known != marks_.end()) {
    known->second = {std::string{to_repeat}};
    has_repeats_ = true;
  }
}

bool watermarks::is_repeated(const std::string& id) const {
  return marked_state(id) == to_repeat;
}

bool watermarks::has_advanced() const {
  return !advanced_.empty() || has_repeats_ ||
         std::ranges::any_of(marks_, [this](const auto& each) { return is_gone(each.second); });
}

bool watermarks::is_gone(const mark& known) const {
  return takes_all_ && known.set_aside && *known.set_aside <= wanted_.retries_until;
}

void watermarks::set_aside(const failed_input& failing) {
  marks_[failing.what.name] = {failing.what.state, failing.since, one_line(failing.reason)};
}

std::vector<failed_input> watermarks::failed_inputs() const {
  std::vector<failed_input> all;
  for (const auto& [name, known] : marks_)
    if (known.set_aside)
      all.push_back({{name, known.state}, known.reason, *known.set_aside});
  return all;
}

put_file watermarks::store() const {
  std::string content;
  for (const auto& [name, known] : marks_)
    if (!known.set_aside)
      content += format("{}\t{}\n", name, known.state);
    else if (!is_gone(known))
      content +=
          format("{}\t{}\t{}\t{}\n", name, known.state, iso_time(*known.set_aside), known.reason);
  return {watermark_file, std::move(content), as_read_};
}

result<std::size_t> count_undreamed(const repo_ref& repo) {
  GITMEM_TRY(const auto marks, watermarks::read(repo, {.of_turn = strings{}}));
  return static_cast<std::size_t>(std::ranges::count_if(
      storage::list_sessions(repo), [&](const session_file& file) { return marks.is_news(file); }));
}

std::string state_of(const file_stamp& stamp) {
  return format("{}@{}", stamp.size, stamp.modified_ns);
}

}  // namespace gitmem::dream::gather
