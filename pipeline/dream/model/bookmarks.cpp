#include <algorithm>

#include "config/json.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::dream::model {
namespace {

constexpr auto bookmarks_file = "local/model-bookmarks.json";

}  // namespace

bookmarks bookmarks::read(const repo_ref& repo) {
  const auto stored = storage::read_json(repo.root / bookmarks_file);
  const auto cases = stored["judged"].texts();
  bookmarks marks{
      .judged = {cases.begin(), cases.end()},
      .last_finished = stored["last_finished"].time(),
      .last_failed = stored["last_failed"].time(),
      .unreadable_answers = static_cast<int>(stored["unreadable_answers"].integer().value_or(0)),
      .longest_question = stored["longest_question"].count()};
  for (const auto& entry : stored["sessions"].items())
    marks.sessions[entry["id"].text()] = {entry["event"].count(), entry["whole_at"].text()};
  return marks;
}

put_file bookmarks::store() const {
  const auto places = json::array(sessions, [](const auto& entry) {
    return json::object(
        {{"id", entry.first}, {"event", entry.second.event}, {"whole_at", entry.second.whole_at}});
  });
  return {bookmarks_file, json::object({{"sessions", places},
                                        {"judged", strings{judged.begin(), judged.end()}},
                                        {"last_finished", last_finished},
                                        {"last_failed", last_failed},
                                        {"unreadable_answers", unreadable_answers},
                                        {"longest_question", longest_question}})
                              .dump()};
}

std::vector<session_file> bookmarks::unread(const repo_ref& repo) const {
  auto files = storage::list_sessions(repo);
  std::erase_if(files, [&](const session_file& file) {
    const auto known = sessions.find(file.id);
    return known != sessions.end() && !known->second.whole_at.empty() &&
           (file.archived || known->second.whole_at == gather::state_of(file.stamp));
  });
  return files;
}

}  // namespace gitmem::dream::model
