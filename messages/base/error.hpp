#pragma once

#include <string>
#include <utility>

#include <tl/expected.hpp>

#include "messages/base/format.hpp"

/// Errors as values: `result`, `fail`, and the macros that pass an error on.
namespace gitmem::inline base {

enum class errc {
  usage,      ///< The command line is wrong. The only code that exits with 2.
  invalid,    ///< Input that cannot be taken.
  not_found,  ///< No such fact, file or session.
  refused,    ///< Well-formed, but not allowed.
  conflict,   ///< Decided on a revision that has moved on: decide again.
  damaged,    ///< Something derived is unreadable and can be rebuilt.
  io,
  timeout,
  cancelled,
  crashed,
};

struct error {
  errc code = errc::io;
  std::string message;  ///< The cause and, where there is one, the next step.
};

template <class T>
using result = tl::expected<T, error>;

template <class... Args>
tl::unexpected<error> fail(errc code, fmt::format_string<Args...> pattern, Args&&... arguments) {
  return tl::unexpected{error{code, format(pattern, std::forward<Args>(arguments)...)}};
}

inline tl::unexpected<error> fail(error cause) {
  return tl::unexpected{std::move(cause)};
}

}  // namespace gitmem::inline base

#define GITMEM_JOIN_(a, b) a##b
#define GITMEM_JOIN(a, b) GITMEM_JOIN_(a, b)
#define GITMEM_TRY_(name, target, ...)              \
  auto name = (__VA_ARGS__);                        \
  if (!name)                                        \
    return ::gitmem::fail(std::move(name).error()); \
  target = std::move(*name)

/// `GITMEM_TRY(auto text, read_file(path));` takes the value, or returns the error to the caller.
#define GITMEM_TRY(target, ...) GITMEM_TRY_(GITMEM_JOIN(tried_, __LINE__), target, __VA_ARGS__)

/// The same for a result whose value is of no interest.
#define GITMEM_CHECK(...)                                 \
  do {                                                    \
    if (auto outcome_ = (__VA_ARGS__); !outcome_)         \
      return ::gitmem::fail(std::move(outcome_).error()); \
  } while (false)
