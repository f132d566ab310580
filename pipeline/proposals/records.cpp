#include "pipeline/proposals/records.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::proposals {

std::string mark_of_id(std::string_view id) {
  return hex_hash(format("add|{}", id));
}

strings marks_of(const facts::fact_edit& edit) {
  const auto& item = subject_of(edit);
  if (!edit.before)
    return {mark_of_id(item.id), hex_hash("say|" + wording_key(item.text))};
  if (!edit.after)
    return {hex_hash("remove|" + item.id)};
  return {hex_hash(format("revise|{}|{}|{}|{}|{}|{}", item.id, wording_key(item.text),
                          storage::path_of(item.place), item.strength,
                          item.task ? name(*item.task) : "", item.superseded_by))};
}

void rulings::read(std::string_view lines) {
  for (const auto& record : storage::parse_records(lines)) {
    for (auto& mark : record["marks"].texts())
      marks_.insert(std::move(mark));
    if (!record["head"].is_text())
      continue;
    heads_.insert(record["head"].text());
    if (const auto number = record["pr"].integer())
      numbers_.insert(static_cast<std::size_t>(*number));
  }
}

append_line rulings::add(const ruling& made, timestamp when) {
  auto line = json::object({{"branch", made.branch},
                            {"head", json::text_or_null(made.head)},
                            {"pr", made.number > 0 ? json{made.number} : json{}},
                            {"outcome", name(made.outcome)},
                            {"marks", made.marks},
                            {"ts", iso_time(when)}})
                  .dump();
  read(line);
  return {verdicts_file, std::move(line)};
}

bool rulings::has_rejected(const facts::fact_edit& edit) const {
  return !edit.restores && std::ranges::any_of(marks_of(edit), [&](const std::string& mark) {
    return marks_.contains(mark);
  });
}

delta rulings::without_rejected(const delta& changes) const {
  strings ids;
  for (const auto& edit : changes.facts.all())
    if (has_rejected(edit))
      ids.push_back(subject_of(edit).id);
  return without(changes, ids);
}

append_line audit_record(std::string_view event, const proposal& about,
                         const review_verdict& verdict, std::string_view tier, timestamp when) {
  return {audit_file, json::object({{"run_id", "review-" + lower(new_id(when))},
                                    {"tier", tier},
                                    {"event", event},
                                    {"status", "completed"},
                                    {"ts", iso_time(when)},
                                    {"branch", about.branch},
                                    {"pr_number", about.number > 0 ? json{about.number} : json{}},
                                    {"head_sha", about.head},
                                    {"action", name(verdict.action)},
                                    {"reviewer", verdict.reviewer},
                                    {"reason", verdict.reason}})
                          .dump()};
}

}  // namespace gitmem::proposals
