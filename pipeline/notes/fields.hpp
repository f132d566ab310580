#pragma once

#include "config/json.hpp"
#include "messages/base/time.hpp"

namespace gitmem::notes {

/// Takes typed values out of a JSON object that a person or an agent wrote. `Changed Files`,
/// `changed-files` and `changedFiles` all name `changed_files`, and null is as good as absent. Like
/// a stream it remembers its first failure: ask `status` at the end.
class fields {
 public:
  explicit fields(const json& object);
  static fields parse(std::string_view text);

  bool has(std::string_view key) const;
  json take(std::string_view key);
  /// A number is taken as its digits.
  std::string text(std::string_view key);
  /// One text is a list of one.
  strings list(std::string_view key);
  /// A list, or one text with commas.
  strings words(std::string_view key);
  bool flag(std::string_view key);
  std::optional<timestamp> time(std::string_view key);

  /// `complaint` continues "the field 'key' …".
  void reject(std::string_view key, std::string_view complaint);
  /// What nothing has taken.
  json::members rest() const;
  /// Fails on the first such field, and names those that there are.
  void refuse_rest();
  result<void> status() const { return status_; }

 private:
  json::members left_;
  strings asked_for_;
  result<void> status_;
};

/// The trimmed pieces between commas or semicolons, each once.
strings comma_separated(const strings& typed);

}  // namespace gitmem::notes
