#pragma once

#include <limits>

#include "config/json.hpp"
#include "pipeline/providers/spend.hpp"
#include "storage/os/http.hpp"

/// What every call to a provider goes through: the cap, the retries and the books.
namespace gitmem::providers {

/// How one try ended.
struct attempt {
  std::optional<error> failure;
  /// As the provider reports them; without that, the estimate stands.
  std::optional<usage> used;
  bool may_pass = false;  ///< The failure may be gone at the next try.
  std::chrono::seconds retry_after{};
};

struct call_terms {
  account payer;  ///< Without its day.
  usage estimate;
  std::size_t daily_calls = std::numeric_limits<std::size_t>::max();
  std::size_t daily_tokens = std::numeric_limits<std::size_t>::max();
  int retries = 0;
  std::function<bool()> is_cancelled;
};

/// Tries until it works or the retries are used up. Each try is booked before it is made, so that
/// parallel and killed processes stay under the cap.
result<void> call(const call_terms& terms, const config::home& home,
                  const std::function<attempt()>& try_once);

/// Posts the request, and lets `read` make sense of the JSON of a success.
attempt exchange(const storage::http_request& request, std::string_view key,
                 const std::function<attempt(const json&)>& read);

/// A provider's own words as one short line without secrets.
std::string remote_words(std::string_view text, std::string_view key = {});

/// A count that a provider reports; 0 if it makes no sense.
std::size_t reported_count(const json& value);

}  // namespace gitmem::providers
