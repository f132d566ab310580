#include "pipeline/proposals/review/labels.hpp"

#include <algorithm>

#include "config/embedded.hpp"

namespace gitmem::proposals::review {
namespace {

bool reaches_every_project(const fact_place& place) {
  return place.repo == repo_kind::user || place.scope == fact_scope::user ||
         place.scope == fact_scope::tool || place.scope == fact_scope::machine;
}

std::string_view confidence_label(const std::vector<facts::fact_edit>& edits) {
  constexpr double high = 0.8;
  constexpr double medium = 0.5;
  constexpr double rounding = 1e-9;
  double sum = 0;
  for (const auto& edit : edits)
    sum += subject_of(edit).confidence;
  const auto mean = edits.empty() ? 1 : (sum / static_cast<double>(edits.size())) + rounding;
  return mean >= high ? label::confident : mean >= medium ? "confidence:medium" : "confidence:low";
}

}  // namespace

std::vector<storage::github::label> all_labels() {
  std::vector<storage::github::label> labels;
  for (const auto line : config::embedded_lines("govern/labels.txt")) {
    const auto fields = split(line, "|");
    labels.push_back({std::string{trim(fields.at(0))}, std::string{trim(fields.at(1))},
                      std::string{trim(fields.at(2))}});
  }
  return labels;
}

std::string state_label(proposal_state state) {
  return format("state: {}", name(state));
}

strings labels_for(const delta& changes, const proposal_kind& kind) {
  strings labels{format("type: {}", kind.type_label)};
  const auto edits = changes.facts.all();
  bool is_global = false;
  if (!changes.tombstones.empty())
    add_once(labels, label::deletion);
  for (const auto& edit : edits) {
    const auto& item = subject_of(edit);
    if (!edit.after)
      add_once(labels, label::deletion);
    else if (edit.before && edit.before->superseded_by != item.superseded_by)
      add_once(labels, label::supersession);
    else if (!edit.before && item.from.tool == "gap")
      add_once(labels, "type: gap-fill");
    for (const auto& place : {item.place, edit.before ? edit.before->place : item.place}) {
      is_global = is_global || reaches_every_project(place);
      if (place.shelf == fact_shelf::principles)
        add_once(labels, label::principle);
    }
  }
  labels.emplace_back(confidence_label(edits));
  labels.emplace_back(is_global ? label::global : "impact:local");
  return labels;
}

strings relabelled(const strings& worn, strings own, proposal_state state) {
  const auto ours = all_labels();
  for (const auto& each : worn)
    if (!contains(ours, each, &storage::github::label::name))
      add_once(own, each);
  own.push_back(state_label(state));
  return own;
}

proposal_state state_by(const strings& labels) {
  for (const auto state : {proposal_state::approved, proposal_state::reviewed})
    if (contains(labels, state_label(state)))
      return state;
  return proposal_state::extraction;
}

}  // namespace gitmem::proposals::review
