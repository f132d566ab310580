#include "pipeline/edit/dispatch.hpp"

#include "messages/requests/requests.hpp"
#include "pipeline/capture/decide.hpp"
#include "pipeline/code_history/decide.hpp"
#include "pipeline/edit/backup/decide.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/hand_edits.hpp"
#include "pipeline/edit/importers/decide.hpp"
#include "pipeline/edit/purge/decide.hpp"
#include "pipeline/edit/user_promotion.hpp"
#include "pipeline/edit/viewer_actions.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/proposals/decide.hpp"
#include "pipeline/proposals/divert.hpp"

namespace gitmem::edit {

using backup::decide;
using capture::decide;
using code_history::decide;
using importers::decide;
using notes::decide;
using proposals::decide;
using purge::decide;

result<decision<any_report>> dispatch(const any_request& request, const workspace& where,
                                      const std::string& job_id) {
  result<decision<any_report>> decided = fail(errc::invalid, "no step takes this kind of request");
  bool only_appends = false;
  bool minds_review = false;
  all_requests::first([&]<class Request>(std::size_t /*position*/) {
    const auto* wanted = request.as<Request>();
    if constexpr (requires { decide(*wanted, where); }) {
      if (wanted == nullptr)
        return false;
      only_appends = requires { Request::only_appends; };
      minds_review = requires { Request::minds_review; };
      if (auto outcome = decide(*wanted, where))
        decided = decision<any_report>{std::move(outcome->changes), std::move(outcome->report)};
      else
        decided = fail(outcome.error());
    }
    return wanted != nullptr;
  });
  if (!decided || minds_review || proposals::proposes(decided->changes))
    return decided;
  GITMEM_CHECK(redact_hand_edits(decided->changes, where));
  GITMEM_CHECK(record_deleted_lines(decided->changes, where));
  GITMEM_CHECK(proposals::divert(decided->changes, where));
  // Nothing else would keep a resent job from appending twice.
  if (only_appends)
    for (auto& changes : decided->changes)
      changes.only_once_for = job_id;
  return decided;
}

}  // namespace gitmem::edit
