#include "pipeline/dream/gather/watermarks.hpp"

#include "config/json.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::dream::gather {
namespace {

constexpr auto watermark_file = "local/dreamed.tsv";
constexpr auto dream_state = "meta/dream-state.json";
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

bool watermarks::advance(std::string_view name, std::string state) {
  auto key = one_line(name);
  if (wanted_.only && !contains(*wanted_.only, key))
    return false;
  auto& known = marks_[key];
  if (known.state == state && (!known.set_aside || *known.set_aside > wanted_.retries_until))
    return false;
  known = {state};
  advanced_.push_back({std::move(key), std::move(state)});
  return true;
}

bool watermarks::advance(const session_file& file) {
  // An archived session cannot grow, though its archive can.
  const auto known = marks_.find(file.id);
  return advance(
      file.id, file.archived && known != marks_.end() ? known->second.state : state_of(file.stamp));
}

bool watermarks::has_advanced() const {
  return !advanced_.empty() ||
         std::ranges::any_of(marks_, [this](const auto& each) { return is_gone(each.second); });
}

bool watermarks::is_gone(const mark& known) const {
  return !wanted_.only && known.set_aside && *known.set_aside <= wanted_.retries_until;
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
  GITMEM_TRY(auto marks, watermarks::read(repo));
  for (const auto& file : storage::list_sessions(repo))
    marks.advance(file);
  return marks.advanced().size();
}

std::string state_of(const file_stamp& stamp) {
  return format("{}@{}", stamp.size, stamp.modified_ns);
}

}  // namespace gitmem::dream::gather
