#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "messages/base/error.hpp"
#include "messages/base/time.hpp"

/// What this machine has asked of providers, in one file that all its processes share.
namespace gitmem::providers {

/// Each has a daily cap of its own.
enum class purpose { memory, embedding, benchmark };
constexpr auto names_of(purpose) {
  return names("memory", "embedding", "benchmark");
}

struct usage {
  std::size_t calls = 0;
  std::size_t failures = 0;  ///< Of those calls.
  std::size_t input_tokens = 0;
  std::size_t output_tokens = 0;

  std::size_t tokens() const { return input_tokens + output_tokens; }
  usage& operator+=(const usage& more);
};

struct account {
  std::string day;  ///< In UTC.
  purpose use = purpose::memory;
  std::string provider;
  std::string model;

  auto operator<=>(const account&) const = default;
};

/// The last failure of a provider that has not answered since.
struct trouble {
  timestamp time;
  std::string message;
  std::optional<timestamp> not_before;  ///< From its `Retry-After`.
};

struct spend {
  std::map<account, usage> accounts;
  std::map<std::string, trouble, std::less<>> troubles;  ///< By `trouble_key`.

  usage on(std::string_view day, purpose use) const;
  /// When and why; empty if the provider has answered since.
  std::string last_failure(std::string_view key) const;
  /// The sums of the days from this one on, under accounts without a day.
  std::map<account, usage> since(std::string_view first_day) const;
};

/// The totals, and under `by_model` their parts.
json spend_json(const std::map<account, usage>& sums);

inline constexpr int days_of_spend_kept = 30;

std::string trouble_key(const account& payer);

/// A file that cannot be read counts as empty.
spend read_spend(const config::home& home);
/// Reads, changes and stores it under a lock. Stores nothing if the change fails.
result<void> change_spend(const config::home& home,
                          const std::function<result<void>(spend&)>& change);

}  // namespace gitmem::providers
