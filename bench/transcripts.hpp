#pragma once

#include <random>

#include "bench/harness.hpp"

namespace gitmem::bench {

/// Writes a Claude Code session turn by turn. Its records have the fields and about the sizes of
/// real ones, so that a fifth of its bytes is stored.
class transcript {
 public:
  transcript(const machine& box, const fs::path& project, std::string name,
             timestamp started = now());

  const fs::path& file() const { return file_; }
  /// A request, and about `bytes` of the agent's talk, commands and edits.
  result<void> add_turn(std::size_t bytes);
  /// The same, and the request is a rule about `check-<name>`.
  result<void> add_rule(std::size_t bytes);

 private:
  result<void> add_turn(const std::string& request, std::size_t bytes);
  std::string prose(std::size_t lines);
  std::string record(std::string_view type, std::string_view rest);
  std::string reply(std::string_view block);
  std::string tool_call();

  fs::path file_;
  fs::path project_;
  std::string name_;
  timestamp time_;
  std::mt19937_64 random_;
  std::string last_record_;
};

/// A session of one turn with a rule. Returns its file.
result<fs::path> write_transcript(const machine& box, const fs::path& project,
                                  const std::string& name, std::size_t bytes);

/// A registered project with `sessions` small sessions that have been captured and not dreamed.
result<fs::path> add_work(const machine& box, const std::string& project, std::size_t sessions);

/// From a turn's `Stop` hook until another session's prompt brings its rule.
result<seconds> time_to_recall(const machine& box);

}  // namespace gitmem::bench
