#include "actors/engine.hpp"

#include <future>
#include <thread>

#include "messages/base/id.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/proposals.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

std::future<result<any_report>> post(actors::engine& engine, const sandbox& box,
                                     any_request request) {
  const auto outcome = std::make_shared<std::promise<result<any_report>>>();
  engine.post(
      {new_id(), origin::person, box.project, box.env, std::move(request)}, [](const progress&) {},
      [outcome](const result<any_report>& ended) { outcome->set_value(ended); });
  return outcome->get_future();
}

bool has_ended(const std::future<result<any_report>>& outcome) {
  return outcome.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
}

TEST_CASE_FIXTURE(
    sandbox, "a fact is saved while more reviews wait for the remote than edits have workers") {
  const auto remote = root / "shared.git";
  git(root, {"init", "-q", "--bare", "-b", "main", remote});
  run({"setup-remote", remote});
  // Each fetch leaves a file, and waits for as long as the folder is there.
  const auto waiting = root / "waiting";
  fs::create_directory(waiting);
  git(memory, {"config", "remote.origin.uploadpack",
               format("touch '{0}'/$$; while [ -d '{0}' ]; do sleep 0.1; done; git-upload-pack",
                      waiting.string())});

  actors::engine engine;
  std::vector<std::future<result<any_report>>> reviews(
      6 + (2 * std::size_t{std::thread::hardware_concurrency()}));
  for (auto& each : reviews)
    each = post(engine, *this, proposals_request{.repo = repo_kind::project});
  while (fs::is_empty(waiting) && std::ranges::none_of(reviews, has_ended))
    std::this_thread::sleep_for(std::chrono::milliseconds{10});

  CHECK(post(engine, *this, remember_request{"Tags are signed"}).get());
  CHECK(std::ranges::none_of(reviews, has_ended));
  fs::remove_all(waiting);
  for (auto& each : reviews)
    CHECK(each.get());
}

}  // namespace
}  // namespace gitmem::test
