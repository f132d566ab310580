#pragma once

#include "pipeline/facts/anchors.hpp"
#include "pipeline/report/activity.hpp"
#include "pipeline/report/commits.hpp"
#include "pipeline/report/sessions.hpp"

namespace gitmem::report {

/// Where a fact was learned.
struct passage {
  std::string session;
  std::string agent;
  timestamp time;
  std::size_t event = 0;
  std::string quote;
  std::vector<turn> around;  ///< Empty if this project does not hold the session.
};

struct code_excerpt {
  std::string path;
  std::optional<int> line;
  std::string snippet;
  facts::anchor_state state = facts::anchor_state::unchecked;
  std::optional<facts::present_code> now;  ///< Of code that has changed.
};

struct fact_detail {
  fact_card fact;
  std::string file;  ///< That holds it, relative to its repo.
  verification verified = verification::self_reported;
  std::optional<timestamp> last_verified;
  strings corroborated_by;
  strings triggers;  ///< The commands, paths and errors that bring it up.
  std::string guard;
  std::vector<passage> passages;
  std::optional<code_excerpt> code;
  std::vector<commit_card> commits;
  std::vector<fact_card> timeline;  ///< From its first wording to the current one.
  std::vector<fact_card> rivals;
  std::vector<saying> said;  ///< The latest times.
  std::size_t times_said = 0;
  std::size_t sessions_used = 0;
  std::vector<choice> choices;
};

result<fact_detail> show_fact(std::string_view id, const source& from);

/// As much of a fact as the index has at hand, without reading a session, a log or a commit.
struct fact_glance {
  fact_card fact;
  std::optional<code_excerpt> code;
  std::vector<fact_card> earlier;  ///< What it replaced, the oldest first.
  std::vector<fact_card> rivals;
  std::string quote;  ///< From the turn in which it was learned.
};
result<std::vector<fact_glance>> glance_at(const strings& ids, const source& from);

}  // namespace gitmem::report
