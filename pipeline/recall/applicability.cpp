#include "pipeline/recall/applicability.hpp"

#include <fnmatch.h>

#include "pipeline/facts/eligibility.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_passages.hpp"
#include "storage/os/files.hpp"

namespace gitmem::recall {
namespace {

#ifdef __APPLE__
constexpr std::string_view this_system = "macos";
#else
constexpr std::string_view this_system = "linux";
#endif

std::string system_named(std::string_view word) {
  auto lowered = lower(word);
  return contains(names("mac", "macbook", "darwin", "osx"), lowered) ? "macos" : lowered;
}

bool fits(const std::string& pattern, const std::string& actual) {
  return pattern.empty() || ::fnmatch(pattern.c_str(), actual.c_str(), FNM_CASEFOLD) == 0;
}

bool is_named_in(std::string_view prompt, std::string_view condition) {
  return std::ranges::any_of(split(prompt, " \t\r\n,.?!()'\""), [&](std::string_view word) {
    return system_named(word) == system_named(condition);
  });
}

/// Whether the file still has the fact as the index knows it.
bool is_still_in(std::string_view content, const fact& item) {
  return std::ranges::any_of(storage::passages_of(content), [&](const storage::passage& each) {
    if (!contains(each.fact_line, item.text))
      return false;
    const auto read = storage::decode_fact(each.fact_line, item.place);
    return read && read->text == item.text && read->superseded_by.empty() &&
           read->task == item.task;
  });
}

}  // namespace

bool applies(const fact& item, const cue& asked, const workspace& where) {
  const auto& [env, os, machine, branch] = item.applies_to;
  const auto& topic = item.place.topic;
  const auto meets = [&](const std::string& condition, const std::string& actual) {
    return fits(condition, actual) || is_named_in(asked.prompt, condition);
  };
  if (item.place.scope == fact_scope::tool && !fits(topic, asked.client))
    return false;
  if (item.place.scope == fact_scope::machine && topic != topic_name(where.machine) &&
      !meets(topic, where.machine))
    return false;
  return meets(system_named(os), std::string{this_system}) && meets(machine, where.machine) &&
         (fits(branch, where.branch) ||
          (!text::is_plain(branch) && is_named_in(asked.prompt, branch)));
}

std::optional<omission> vetting::objection(const remark& next) {
  if (is_withdrawn(next))
    return omission::withdrawn;
  if (!next.item || next.why == reason::requested)
    return std::nullopt;
  const auto& item = *next.item;
  if (item.expires && *item.expires <= where_.now)
    return omission::expired;
  if (item.task && !is_open_task(item))
    return omission::closed;
  if (!applies(item, asked_, where_))
    return omission::elsewhere;
  if (!facts::has_earned_its_place(item))
    return omission::unearned;
  if (facts::is_stale(item, where_))
    return omission::stale;
  return std::nullopt;
}

bool vetting::is_withdrawn(const remark& next) {
  if (next.index == nullptr)
    return false;
  const auto [file, is_first_look] = changed_files_.try_emplace({next.repo, next.source});
  auto& content = file->second;
  if (is_first_look && !next.index->has_current_file(next.row)) {
    index_behind_ = true;
    content =
        next.item ? storage::read_file(next.index->repo().root / next.source).value_or("") : "";
  }
  if (!next.item)
    return content.has_value();
  return (content && !is_still_in(*content, *next.item)) || is_buried(*next.item, *next.index);
}

bool vetting::is_buried(const fact& item, const storage::index_reader& index) {
  const auto [known, is_first_look] = graveyards_.try_emplace(index.repo().kind);
  auto& kept_out = known->second;
  if (is_first_look && !index.knows_graveyard()) {
    index_behind_ = true;
    kept_out = storage::graveyard::read(index.repo(), where_.now).value_or(storage::graveyard{});
  }
  return kept_out && kept_out->hides(item);
}

}  // namespace gitmem::recall
