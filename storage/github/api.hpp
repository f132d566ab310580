#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "config/json.hpp"
#include "messages/base/environment.hpp"

/// GitHub through the user's own `gh`, which holds the login. gitmem never sees a token.
namespace gitmem::storage::github {

struct repository {
  std::string host;
  std::string owner;
  std::string name;

  std::string full_name() const { return owner + '/' + name; }
  /// `repos/<owner>/<name>`, and then `rest`.
  std::string endpoint(std::string_view rest = {}) const;
};

/// `$GH_HOST`, by default github.com.
std::string default_host(const environment& env);
/// The repository behind a remote's URL, if that is on github.com or on `$GH_HOST`.
std::optional<repository> repository_at(std::string_view url, const environment& env);

/// The REST API. Endpoints have no leading slash.
///
/// Failures: `not_found` for 404, `conflict` for 409, `invalid` for 422, `timeout` for a rate limit
/// that is too long to wait for, `refused` for any other 4xx and for a missing or logged-out `gh`,
/// and `io` for the rest.
class api {
 public:
  static constexpr std::size_t every_item = std::numeric_limits<std::size_t>::max();

  api(environment env, std::string host) : env_{std::move(env)}, host_{std::move(host)} {}

  result<json> get(const std::string& endpoint) const { return send("GET", endpoint); }
  /// The items of a list, page after page, until there are `enough`.
  result<std::vector<json>> list(const std::string& endpoint,
                                 std::size_t enough = every_item) const;
  /// Waits out a short rate limit, and repeats after a server's error what is harmless to repeat.
  result<json> send(std::string_view method, const std::string& endpoint,
                    const json& body = {}) const;

 private:
  struct response;

  result<response> exchange(std::string_view method, const std::string& endpoint,
                            const json& body) const;
  result<response> persist(std::string_view method, const std::string& endpoint,
                           const json& body) const;

  environment env_;
  std::string host_;
};

}  // namespace gitmem::storage::github
