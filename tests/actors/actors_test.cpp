#include "actors/runtime/pool.hpp"
#include "messages/requests/requests.hpp"
#include "tests/support/stage.hpp"

namespace gitmem::test {
namespace {

using namespace std::chrono_literals;

workspace project(const std::string& slug) {
  return {.home = {"/memory"}, .project = {slug}};
}

write_order write_to(const std::string& slug, const std::string& message) {
  return {{project(slug).repo(), message}};
}

storage::batch_outcome committed(std::size_t changesets) {
  return {std::vector<result<receipt>>(changesets, receipt{"abc"}), {"facts/topics/a.md"}};
}

struct scripted : stage {
  mock_actor others{*this};

  void answer_refresh() {
    CHECK(others.answer<index_order>()->what.repo.kind == repo_kind::user);
    CHECK(others.answer<index_order>()->what.repo.kind == repo_kind::project);
  }
  void answer_gather(std::size_t sessions) {
    answer_refresh();
    others.answer<gather_order>(
        pack(dream::gather::gathered{.sessions = std::vector<session_file>(sessions)}));
  }
  void answer_decision() {
    others.answer<consolidate_order>();
    others.answer<lint_order>();
    others.answer<prune_order>();
    others.answer<finish_order>(decision<dream_report>{{changeset{}}, {}});
  }
};

struct with_storage : scripted {
  storage_actor storage =
      keep(spawn_storage(system(), others.actor, others.actor, std::make_shared<gauge>("storage")));
};

struct with_coordinator : scripted {
  coordinator_actor coordinator = keep(spawn_coordinator(system(), others.as_handles()));
};

struct with_supervisor : scripted {
  supervisor_actor supervisor = keep(spawn_supervisor(system(), {others.as_handles()}, 2));

  auto submit(const std::string& id, const std::string& slug, bool in_background = false,
              any_request request = confirm_request{}) {
    return send(supervisor,
                job_order{{id, origin::person, id, {}, std::move(request), in_background, slug}});
  }
  /// Ends the job that has waited longest for its workspace, and returns its id.
  std::string end_next_job() {
    return others.answer<open_order>(fail(errc::io, "no home"))->work.id;
  }
};

TEST_CASE_FIXTURE(with_storage, "storage acknowledges after the commit and then the index") {
  const auto written = send(storage, write_to("shop", "one"));
  others.answer<commit_order>(committed(1));
  CHECK_FALSE(*written);
  CHECK(others.answer<index_order>(fail(errc::damaged, "no index"))->what.paths ==
        strings{"facts/topics/a.md"});
  CHECK(must(written->value()).commit == "abc");
}

TEST_CASE_FIXTURE(with_storage,
                  "changesets that wait share the next commit, and each has its own outcome") {
  send(storage, write_to("shop", "one"));
  const auto second = send(storage, write_to("shop", "two"));
  const auto third = send(storage, write_to("shop", "three"));
  CHECK(others.waiting() == 1);
  others.answer<commit_order>(fail(errc::io, "disk full"));
  auto outcome = committed(2);
  outcome.receipts[0] = fail(errc::conflict, "moved on");
  CHECK(others.answer<commit_order>(outcome)->work.changesets.at(1)->message == "three");
  others.answer<index_order>();
  CHECK(second->value().error().code == errc::conflict);
  CHECK(third->value());
}

TEST_CASE_FIXTURE(with_storage, "a locked repo holds up no other") {
  const auto stuck = send(storage, write_to("locked", "one"));
  const auto free = send(storage, write_to("shop", "two"));
  others.answer<commit_order>(committed(1), 1);
  others.answer<index_order>({}, 1);
  CHECK(free->value());
  CHECK_FALSE(*stuck);
}

TEST_CASE_FIXTURE(with_coordinator, "a dream takes its steps in order, and extracts on credit") {
  const auto dreamed = send(coordinator, dream_order{});
  answer_gather(3);
  CHECK(others.waiting() == 2);
  for (std::size_t n = 0; n < 3; ++n)
    CHECK(others.answer<extract_order>()->session == n);
  answer_decision();
  others.answer<write_order>(receipt{"abc"});
  CHECK(must(dreamed->value()).commit == "abc");
}

TEST_CASE_FIXTURE(with_coordinator,
                  "a dream that was decided on an old revision is decided again") {
  const auto dreamed = send(coordinator, dream_order{});
  for (const auto& written :
       {result<receipt>{fail(errc::conflict, "moved on")}, result<receipt>{}}) {
    CHECK_FALSE(*dreamed);
    answer_gather(0);
    answer_decision();
    others.answer<write_order>(written);
  }
  CHECK(dreamed->value());
}

TEST_CASE_FIXTURE(with_coordinator, "a step that fails ends its dream, and the next dream starts") {
  const auto first = send(coordinator, dream_order{});
  const auto second = send(coordinator, dream_order{});
  CHECK(others.waiting() == 1);
  answer_gather(0);
  others.answer<consolidate_order>(fail(errc::io, "unreadable"));
  CHECK(first->value().error().message == "unreadable");
  answer_refresh();
  others.answer<gather_order>(pack(dream::gather::gathered{.skipped = "nothing new"}));
  CHECK(must(second->value()).skipped == "nothing new");
}

TEST_CASE_FIXTURE(scripted, "a worker that hangs or crashes fails its order, and is replaced") {
  std::deque<mock_actor> hired;
  const auto hire = [&] { return caf::actor_cast<caf::actor>(hired.back().actor); };
  const auto pool =
      keep(spawn_pool<lint_order>(system(), {hire, 1, std::make_shared<gauge>("lint")}));
  auto& hanging = hired.emplace_back(*this);
  const auto first = send(pool, lint_order{});
  const auto second = send(pool, lint_order{});
  const auto third = send(pool, lint_order{});
  CHECK(hanging.waiting() == 1);

  auto& crashing = hired.emplace_back(*this);
  schedule().advance_time(step_timeout + 1s);
  run();
  CHECK(first->value().error().code == errc::timeout);

  auto& sound = hired.emplace_back(*this);
  crashing.drop_all();
  CHECK(second->value().error().code == errc::crashed);
  sound.answer<lint_order>();
  CHECK(third->value());
}

TEST_CASE_FIXTURE(scripted, "the MCP actor survives a message that throws") {
  const auto server = keep(spawn_mcp(system(), scheduler::deterministic));
  const rpc_order throws{[] { return std::string{}.substr(1); }};
  CHECK(send(server, throws)->value().error().code == errc::crashed);
  CHECK(must(send(server, rpc_order{[] { return "pong"; }})->value()) == "pong");
}

TEST_CASE_FIXTURE(with_supervisor, "two projects dream side by side") {
  const auto slow = send(supervisor, dream_order{.where = project("slow")});
  const auto quick = send(supervisor, dream_order{.where = project("quick")});
  others.answer<index_order>({}, 1);
  CHECK(others.answer<index_order>({}, 1)->what.repo.root == "/memory/projects/quick");
  others.answer<gather_order>(pack(dream::gather::gathered{.skipped = "nothing new"}), 1);
  CHECK(quick->value());
  CHECK_FALSE(*slow);
}

TEST_CASE_FIXTURE(with_supervisor,
                  "storage that dies fails the writes that it held, and is restarted") {
  const auto lost = send(supervisor, write_to("shop", "one"));
  post(supervisor, write_to("shop", "two"), [](const auto&) {});
  while (std::string_view{schedule().next_job<caf::scheduled_actor>().name()} != "storage")
    schedule().run_once();
  caf::anon_send_exit(
      caf::actor_cast<caf::actor>(schedule().next_job<caf::scheduled_actor>().ctrl()),
      caf::exit_reason::kill);
  run();
  CHECK(lost->value().error().code == errc::crashed);

  others.drop_all();
  const auto next = send(supervisor, write_to("shop", "three"));
  others.answer<commit_order>(committed(1));
  others.answer<index_order>();
  CHECK(next->value());
}

TEST_CASE_FIXTURE(with_supervisor,
                  "background jobs take turns by project, and a person's does not wait") {
  for (const auto* id : {"a1", "a2", "a3", "b1", "c1"})
    submit(id, {id[0]}, true);
  submit("typed", "a");
  strings order;
  while (others.waiting() > 0)
    order.push_back(end_next_job());
  CHECK(order == strings{"a1", "b1", "typed", "c1", "a2", "a3"});
  const auto status = must(send(supervisor, status_order{})->value());
  CHECK(status.projects.at(0).failed == 4);
  CHECK(status.projects.at(0).last_error == "no home");
}

TEST_CASE_FIXTURE(with_supervisor, "upkeep leaves room for other background work") {
  for (const auto* id : {"a", "b", "c"})
    submit(id, id, true, upkeep_request{});
  submit("turn", "d", true);
  CHECK(others.waiting() == 2);
  CHECK(end_next_job() == "a");
  CHECK(end_next_job() == "turn");
  CHECK(end_next_job() == "b");
}

TEST_CASE_FIXTURE(with_supervisor, "a job that arrives twice runs once") {
  const auto first = submit("same", "shop", false, configure_request{});
  const auto while_running = submit("same", "shop", false, configure_request{});
  others.answer<open_order>();
  const auto afterwards = submit("same", "shop", false, configure_request{});
  CHECK(others.waiting() == 0);
  for (const auto& each : {first, while_running, afterwards})
    CHECK(each->value());
}

TEST_CASE_FIXTURE(with_supervisor, "a cancelled job writes nothing more") {
  const auto running = submit("running", "shop");
  const auto waiting = submit("waiting", "shop", true);
  others.answer<open_order>();
  others.answer<index_order>();
  send(supervisor, cancel_order{});
  CHECK(waiting->value().error().code == errc::cancelled);
  others.answer<edit_order>(decision<any_report>{{changeset{}}, {}});
  CHECK(running->value().error().code == errc::cancelled);
  CHECK(others.waiting() == 0);
}

TEST_CASE_FIXTURE(with_supervisor, "each family of requests goes to its own actor") {
  const auto reaches = [&]<class Order>(any_request request, std::type_identity<Order>) {
    const auto ended = submit(typeid(Order).name(), "shop", false, std::move(request));
    others.answer<open_order>();
    others.answer<index_order>();
    others.answer<Order>(fail(errc::refused, "no"));
    CHECK(ended->value().error().code == errc::refused);
  };
  reaches(remember_request{}, std::type_identity<edit_order>{});
  reaches(diary_request{}, std::type_identity<note_order>{});
  reaches(collect_request{}, std::type_identity<capture_order>{});
  reaches(codemap_request{}, std::type_identity<code_history_order>{});
  reaches(settle_request{}, std::type_identity<review_order>{});
}

TEST_CASE_FIXTURE(with_supervisor, "a proposal's branch is moved by storage, which may refuse") {
  const auto published = submit("publish", "shop", false, publish_request{});
  others.answer<open_order>();
  for (const auto& written :
       {result<receipt>{fail(errc::conflict, "moved on")}, result<receipt>{}}) {
    CHECK_FALSE(*published);
    others.answer<index_order>();
    const changeset moving{.operations = {branch_move{"proposal/x", "", "abc"}}};
    others.answer<review_order>(decision<any_report>{{moving}, proposals_report{}});
    const auto batch = others.answer<commit_order>(storage::batch_outcome{{written}});
    CHECK(std::get<branch_move>(batch->work.changesets.at(0)->operations.at(0)).to == "abc");
    others.answer<index_order>();
  }
  CHECK(published->value());
}

TEST_CASE_FIXTURE(with_supervisor,
                  "projects dream side by side, and one's failure stops no other") {
  const auto dreamed = submit("all", "shop", false, dream_all_request{});
  others.answer<open_order>(open_order::outcome{project("shop")});
  others.answer<projects_order>(strings{"api", "web"});
  CHECK(others.waiting() == 2);
  const auto first = others.answer<open_order>(fail(errc::io, "unreadable"));
  CHECK(first->work.cwd == "/memory/projects/api");
  CHECK(first->asked_from == "all");
  while (others.waiting() > 0)
    others.answer<open_order>();
  const auto report = *must(dreamed->value()).as<dream_all_report>();
  CHECK(report.projects.at(0).failure == "unreadable");
  CHECK(report.projects.at(1).failure.empty());
}

TEST_CASE_FIXTURE(with_supervisor, "a transcript that cannot be read spoils no other") {
  const auto captured = submit("capture", "shop", false, capture_request{});
  others.answer<open_order>();
  others.answer<find_order>(std::vector<capture::transcript>(2));
  others.answer<read_order>(fail(errc::invalid, "no transcript"));
  others.answer<read_order>(decision<std::vector<captured_session>>{{}, {{.session_id = "one"}}});
  const auto report = *must(captured->value()).as<capture_report>();
  CHECK(report.sessions.size() == 1);
  CHECK(report.failures == strings{"no transcript"});
}

}  // namespace
}  // namespace gitmem::test
