#include "pipeline/gather/watermarks.hpp"

#include "config/json.hpp"
#include "storage/files.hpp"
#include "storage/records.hpp"

namespace gitmem::gather {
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

result<watermarks> watermarks::read(const repo_ref& repo) {
  watermarks marks;
  GITMEM_TRY(marks.as_read_, storage::read_file_or_empty(repo.root / watermark_file));
  for (const auto line : lines_of(marks.as_read_))
    if (const auto fields = split(line, "\t"); fields.size() == 2)
      marks.states_.emplace(fields[0], fields[1]);
  return marks;
}

bool watermarks::advance(std::string_view input, std::string state) {
  auto& known = states_[one_line(input)];
  const bool is_news = known != state;
  known = std::move(state);
  has_advanced_ = has_advanced_ || is_news;
  return is_news;
}

bool watermarks::advance(const session_file& file) {
  // An archived session cannot grow, though its archive can.
  return !(file.archived && states_.contains(file.id)) && advance(file.id, state_of(file.stamp));
}

put_file watermarks::store() const {
  std::string content;
  for (const auto& [input, state] : states_)
    content += format("{}\t{}\n", input, state);
  return {watermark_file, std::move(content), as_read_};
}

std::string state_of(const file_stamp& stamp) {
  return format("{}@{}", stamp.size, stamp.modified_ns);
}

}  // namespace gitmem::gather
