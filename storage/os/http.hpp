#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

/// Sends HTTP requests through libcurl, which is loaded on first use.
namespace gitmem::storage::inline os {

struct http_request {
  std::string url;
  strings headers;  ///< Each as `Name: value`.
  std::string body;
  std::chrono::milliseconds timeout{};
  std::function<bool()> is_cancelled = [] { return false; };
};

struct http_response {
  int status = 0;
  std::string body;
  std::chrono::seconds retry_after{};  ///< Zero without that header.

  bool is_success() const { return status / 100 == 2; }
};

/// Posts JSON, and follows no redirect. Any status is a response; without one it fails with
/// `timeout`, `cancelled` or `io`.
result<http_response> post_json(const http_request& request);

/// Gets a file of any size piece by piece, and follows redirects. `receive` returns whether to go
/// on, and sees only the body of a success. The timeout is the longest silence.
result<http_response> download(const http_request& request,
                               const std::function<bool(std::string_view)>& receive);

}  // namespace gitmem::storage::inline os
