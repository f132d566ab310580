#include "bench/running_viewer.hpp"

#include <csignal>
#include <thread>

#include "storage/os/files.hpp"

namespace gitmem::bench {

running_viewer::~running_viewer() {
  if (process_ > 0)
    ::kill(process_, SIGTERM);
}

result<void> running_viewer::start() {
  const auto file = box_.root / "address";
  GITMEM_TRY(const auto started,
             box_.run({"sh", "-c", R"("$0" view >"$1" 2>/dev/null </dev/null & echo $!)",
                       storage::own_program().parent_path() / "gitmem", file}));
  process_ = std::stoi(started.out);
  for (int tries = 0; tries < 600; ++tries) {
    if (const auto printed = storage::read_file(file); printed && printed->ends_with('\n')) {
      address_ = trim(*printed);
      return {};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return fail(errc::timeout, "`gitmem view` printed no address");
}

result<timed_run> running_viewer::ask(const std::string& request) const {
  const auto file = box_.root / "answer.json";
  GITMEM_TRY(const auto done, box_.run({"curl", "-fsS", "-o", file, "-w", "%{time_total}",
                                        format("{}api/{}", address_, request)}));
  GITMEM_TRY(auto answer, storage::read_file(file));
  return timed_run{seconds{std::stod(done.out)}, std::move(answer)};
}

}  // namespace gitmem::bench
