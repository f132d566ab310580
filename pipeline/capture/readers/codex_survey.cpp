#include <algorithm>

#include <re2/re2.h>

#include "pipeline/capture/readers/codex.hpp"

namespace gitmem::capture::codex {
namespace {

/// The part of a version 7 UUID that sorts by time; empty for any other id.
std::string_view time_in(std::string_view id) {
  static const re2::LazyRE2 version_7{"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f-]+"};
  return RE2::FullMatch(id, *version_7) ? id.substr(0, id.find("-7", 9)) : "";
}

/// A fork or a subagent may start with a copy of its parent's rollout, header and all, which is
/// stamped with the time of copying.
class parent_copy {
 public:
  bool holds(node record) {
    const auto payload = record["payload"];
    const auto time = record["timestamp"].time();
    const auto before = std::exchange(time_, time);
    if (record["type"].text() == "session_meta") {
      if (thread_.empty())
        thread_ = payload["id"].text();
      is_open_ = is_open_ || payload["id"].text() != thread_;
    } else if (const auto turn = is_open_ ? time_in(payload["turn_id"].text()) : "";
               !turn.empty() && !time_in(thread_).empty()) {
      has_dated_turns_ = true;
      is_open_ = turn < time_in(thread_);
    } else if (!has_dated_turns_ && time && before && *time - *before > longest_pause) {
      is_open_ = false;
    }
    return is_open_;
  }

  bool is_open() const { return is_open_; }

 private:
  static constexpr std::chrono::milliseconds longest_pause{500};

  std::string thread_;
  std::optional<timestamp> time_;
  bool is_open_ = false;
  bool has_dated_turns_ = false;
};

/// Counts turns as Codex does for a rollback: by the prompts that it showed.
class turn_stack {
 public:
  turn_stack(log_survey& found, bool goes_on) : found_{found}, goes_on_{goes_on} {}

  void add(node record, log_part& part, std::uint64_t start) {
    const auto payload = record["payload"];
    const auto type = payload["type"].text();
    if (type == "thread_rolled_back")
      return roll_back(
          static_cast<std::size_t>(std::max(0, payload["num_turns"].integer().value_or(0))));
    if (type == "user_message" ||
        (type == "item_completed" && payload["item"]["type"].text() == "UserMessage")) {
      // The prompt itself may lie before the cursor.
      if (prompt_ || !goes_on_ || !turns_.empty())
        turns_.push_back(prompt_.value_or(records_.size()));
      prompt_.reset();
    } else if (record["type"].text() == "response_item" && type != "ghost_snapshot") {
      prompt_ = payload["role"].text() == "user" ? std::optional{records_.size()} : std::nullopt;
    }
    if (record["type"].text() != "turn_context")  // It says where the next turn happens.
      records_.emplace_back(&part, start);
  }

 private:
  void roll_back(std::size_t count) {
    found_.took_back = true;
    found_.reaches_back = found_.reaches_back || (goes_on_ && count > turns_.size());
    for (; count > 0 && !turns_.empty(); --count, turns_.pop_back())
      for (; records_.size() > turns_.back(); records_.pop_back())
        records_.back().first->left_out.insert(records_.back().second);
    prompt_.reset();
  }

  log_survey& found_;
  bool goes_on_;
  std::vector<std::pair<log_part*, std::uint64_t>> records_;
  std::vector<std::size_t> turns_;  ///< The first record of each.
  std::optional<std::size_t> prompt_;
};

}  // namespace

result<node> header_of(const fs::path& file, document& parser) {
  node header;
  GITMEM_CHECK(for_each_line(file, 0, [&](const line& first) {
    header = parser.parse(first.text)["payload"];
    return trim(first.text).empty() ? then::go_on : then::stop;
  }));
  return header;
}

result<std::vector<log_part>> earlier_parts(const fs::path& file) {
  std::vector<log_part> parts;
  document parser;
  GITMEM_TRY(auto header, header_of(file, parser));
  const std::string thread{header["id"].text()};
  auto others = header["history_base"] ? rollouts_around(file) : paths{};
  while (const auto base = header["history_base"]) {
    // Despite its name, this is the last id in a rollout's file name.
    const auto rollout = base["thread_id"].text();
    const auto is_base = [&](const fs::path& other) {
      return contains(other.filename().native(), format("{}.jsonl", rollout));
    };
    const auto found = std::ranges::find_if(others, is_base);
    // The base of a fork is its parent's, and is that session.
    const bool is_own = found == others.end() ? rollout == thread || !header["forked_from_id"]
                                              : contains(found->filename().native(), thread);
    if (!is_own)
      break;
    if (found == others.end())
      return fail(errc::not_found, "{} goes on from the rollout {}, which is gone", file.string(),
                  rollout);
    parts.insert(parts.begin(), {.file = *found, .to = base["end_byte_offset"].size()});
    std::erase_if(others, is_base);
    GITMEM_TRY(header, header_of(parts.front().file, parser));
  }
  return parts;
}

result<log_survey> survey(const transcript& source, const cursor& last) {
  log_survey found;
  const bool goes_on = last.offset > 0;
  if (source.reverted && !goes_on) {
    GITMEM_TRY(found.parts, earlier_parts(source.file));
    found.took_back = true;
  }
  found.parts.push_back({source.file, last.offset});
  parent_copy copy;
  turn_stack turns{found, goes_on};
  for (auto& part : found.parts) {
    std::vector<std::uint64_t> legacy_scripts;
    bool logs_commands = false;
    const auto look = [&](node record, std::uint64_t start) {
      if (copy.holds(record))
        part.left_out.insert(start);
      else
        turns.add(record, part, start);
      if (record["type"].text() == "session_meta" && goes_on)
        found.reaches_back = true;
      const auto payload = record["payload"];
      if (is_script(payload) && !record["ordinal"])
        legacy_scripts.push_back(start);
      logs_commands = logs_commands || payload["type"].text() == "exec_command_end" ||
                      payload["item"]["type"].text() == "CommandExecution";
    };
    GITMEM_TRY(part.to, for_each_record_in(part.file, part.from, part.to, look));
    if (logs_commands)
      part.left_out.insert(legacy_scripts.begin(), legacy_scripts.end());
    else if (!legacy_scripts.empty())
      found.reaches_back = found.is_provisional = true;
  }
  found.is_provisional = found.is_provisional || copy.is_open();
  return found;
}

}  // namespace gitmem::capture::codex
