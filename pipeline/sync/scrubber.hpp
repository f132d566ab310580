#pragma once

#include <memory>
#include <unordered_set>

#include "config/json.hpp"
#include "pipeline/redact/redactor.hpp"

namespace re2 {
class RE2;
}

namespace gitmem::sync {

inline constexpr std::string_view private_marker = "[REDACTED:private]";

struct private_texts {
  strings everywhere;
  strings outside_sessions;  ///< A session is where they came from, and may keep them.
};

/// Takes secrets and private text out of a repo's files, and leaves each in its format. It reads
/// a line only once, so the many versions of a growing file cost little more than the last.
class scrubber {
 public:
  /// Capture has redacted this machine's sessions, so `redacts_sessions` is for those of others.
  static result<scrubber> create(const config::settings& settings, const private_texts& texts,
                                 bool redacts_sessions);

  /// Lets these lines pass from now on: the other side has them already.
  void accept(std::string_view path, std::string_view content);
  std::string clean(std::string_view path, std::string_view content);
  std::string clean_message(std::string_view message) const;

 private:
  struct pass;

  scrubber() = default;

  redact::redactor redact_;
  std::shared_ptr<const re2::RE2> in_sessions_;
  std::shared_ptr<const re2::RE2> elsewhere_;
  bool redacts_sessions_ = false;
  std::unordered_set<std::size_t> known_lines_;
};

}  // namespace gitmem::sync
