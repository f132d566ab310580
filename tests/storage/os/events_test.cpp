#include <thread>

#include <sys/socket.h>

#include "storage/os/events/folder_watcher.hpp"
#include "storage/os/socket.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::storage {
namespace {

using namespace std::chrono_literals;
using test::must;
using test::write;

struct watched_folder {
  watched_folder() {
    watcher.add({root, [](const fs::path& below) { return below != "skipped"; },
                 [this](const fs::path& file) { add_once(seen, file.filename().string()); }},
                now());
  }

  bool comes(const std::string& name) {
    loop.after("patience", 10s, [] {});
    loop.run_until([&] { return contains(seen, name) || !loop.has_timer("patience"); });
    return contains(seen, name);
  }

  test::temp_folder folder;
  fs::path root = folder.path() / "a/b";
  event_loop loop;
  folder_watcher watcher{loop};
  strings seen;
};

TEST_CASE_FIXTURE(watched_folder, "files are found in folders that appear later") {
  write(root / "skipped/no", "");
  write(root / "c/first", "");
  CHECK(comes("first"));
  write(root / "c/second", "");
  watcher.rescan(now());
  CHECK(seen == strings{"first", "second"});
}

TEST_CASE_FIXTURE(watched_folder, "a tree that is deleted and made again is still watched") {
  write(root / "c/first", "");
  REQUIRE(comes("first"));
  for (const auto& gone : {root / "c", root, folder.path() / "a"}) {
    fs::remove_all(gone);
    for (const auto* name : {"found", "watched"}) {
      seen.clear();
      write(root / "c" / name, "");
      CHECK_MESSAGE(comes(name), gone);
    }
  }
  CHECK(watcher.folder_count() == 2);
}

TEST_CASE("a timer of the same name runs once, and another thread can wake the loop") {
  event_loop loop;
  std::string order;
  loop.after("save", 1ms, [&] { order += 'a'; });
  loop.after("save", 2ms, [&] { order += 'b'; });
  loop.run_until([&] { return !loop.has_timer("save"); });
  const std::jthread other{[&] { loop.post([&] { order += 'c'; }); }};
  loop.run_until([&] { return order.size() == 2; });
  CHECK(order == "bc");
}

TEST_CASE("a socket is reached under a path that is longer than an address") {
  const test::temp_folder folder;
  const auto path = folder.path() / std::string(200, 'x') / "daemon.sock";
  must(make_folders(path.parent_path()));
  CHECK_FALSE(connect_to(path));
  const auto listener = must(listen_at(path));
  const auto client = must(connect_to(path));
  const auto served = accept_from(listener);
  ::send(client.get(), "x", 1, 0);
  char received = 0;
  CHECK(::recv(served.get(), &received, 1, 0) == 1);
  CHECK(received == 'x');
  CHECK(fs::is_socket(path));
}

}  // namespace
}  // namespace gitmem::storage
