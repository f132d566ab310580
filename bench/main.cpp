// `gitmem-bench [NAME...]`: times whole processes beside their baselines, and fails on a missed
// bar.

#include <algorithm>
#include <cstdio>

#include "bench/harness.hpp"
#include "messages/base/format.hpp"

namespace gitmem::bench {
namespace {

const std::vector<std::pair<std::string, benchmark>> benchmarks{
    {"hooks", hooks},     {"projects", projects}, {"search", search},     {"vectors", vectors},
    {"capture", capture}, {"dream", dream},       {"parallel", parallel}, {"daemon", daemon},
    {"history", history}, {"viewer", viewer},     {"tui", tui},           {"growth", growth},
    {"year", year},       {"soak", soak},         {"encoder", encoding},
};

/// Returns whether the row keeps to its bar.
bool print(const row& measured) {
  const double ratio = measured.ours.value / measured.theirs.value;
  const bool holds = !measured.bar || ratio <= *measured.bar;
  const auto verdict =
      measured.bar ? format(" (bar {}{})", *measured.bar, holds ? "" : ", MISSED") : "";
  say(format("{:44} {:8.1f} {}  {:24} {:8.1f} {}  ratio {:5.2f}{}", measured.work,
             measured.ours.value, measured.ours.unit, measured.baseline, measured.theirs.value,
             measured.theirs.unit, ratio, verdict));
  return holds;
}

int run(const strings& wanted) {
  strings known;
  for (const auto& [name, measure] : benchmarks)
    known.push_back(name);
  if (!std::ranges::all_of(wanted,
                           [&](const std::string& name) { return contains(known, name); })) {
    std::fputs(format("usage: ./run bench [{}]...\n", join(known, " | ")).c_str(), stderr);
    return 2;
  }
  bool all_hold = true;
  for (const auto& [name, measure] : benchmarks) {
    if (wanted.empty() ? name == "soak" || name == "encoder" : !contains(wanted, name))
      continue;
    std::puts(name.c_str());
    std::fflush(stdout);
    const auto rows = measure();
    if (!rows)
      say("failed: " + rows.error().message);
    all_hold &= rows.has_value();
    for (const auto& measured : rows.value_or(std::vector<row>{}))
      all_hold &= print(measured);
  }
  return all_hold ? 0 : 1;
}

}  // namespace
}  // namespace gitmem::bench

int main(int argc, char** argv) {
  return gitmem::bench::run({argv + 1, argv + argc});
}
