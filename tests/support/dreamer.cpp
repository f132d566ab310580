#include "tests/support/dreamer.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/memory.hpp"
#include "storage/os/files.hpp"
#include "storage/sessions/session_codec.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::test {

timestamp days_ago(int days) {
  return std::chrono::floor<std::chrono::seconds>(now()) - std::chrono::days{days};
}

dreamer::dreamer() {
  run({"init-project"});
}

void dreamer::say(const std::string& session, const std::string& words, int age_days,
                  event_role role) const {
  const auto file = memory / storage::session_path(session);
  const auto time = days_ago(age_days);
  if (!storage::stamp_of(file))
    write(
        file,
        storage::encode_meta(
            {.id = session, .project = "shop", .tool = "codex", .cwd = project, .started = time}));
  must(storage::append_to_file(file, storage::encode_event({time, role, words})));
}

std::string dreamer::plant(fact item) const {
  if (item.created == timestamp{})
    item.created = days_ago(0);
  if (item.id.empty())
    item.id = new_id(item.created);
  must(storage::append_to_file(memory / storage::path_of(item.place),
                               storage::encode_fact(item) + '\n'));
  return item.id;
}

json dreamer::dream(const strings& flags) const {
  strings arguments{"dream", "--force"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return run_json(arguments);
}

std::string dreamer::listed() const {
  return run({"view", "--list"});
}

fact dreamer::stored(std::string_view words) const {
  listed();  // Catches the index up.
  const auto facts =
      must(must(storage::memory::open(where())).facts({.state = storage::standing::any}));
  const auto found =
      std::ranges::find_if(facts, [&](auto& item) { return contains(item.text, words); });
  INFO("no stored fact says: ", words);
  REQUIRE(found != facts.end());
  return *found;
}

std::string dreamer::head() const {
  return git(memory, {"rev-parse", "HEAD"});
}

}  // namespace gitmem::test
