#pragma once

#include "actors/interfaces/actors.hpp"
#include "messages/requests/requests.hpp"
#include "pipeline/edit/final_checks.hpp"

/// What the actors of the families of requests share.
namespace gitmem::actors::inline steps {

/// Does not compile unless `decide` takes every request of the family, and gives its report.
template <class Family>
result<decision<any_report>> decide_checked(const decide_order<Family>& order, const auto& decide) {
  bool minds_review = false;
  bool only_appends = false;
  auto decided = order.request.visit(
      [&]<class Request>(const Request& request) -> result<decision<any_report>> {
        minds_review = requires { Request::minds_review; };
        only_appends = requires { Request::only_appends; };
        result<decision<typename Request::report>> own = decide(request, order.where);
        if (!own)
          return fail(std::move(own).error());
        return decision<any_report>{std::move(own->changes), std::move(own->report)};
      });
  if (!decided || minds_review)
    return decided;
  GITMEM_CHECK(edit::apply_final_checks(decided->changes, order.where));
  // Nothing else would keep a resent job from appending twice.
  if (only_appends)
    for (auto& changes : decided->changes)
      changes.only_once_for = order.job_id;
  return decided;
}

}  // namespace gitmem::actors::inline steps
