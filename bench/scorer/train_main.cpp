// Trains the scorer, and says how it does on projects that it has not seen.

#include <cstdio>
#include <map>

#include "bench/scorer/examples.hpp"
#include "messages/base/format.hpp"
#include "storage/os/files.hpp"

namespace gitmem::scorer {
namespace {

constexpr std::size_t folds = 4;

struct tally {
  const char* what;
  double threshold;
  bool counts_habits;
  double right = 0;
  double taken = 0;
  double wanted = 0;

  void add(category label, const score& given) {
    const bool is_wanted = label != category::none && (counts_habits || label != category::habit);
    const bool is_taken =
        (counts_habits ? 1 - given.of(category::none) : given.lasts()) >= threshold;
    right += is_wanted && is_taken ? 1 : 0;
    taken += is_taken ? 1 : 0;
    wanted += is_wanted ? 1 : 0;
  }
};

void validate(const examples& all) {
  std::map<std::string, std::size_t> fold_of;
  for (const auto& each : all)
    if (!each.project.empty())
      fold_of.try_emplace(each.project, fold_of.size() % folds);
  std::array tallies{tally{"lasts alone", 0.7, false}, tally{"may last", 0.5, true}};
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const auto is_unseen = [&](const example& each) {
      return !each.project.empty() && fold_of.at(each.project) == fold;
    };
    auto taught = all;
    std::erase_if(taught, is_unseen);
    const auto weights = train(taught);
    for (const auto& each : all)
      if (is_unseen(each))
        for (auto& counts : tallies)
          counts.add(each.label, score_of(each.features, weights));
  }
  for (const auto& counts : tallies)
    std::puts(format("{}: precision {:.2f}, recall {:.2f}, of {}", counts.what,
                     counts.right / counts.taken, counts.right / counts.wanted, counts.wanted)
                  .c_str());
}

result<void> run(const fs::path& source, const fs::path& home) {
  GITMEM_TRY(auto all, real_examples(source / "bench/scorer/labels.tsv", home));
  GITMEM_TRY(auto invented, invented_examples(source / "bench/scorer/invented.tsv"));
  append_all(all, std::move(invented));
  validate(all);
  return storage::replace_file(source / "config/data/dream/weights.txt", train(all));
}

}  // namespace
}  // namespace gitmem::scorer

int main(int count, char** arguments) {
  if (count != 3) {
    std::fputs("usage: gitmem-train SOURCE_FOLDER UMX_HOME\n", stderr);
    return 2;
  }
  const auto done = gitmem::scorer::run(arguments[1], arguments[2]);
  if (!done)
    std::fputs((done.error().message + '\n').c_str(), stderr);
  return done ? 0 : 1;
}
