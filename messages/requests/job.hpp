#pragma once

#include <functional>
#include <variant>

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/model/agent.hpp"
#include "messages/model/repo.hpp"
#include "messages/requests/families.hpp"

/// A request on its way to the actors, and the progress that comes back.
namespace gitmem::inline requests {

/// A request of any of the families.
template <class... Families>
class request_among {
 public:
  request_among() = default;
  template <class Request>
    requires(Families::template lists<Request> || ...)
  request_among(Request request)
      : starts_project_{may_start_project(request)},
        family_{std::in_place_index<family_of<Request>>, std::move(request)} {}

  const std::variant<Families...>& family() const { return family_; }

  template <class Request>
  const Request* as() const {
    const auto* held = std::get_if<family_of<Request>>(&family_);
    return held != nullptr ? held->template as<Request>() : nullptr;
  }
  template <class Request>
  bool is() const {
    return as<Request>() != nullptr;
  }

  /// Whether it may be the first to write to a project. A request that may not says so itself.
  bool starts_project() const { return starts_project_; }

  /// Calls `attempt.operator()<Request>(position)` for each kind, until one call returns true.
  static bool any_kind(const auto& attempt) {
    std::size_t position = 0;
    const auto numbered = [&]<class Request>() {
      return attempt.template operator()<Request>(position++);
    };
    return (Families::any_kind(numbered) || ...);
  }

 private:
  template <class Request>
  static constexpr std::size_t family_of = first_true({Families::template lists<Request>...});

  static bool may_start_project(const auto& request) {
    if constexpr (requires { request.starts_project(); })
      return request.starts_project();
    else
      return true;
  }

  bool starts_project_ = true;
  std::variant<Families...> family_;
};

using any_request =
    request_among<any_flow_request, any_edit_request, any_note_request, any_capture_request,
                  any_code_history_request, any_review_request>;

/// A request with all that it needs to run in another process.
struct job {
  std::string id;  ///< A job that arrives twice runs once.
  origin asked_by = origin::person;
  fs::path cwd;
  environment env;
  any_request request;
  /// Nobody waits for it, so it yields to jobs for which somebody does.
  bool in_background = false;
  std::string project;  ///< As far as the sender knows. Background jobs queue by it.
  /// The registered project of `cwd` when a background job was asked for. Folders move and vanish.
  std::string slug;
};

struct progress {
  std::string project;
  std::string step;
  std::size_t done = 0;
  std::size_t total = 0;
  std::string notice;  ///< What the sender must be told whatever the report, in place of a step.
};
using progress_sink = std::function<void(const progress&)>;

}  // namespace gitmem::inline requests
