// Random jobs go through the real actors and the real store, while messages are delayed and actors
// are killed. GITMEM_SEED picks another run.

#include <random>
#include <set>

#include "messages/base/id.hpp"
#include "messages/requests/edit.hpp"
#include "storage/index/memory.hpp"
#include "storage/sessions/reading.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/stage.hpp"

namespace gitmem::test {
namespace {

constexpr int job_count = 2000;
constexpr int most_in_flight = 60;
constexpr unsigned steps_between_crashes = 300;

/// What one project must hold, going by what was acknowledged.
struct model {
  fs::path checkout;
  std::map<std::string, std::string> facts;  ///< Text by id.
  std::set<std::string> confirmed;
  std::multiset<std::string> events;
  strings unclaimed;  ///< Facts that no job in flight is about.
};

class simulation : sandbox, stage {
 public:
  explicit simulation(unsigned seed) : random_{seed} {
    auto pools = spawn_pools(system(), scheduler::deterministic, 2);
    const auto& steps = pools.steps;
    spared_ = {steps.home.id(),   steps.capture.id(), steps.edit.id(),        steps.notes.id(),
               steps.gather.id(), steps.extract.id(), steps.consolidate.id(), steps.lint.id(),
               steps.prune.id(),  steps.finish.id(),  steps.git_commit.id(),  steps.index.id()};
    supervisor_ = keep(spawn_supervisor(system(), std::move(pools), 2));
    spared_.insert(supervisor_.id());
    for (const auto* name : {"api", "web", "docs"})
      projects_.push_back({add_project(name)});
  }

  void play() {
    for (int sent = 0; sent < job_count || in_flight_ > 0;) {
      if (sent < job_count && in_flight_ < most_in_flight)
        send_random_job(sent++);
      REQUIRE_MESSAGE(!schedule().jobs.empty(), "a job was never answered");
      step();
    }
    stage::run();
    CHECK(crashes_ > 20);
  }

  void compare_with_model() {
    for (const auto& expected : projects_) {
      const auto there = must(config::find_workspace(env, expected.checkout));
      const auto indexed = indexed_facts(there);
      std::map<std::string, std::string> texts;
      for (const auto& item : indexed) {
        texts[item.id] = item.text;
        CHECK(is_confirmed(item) == expected.confirmed.contains(item.id));
      }
      CHECK(indexed.size() == expected.facts.size());
      CHECK(texts == expected.facts);
      CHECK(stored_events(there) == expected.events);
      CHECK(git(there.repo().root, {"status", "--porcelain"}).empty());
      must(storage::update_index({.repo = there.repo(), .from_scratch = true}));
      CHECK(indexed_facts(there) == indexed);
    }
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  /// Runs any one of the actors that have a message, or kills it.
  void step() {
    auto& ready = schedule().jobs;
    std::swap(ready.front(), ready[below(ready.size())]);
    auto* actor = dynamic_cast<caf::scheduled_actor*>(ready.front());
    const bool is_client = dynamic_cast<caf::event_based_actor*>(actor) != nullptr;
    if (actor != nullptr && !is_client && !spared_.contains(actor->id()) &&
        below(steps_between_crashes) == 0) {
      caf::anon_send_exit(caf::actor_cast<caf::actor>(actor->ctrl()), caf::exit_reason::kill);
      ++crashes_;
    }
    schedule().run_once();
  }

  /// Sends the job again after a crash, as a client does whose daemon has died.
  void send_until_done(const job& work,
                       const std::function<void(const result<any_report>&)>& then) {
    ++in_flight_;
    post(supervisor_, job_order{work}, [this, work, then](const result<any_report>& outcome) {
      --in_flight_;
      if (!outcome && outcome.error().code == errc::crashed)
        send_until_done(work, then);
      else
        then(outcome);
    });
  }

  void send_random_job(int number) {
    auto& expected = projects_[below(projects_.size())];
    const auto submit = [&](any_request request, origin who,
                            const std::function<void(const any_report&)>& on_success) {
      // A forget that is sent again finds its fact gone.
      const bool may_miss = request.is<forget_request>();
      send_until_done(
          {new_id(), who, expected.checkout, env, std::move(request)}, [=](const auto& outcome) {
            CHECK_MESSAGE((outcome || (may_miss && outcome.error().code == errc::not_found)),
                          (outcome ? "" : outcome.error().message));
            on_success(outcome.value_or(any_report{}));
          });
    };
    const auto text = format("item{}", number);
    const auto kind = below(100);
    if (kind < 25 && !expected.unclaimed.empty()) {
      const auto id = expected.unclaimed.back();
      expected.unclaimed.pop_back();
      if (kind < 15)
        submit(forget_request{id}, origin::person,
               [&expected, id](const auto&) { expected.facts.erase(id); });
      else
        submit(confirm_request{id}, origin::person,
               [&expected, id](const auto&) { expected.confirmed.insert(id); });
    } else if (kind < 55) {
      submit(remember_request{text, format("topic{}", below(8))}, origin::agent,
             [&expected, text](const any_report& report) {
               if (const auto* saved = report.as<edit_report>()) {
                 expected.facts[saved->changes.at(0).id] = text;
                 expected.unclaimed.push_back(saved->changes.at(0).id);
               }
             });
    } else if (kind < 97) {
      submit(
          collect_request{
              .tool = "test", .input = text, .session_id = format("s{}", below(4)), .append = true},
          origin::agent, [&expected, text](const auto&) { expected.events.insert(text); });
    } else {
      submit(dream_request{.force = true}, origin::person, [](const auto&) {});
    }
  }

  static std::vector<fact> indexed_facts(const workspace& there) {
    auto facts = must(must(storage::memory::open(there)).facts({.state = storage::standing::any}));
    std::ranges::sort(facts, {}, &fact::id);
    return facts;
  }

  static std::multiset<std::string> stored_events(const workspace& there) {
    std::multiset<std::string> contents;
    for (const auto& file : storage::list_sessions(there.repo())) {
      const auto stored = must(storage::read_session(there.repo(), file));
      for (const auto& item : stored.events)
        contents.insert(item.content);
    }
    return contents;
  }

  std::mt19937 random_;
  std::vector<model> projects_;
  supervisor_actor supervisor_;
  std::set<caf::actor_id> spared_;  ///< The supervisor and the pools, which only pass orders on.
  int in_flight_ = 0;
  int crashes_ = 0;
};

TEST_CASE("nothing acknowledged is lost or doubled, and the index equals a rebuilt one") {
  const char* chosen = std::getenv("GITMEM_SEED");
  const auto seed = chosen != nullptr ? static_cast<unsigned>(std::stoul(chosen)) : 1U;
  INFO("GITMEM_SEED=", seed);
  simulation world{seed};
  world.play();
  world.compare_with_model();
}

}  // namespace
}  // namespace gitmem::test
