#include "storage/os/files.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

// A seed whose name starts with `found-` once broke its target.
TEST_CASE("every fuzz target holds for its seeds") {
  for (const auto& target : fuzz::targets) {
    const auto folder = source_path("tests/fuzz/seeds") / target.name;
    std::map<std::string, std::string> seeds;
    for (const auto& file : storage::list_files(folder, ""))
      seeds[file] = read(folder / file);
    for (const auto& seed : target.more_seeds())
      seeds[std::to_string(seeds.size())] = seed;
    CHECK_MESSAGE(!seeds.empty(), target.name);
    for (const auto& seed : seeds) {
      INFO(format("{}/{}", target.name, seed.first));
      CHECK_NOTHROW(target.check(seed.second));
    }
  }
}

}  // namespace
}  // namespace gitmem::test
