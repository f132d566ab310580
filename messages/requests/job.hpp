#pragma once

#include <any>
#include <functional>

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/model/agent.hpp"
#include "messages/model/repo.hpp"

namespace gitmem::inline requests {

/// One request or report. Not a variant, so that only the files that handle every kind depend on
/// the list of them, which is in `requests.hpp`.
class any_message {
 public:
  any_message() = default;

  template <class Message>
  const Message* as() const {
    return std::any_cast<Message>(&held_);
  }
  template <class Message>
  bool is() const {
    return as<Message>() != nullptr;
  }

 protected:
  explicit any_message(std::any held) : held_{std::move(held)} {}

 private:
  std::any held_;
};

/// Requests and reports are plain aggregates, which lets them cross the daemon's socket.
template <class T>
concept plain_message = std::is_aggregate_v<T> && !std::same_as<T, error>;

class any_request : public any_message {
 public:
  any_request() = default;
  template <plain_message Request, class = typename Request::report>
  any_request(Request request) : any_message{std::any{std::move(request)}} {
    if constexpr (requires { request.starts_project(); })
      starts_project_ = as<Request>()->starts_project();
  }

  /// Whether it may be the first to write to a project. A request that may not says so itself.
  bool starts_project() const { return starts_project_; }

 private:
  bool starts_project_ = true;
};

class any_report : public any_message {
 public:
  any_report() = default;
  template <plain_message Report>
  any_report(Report report) : any_message{std::any{std::move(report)}} {}
};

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
