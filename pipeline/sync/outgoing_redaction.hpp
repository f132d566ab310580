#pragma once

#include <memory>
#include <unordered_set>

#include "config/json.hpp"
#include "pipeline/redact/redactor.hpp"

namespace re2 {
class RE2;
}

/// Redacts the files that pass between machines.
namespace gitmem::sync {

/// Texts that are to stay on this machine, by where they are looked for.
struct private_texts {
  strings everywhere;
  strings outside_sessions;  ///< A session is where they came from, and may keep them.
  /// In sessions, logs and summaries. In a fact or a document, the same words are their writer's.
  strings in_records;
};

/// Takes secrets and private text out of a repo's files, and leaves each in its format. It reads
/// a line only once, so the many versions of a growing file cost little more than the last.
class file_redactor {
 public:
  static result<file_redactor> create(redact::redactor redact, const private_texts& texts);

  /// Lets these lines pass from now on: the other side has them already.
  void accept(std::string_view path, std::string_view content);
  std::string clean(std::string_view path, std::string_view content);
  /// Takes out the private texts alone, of words that are in no file.
  std::string hide(std::string_view text) const;

 private:
  struct pass;

  file_redactor() = default;

  redact::redactor redact_;
  std::shared_ptr<const re2::RE2> in_sessions_;
  std::shared_ptr<const re2::RE2> in_records_;
  std::shared_ptr<const re2::RE2> elsewhere_;
  std::unordered_set<std::size_t> known_lines_;
};

}  // namespace gitmem::sync
