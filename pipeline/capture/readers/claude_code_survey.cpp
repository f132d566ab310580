#include <ranges>
#include <unordered_map>

#include "pipeline/capture/readers/claude_code.hpp"
#include "pipeline/capture/typed_text.hpp"

namespace gitmem::capture::claude_code {
namespace {

std::string words_of(node content) {
  std::string words{content.text()};
  for (const auto& block : content.items())
    words += block["text"].text();
  return words;
}

bool is_prompt(node record) {
  return record["type"].text() == "user" && is_typed(record) &&
         std::ranges::none_of(record["message"]["content"].items(),
                              [](node block) { return block["type"].text() == "tool_result"; });
}

/// The records as the tree that their `parentUuid`s make. A rewind leaves the old turns in the
/// file, and hangs the next prompt on the message that the first of them hung on.
class record_tree {
 public:
  record_tree(const cursor& last, log_survey& found)
      : goes_on_{last.offset > 0}, last_read_{last.last_record}, found_{found} {
    found_.last_record = last_read_;
  }

  /// False if the record only repeats an earlier one.
  bool add(node record, std::uint64_t start) {
    const std::string id{record["uuid"].text()};
    has_checkpoints_ = has_checkpoints_ || record["type"].text() == "file-history-snapshot";
    if (id.empty() || record["isSidechain"].is_true()) {
      entries_.push_back({.start = start, .parent = latest_});
      return true;
    }
    const auto time = record["timestamp"].time();
    if (const auto known = by_id_.find(id); known != by_id_.end() &&
                                            entries_[known->second].start &&
                                            entries_[known->second].time == time) {
      leave_out(start);
      return false;
    }
    link(record, {.start = start, .time = time, .is_prompt = is_prompt(record)});
    by_id_[id] = *latest_;
    found_.last_record = id;
    return true;
  }

  void leave_out_rewound() {
    std::unordered_map<std::size_t, std::size_t> last_prompts;  // by their anchor
    for (const auto n : std::views::iota(std::size_t{0}, entries_.size()) | std::views::reverse) {
      const auto& each = entries_[n];
      if (each.parent)
        entries_[*each.parent].last_use = std::max(entries_[*each.parent].last_use, each.last_use);
      if (each.is_prompt && each.parent)
        last_prompts.try_emplace(entries_[*each.parent].anchor, n);
    }
    for (auto& each : entries_) {
      if (!each.parent)
        continue;
      const auto& parent = entries_[*each.parent];
      // A branch that went on afterwards is a second terminal's.
      each.is_rewound =
          parent.is_rewound || (each.is_prompt && last_prompts.at(parent.anchor) > each.last_use);
      if (each.is_rewound && each.start) {
        leave_out(*each.start);
        found_.took_back = true;
      }
    }
  }

 private:
  struct entry {
    std::optional<std::uint64_t> start;  ///< None for a record that is only named as a parent.
    std::optional<timestamp> time;
    std::optional<std::size_t> parent;
    std::size_t anchor = 0;    ///< Itself if it is a message, else the nearest one above it.
    std::size_t last_use = 0;  ///< The latest record of its branch.
    bool is_prompt = false;
    bool is_scheduled = false;
    bool is_rewound = false;
  };

  void leave_out(std::uint64_t start) { found_.parts.back().left_out.insert(start); }

  std::optional<std::size_t> parent_of(node record) {
    const std::string id{record.first_of({"parentUuid", "logicalParentUuid"}).text()};
    // Logs also start new trees for other reasons, so only an edit of the first prompt counts.
    if (id.empty() && (!has_checkpoints_ || is_past_first_turn_))
      return std::nullopt;
    const auto [place, is_new] = by_id_.try_emplace(id, entries_.size());
    if (is_new) {
      if (!id.empty() && id == last_read_)
        latest_message_ = entries_.size();
      entries_.push_back({.anchor = entries_.size()});
    }
    return place->second;
  }

  void link(node record, entry added) {
    const auto type = record["type"].text();
    const auto subtype = record["subtype"].text();
    const bool is_message = type == "assistant" || subtype == "compact_boundary" ||
                            (type == "user" && !record["isMeta"].is_true());
    added.parent = parent_of(record);
    added.last_use = entries_.size();
    added.is_scheduled = subtype == "scheduled_task_fire";
    const auto above = added.parent ? entries_[*added.parent].anchor : entries_.size();
    added.anchor = is_message ? entries_.size() : above;
    const bool branches = added.parent && above != latest_message_;
    // A history that is written out again opens with a root that is no message.
    if (goes_on_ && (added.is_prompt ? branches : !is_message && !record["parentUuid"]))
      found_.reaches_back = true;
    if (added.is_prompt && added.parent) {
      is_past_first_turn_ = is_past_first_turn_ || entries_[above].start;
      if (entries_[*added.parent].is_scheduled)
        leave_out(*added.start);
    }
    found_.is_provisional = !is_message && branches;
    if (is_message)
      latest_message_ = entries_.size();
    latest_ = entries_.size();
    entries_.push_back(added);
  }

  bool goes_on_;
  std::string last_read_;
  log_survey& found_;
  std::vector<entry> entries_;
  std::unordered_map<std::string, std::size_t> by_id_;
  std::optional<std::size_t> latest_;
  std::optional<std::size_t> latest_message_;
  bool has_checkpoints_ = false;
  bool is_past_first_turn_ = false;
};

/// What is typed while the agent works is queued. If the running turn absorbs it, some versions
/// log only that it was removed from the queue.
class prompt_queue {
 public:
  explicit prompt_queue(log_part& part) : part_{part} {}

  void add(node record, std::uint64_t start) {
    if (record["type"].text() == "queue-operation") {
      operate(record["operation"].text(), words_of(record["content"]), start);
    } else if (const auto attached = record["attachment"];
               attached["type"].text() == "queued_command") {
      drop_those_in(words_of(attached["prompt"]));
    } else if (!waiting_.empty() && record["type"].text() == "user") {
      if (!drop_those_in(words_of(record["message"]["content"])) && is_prompt(record))
        settle();
    }
  }

  bool is_empty() const { return waiting_.empty(); }

  /// No other record will hold what is still waiting.
  void settle() {
    for (const auto& each : std::exchange(waiting_, {}))
      if (each.was_removed)
        part_.left_out.erase(each.start);
  }

 private:
  struct prompt {
    std::uint64_t start = 0;
    std::string text;
    bool was_removed = false;
  };

  /// Background tasks report through the same queue, in older versions as JSON.
  static bool is_from_person(std::string_view text) {
    return !text.starts_with("{\"") && !slash_arguments(text) && !typed_words(text).empty();
  }

  void operate(std::string_view operation, std::string_view content, std::uint64_t start) {
    constexpr std::size_t most_waiting = 100;
    const auto text = trim(content);
    part_.left_out.insert(start);
    if (waiting_.size() == most_waiting)
      settle();
    if (operation == "enqueue" && is_from_person(text))
      waiting_.push_back({start, std::string{text}});
    else if (operation == "popAll")  // back into the editor
      drop_those_in(text);
    else if (operation == "remove")
      for (auto& each : waiting_)
        each.was_removed = each.was_removed || text.empty() || text == each.text;
  }

  bool drop_those_in(std::string_view text) {
    const auto is_in_text =
        [lines = format("\n{}\n", trim(without_reminders(std::string{text})))](const prompt& each) {
          return contains(lines, format("\n{}\n", each.text));
        };
    return std::erase_if(waiting_, is_in_text) > 0;
  }

  log_part& part_;
  std::vector<prompt> waiting_;
};

}  // namespace

result<log_survey> survey(const transcript& source, const cursor& last) {
  log_survey found{{{source.file, last.offset}}};
  auto& part = found.parts.back();
  record_tree tree{last, found};
  prompt_queue queue{part};
  const auto look = [&](node record, std::uint64_t start) {
    if (tree.add(record, start))
      queue.add(record, start);
  };
  GITMEM_TRY(part.to, for_each_record_in(part.file, part.from, part.to, look));
  found.is_provisional = found.is_provisional || !queue.is_empty();
  queue.settle();
  tree.leave_out_rewound();
  return found;
}

}  // namespace gitmem::capture::claude_code
