#include "pipeline/schedule/dream_plan.hpp"

#include <set>

#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

/// Dreams of sixteen inputs, which fail as the test says.
struct planned {
  workspace where{.home = {"/nowhere"}, .project = {"shop"}};
  schedule::dream_plan plan{{}, where};
  std::set<std::string> dreamed;
  std::size_t tries = 0;

  void run(const std::function<std::optional<error>(schedule::dream_try&)>& failure) {
    while (auto current = plan.next()) {
      ++tries;
      for (char name = 'a'; name < 'q'; ++name)
        if (!current->wanted.only || contains(*current->wanted.only, std::string{name}))
          current->inputs.push_back({{name}, "1"});
      if (auto cause = failure(*current)) {
        plan.take(*current, fail(*cause));
        continue;
      }
      for (const auto& each : current->inputs)
        dreamed.insert(each.name);
      plan.take(*current, dream_report{.sessions = current->inputs.size()});
    }
  }

  std::string set_aside() const {
    std::string names;
    for (const auto& each : plan.set_aside())
      names += each.what.name;
    return names;
  }
};

bool takes(const schedule::dream_try& current, const std::string& name) {
  return contains(current.inputs, name, &dream::gather::input::name);
}

TEST_CASE_FIXTURE(planned, "the inputs with which a dream fails are found by halves") {
  run([](const auto& current) {
    return takes(current, "c") || takes(current, "n") ? std::optional{error{errc::conflict, "no"}}
                                                      : std::nullopt;
  });
  CHECK(set_aside() == "cn");
  CHECK(dreamed.size() == 14);
  CHECK(must(plan.outcome()).sessions == 14);
  CHECK(tries <= 17);
}

TEST_CASE_FIXTURE(planned, "a session that cannot be extracted is set aside at once") {
  run([](auto& current) -> std::optional<error> {
    if (!takes(current, "e"))
      return std::nullopt;
    return current.unreadable["e"] = {errc::timeout, "it hangs"};
  });
  CHECK(set_aside() == "e");
  CHECK(dreamed.size() == 15);
  CHECK(tries == 2);
}

TEST_CASE_FIXTURE(planned, "a backlog is dreamed to its end, without what was set aside") {
  run([this](auto& current) -> std::optional<error> {
    current.leaves_sessions = !current.wanted.only && tries < 4;
    if (tries > 1)
      CHECK(current.wanted.without == strings{"e"});
    return tries > 1 ? std::nullopt
                     : std::optional{current.unreadable["e"] = {errc::timeout, "it hangs"}};
  });
  CHECK(set_aside() == "e");
  CHECK(tries == 4);
}

TEST_CASE_FIXTURE(planned, "no input is blamed for what would fail any dream") {
  auto code = errc::crashed;
  SUBCASE("a full disk") {
    code = errc::io;
  }
  SUBCASE("a step that crashes without inputs too") {}
  run([&](const auto& /*current*/) { return error{code, "broken"}; });
  CHECK(set_aside().empty());
  CHECK(plan.outcome().error().message == "broken");
  CHECK(tries <= 2);
}

}  // namespace
}  // namespace gitmem::test
