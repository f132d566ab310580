#pragma once

#include "pipeline/report/card.hpp"

namespace gitmem::report {

struct task_card {
  fact_card fact;
  std::vector<choice> choices;
};
/// Open and closed ones, the newest first.
result<std::vector<task_card>> list_tasks(const source& from);

struct note_card {
  std::string id;
  note_kind kind = note_kind::document;
  std::string title;
  std::string body;
  std::string source;
  std::string status;
  strings tags;
  timestamp updated;
  bool local = false;
};

struct note_list {
  std::vector<note_card> notes;
  std::size_t total = 0;
};
/// Those that have all the words, the latest first. Leaves out those that are never searched.
result<note_list> list_notes(const std::string& words, std::size_t limit, const source& from);
result<note_card> show_note(const std::string& id, const source& from);

struct grave {
  std::string id;
  std::string text;  ///< Empty for a secret. Only a person is shown a private one.
  std::string reason;
  std::string author;
  timestamp created;
  std::optional<timestamp> expires;
  std::vector<choice> choices;
};
/// The tombstones that are in force and have all the words, the newest first.
result<std::vector<grave>> list_tombstones(const std::string& words, const source& from);

struct topic_line {
  std::string topic;
  std::size_t facts = 0;
  std::size_t fragile = 0;
  double average_strength = 0;
  std::size_t gap_signals = 0;
  std::optional<timestamp> newest;
  bool hotspot = false;
  bool gap = false;
};
/// What `meta/manifest.json` would say now, the largest topic first.
result<std::vector<topic_line>> read_manifest(const source& from);

struct conventions_text {
  std::string file;
  std::string markdown;
};
result<conventions_text> read_conventions(const source& from);

}  // namespace gitmem::report
