#include "storage/os/http.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include <curl/curl.h>
#include <dlfcn.h>
#include <re2/re2.h>

#include "config/limits.hpp"
#include "config/version.hpp"
#include "storage/os/system.hpp"

namespace gitmem::storage::inline os {
namespace {

constexpr long longest_connect_ms = 10'000;
constexpr long most_redirects = 10;

/// Linked in the usual way, libcurl and its thirty libraries would add 10 ms to every command.
struct curl_library {
  void* handle = ::dlopen(system::curl_library, RTLD_LAZY);

#define GITMEM_CURL(function)                                                                      \
  decltype(&::curl_##function) function =                                                          \
      handle != nullptr ? reinterpret_cast<decltype(function)>(::dlsym(handle, "curl_" #function)) \
                        : nullptr
  GITMEM_CURL(global_init);
  GITMEM_CURL(easy_init);
  GITMEM_CURL(easy_setopt);
  GITMEM_CURL(easy_perform);
  GITMEM_CURL(easy_getinfo);
  GITMEM_CURL(easy_cleanup);
  GITMEM_CURL(easy_strerror);
  GITMEM_CURL(slist_append);
  GITMEM_CURL(slist_free_all);
#undef GITMEM_CURL

  bool is_ready = handle != nullptr && global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
};

using receiver = std::function<bool(std::string_view)>;

std::size_t pass_to_receiver(char* bytes, std::size_t /*one*/, std::size_t count, void* receive) {
  return (*static_cast<const receiver*>(receive))({bytes, count}) ? count : 0;
}

int ask_whether_cancelled(void* request, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<const http_request*>(request)->is_cancelled() ? 1 : 0;
}

bool is_on_this_machine(const std::string& url) {
  static const RE2 loopback{R"((?i)^https?://(localhost|127(\.\d+){3}|\[::1\])([:/]|$))"};
  return RE2::PartialMatch(url, loopback);
}

tl::unexpected<error> transfer_failure(CURLcode code, std::string_view detail,
                                       const http_request& request) {
  switch (code) {
    case CURLE_OPERATION_TIMEDOUT:
      return fail(errc::timeout, "no answer within {:g} s",
                  std::chrono::duration<double>{request.timeout}.count());
    case CURLE_ABORTED_BY_CALLBACK:
      return fail(errc::cancelled, "cancelled");
    case CURLE_WRITE_ERROR:
      return fail(errc::invalid, "the answer is larger than {} MB", limits::http_reply >> 20);
    default:
      return fail(errc::io, "{}", one_line(detail));
  }
}

enum class http_method { post, get };

result<http_response> transfer_to(const receiver& receive, http_method method,
                                  const http_request& request) {
  static const curl_library curl;
  if (!curl.is_ready)
    return fail(errc::refused, "libcurl cannot be loaded; install it (Debian: libcurl4)");
  if (std::ranges::any_of(request.headers, [](auto& header) { return header != one_line(header); }))
    return fail(errc::refused, "the key holds a line break or a control character");

  // An empty `Expect` spares a round trip that some servers never answer.
  const std::unique_ptr<curl_slist, decltype(curl.slist_free_all)> headers{
      curl.slist_append(nullptr, "Expect:"), curl.slist_free_all};
  curl.slist_append(headers.get(), "Content-Type: application/json");
  for (const auto& header : request.headers)
    curl.slist_append(headers.get(), header.c_str());

  http_response response;
  std::array<char, CURL_ERROR_SIZE> detail{};
  const std::unique_ptr<CURL, decltype(curl.easy_cleanup)> transfer{curl.easy_init(),
                                                                    curl.easy_cleanup};
  const auto set = [&](CURLoption option, auto value) {
    curl.easy_setopt(transfer.get(), option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  if (is_on_this_machine(request.url))
    set(CURLOPT_NOPROXY, "*");
  // The archive brings Debian's libcurl, which does not know where Red Hat keeps its certificates.
  if (const auto* red_hats = "/etc/pki/tls/certs/ca-bundle.crt"; stamp_of(red_hats))
    set(CURLOPT_CAINFO, red_hats);
  // The curl program reads these, for a network with certificates of its own; its library does not.
  for (const auto* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"})
    if (const char* file = std::getenv(variable); file != nullptr && *file != '\0')
      set(CURLOPT_CAINFO, file);
  set(CURLOPT_USERAGENT, format("gitmem/{}", config::version()).c_str());
  if (method == http_method::post) {
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.data());
    set(CURLOPT_TIMEOUT_MS, std::max<long>(request.timeout.count(), 1));
  } else {
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, most_redirects);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, std::max<long>(request.timeout.count() / 1000, 1));
  }
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_CONNECTTIMEOUT_MS, longest_connect_ms);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_ERRORBUFFER, detail.data());
  set(CURLOPT_WRITEFUNCTION, pass_to_receiver);
  set(CURLOPT_WRITEDATA, &receive);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, ask_whether_cancelled);
  set(CURLOPT_XFERINFODATA, &request);
  if (const auto code = curl.easy_perform(transfer.get());
      code != CURLE_OK && code != CURLE_HTTP_RETURNED_ERROR)
    return transfer_failure(code, detail[0] != '\0' ? detail.data() : curl.easy_strerror(code),
                            request);

  long status = 0;
  curl_off_t retry_after = 0;
  curl.easy_getinfo(transfer.get(), CURLINFO_RESPONSE_CODE, &status);
  curl.easy_getinfo(transfer.get(), CURLINFO_RETRY_AFTER, &retry_after);
  response.status = static_cast<int>(status);
  response.retry_after = std::chrono::seconds{std::max<curl_off_t>(retry_after, 0)};
  return response;
}

}  // namespace

result<http_response> post_json(const http_request& request) {
  std::string body;
  const auto collect = [&](std::string_view piece) {
    return body.append(piece).size() <= limits::http_reply;
  };
  GITMEM_TRY(auto response, transfer_to(collect, http_method::post, request));
  response.body = std::move(body);
  return response;
}

result<http_response> download(const http_request& request, const receiver& receive) {
  return transfer_to(receive, http_method::get, request);
}

}  // namespace gitmem::storage::inline os
