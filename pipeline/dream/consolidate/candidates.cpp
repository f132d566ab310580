#include "pipeline/dream/consolidate/candidates.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/embedding/embedding.hpp"
#include "storage/codec/candidates.hpp"
#include "storage/os/files.hpp"

namespace gitmem::dream::consolidate {
namespace {

/// About those of 400 sessions.
constexpr std::size_t most_sightings = 4000;

bool is_same_sighting(const sighting& one, const sighting& other) {
  return one.seen.event == other.seen.event && one.text == other.text &&
         one.by_others == other.by_others;
}

}  // namespace

result<candidates> candidates::read(const workspace& where,
                                    const std::vector<extract::findings>& found) {
  candidates known;
  GITMEM_TRY(known.as_read_,
             storage::read_file_or_empty(where.repo().root / storage::candidates_file));
  known.all_ = storage::decode_sightings(known.as_read_);
  strings instructions;
  const auto add_instructions = [&](const std::vector<sighting>& sightings) {
    for (const auto& each : sightings)
      if (each.key.empty())
        instructions.push_back(each.text);
  };
  add_instructions(known.all_);
  for (const auto& session : found)
    add_instructions(session.sightings);
  known.meanings_ = embedding::meanings_of_instructions(instructions, where);
  return known;
}

const text::weighted_terms& candidates::terms_of(const std::string& text) {
  return terms_.try_emplace(text, text, meanings_).first->second;
}

std::string candidates::candidate_for(const sighting& seen) {
  const auto own_id = derived_id(seen.seen.time, format("seen {}{}", seen.key, seen.text));
  if (!seen.key.empty()) {
    const auto found = std::ranges::find(all_, seen.key, &sighting::key);
    return found == all_.end() ? own_id : found->candidate;
  }
  // The mean of the likeness to a candidate's words, so that it cannot drift by small steps.
  std::map<std::string_view, std::pair<double, double>> sums;
  const auto& terms = terms_of(seen.text);
  for (const auto& other : all_)
    if (other.key.empty()) {
      auto& [likeness, count] = sums[other.candidate];
      likeness += terms.likeness_to(terms_of(other.text));
      ++count;
    }
  std::string_view best = own_id;
  double highest = text::alike;
  for (const auto& [id, sum] : sums)
    if (const auto mean = sum.first / sum.second; mean >= highest) {
      highest = mean;
      best = id;
    }
  return std::string{best};
}

void candidates::replace(const std::string& session, std::vector<sighting> seen,
                         std::size_t from_event) {
  std::erase_if(all_, [&](const sighting& known) {
    if (known.seen.session != session)
      return false;
    if (known.seen.event < from_event) {
      // Read whole, the session would show a command or a mistake only once.
      std::erase_if(seen, [&](const sighting& each) {
        return is_same_sighting(each, known) ||
               (!each.key.empty() && each.key == known.key && each.text == known.text);
      });
      return false;
    }
    const auto again = std::ranges::find_if(
        seen, [&](const sighting& each) { return is_same_sighting(each, known); });
    if (again != seen.end()) {
      seen.erase(again);
      return false;
    }
    changed_.insert(known.candidate);
    doubted_.insert(known.candidate);
    return true;
  });
  for (auto& each : seen) {
    each.candidate = candidate_for(each);
    changed_.insert(each.candidate);
    if (each.kind == fact_kind::environment)
      doubted_.insert(each.candidate);
    const auto later = std::ranges::upper_bound(
        all_, each.seen.time, {}, [](const sighting& known) { return known.seen.time; });
    all_.insert(later, std::move(each));
  }
}

void candidates::note_successes(const extract::findings& found) {
  for (auto& each : all_)
    if (each.seen.time < found.started && each.worked_in.size() < sessions_that_disprove &&
        found.worked.contains(each.tried) && !contains(each.worked_in, found.session)) {
      each.worked_in.push_back(found.session);
      changed_.insert(each.candidate);
      doubted_.insert(each.candidate);
    }
}

std::map<std::string, candidate> candidates::changed() const {
  std::map<std::string, candidate> found;
  for (const auto& id : changed_)
    found[id];
  for (const auto& each : all_)
    if (const auto at = found.find(each.candidate); at != found.end())
      at->second.push_back(&each);
  return found;
}

put_file candidates::store() && {
  all_.erase(all_.begin(),
             all_.end() - static_cast<std::ptrdiff_t>(std::min(all_.size(), most_sightings)));
  return {storage::candidates_file, storage::encode_sightings(all_), std::move(as_read_)};
}

}  // namespace gitmem::dream::consolidate
