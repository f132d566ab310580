#pragma once

#include <map>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"
#include "pipeline/redact/redactor.hpp"

/// Redacts and shortens each event before it is stored.
namespace gitmem::capture {

/// The text without the spans from `opening` to `closing`. An opening that ends its line and is
/// never closed was cut short by the agent, and takes the rest with it.
std::string without_spans(std::string whole, std::string_view opening, std::string_view closing);

/// The text without what gitmem itself handed to an agent, so that no fact can confirm itself.
std::string without_own_blocks(std::string text);

/// At most `bytes` of the text's head and tail, around a line that says how much is left out.
std::string head_and_tail(std::string_view text, std::size_t bytes);

/// Makes text fit to be stored: valid, redacted, bounded, and with its media in the blob store.
class event_redactor {
 public:
  event_redactor(const workspace& where, bool dry_run);

  /// Set if the user's patterns are unusable. The built-in rules still apply, but the result
  /// belongs in quarantine.
  const std::optional<error>& failure() const { return failure_; }

  /// False if the user has turned redaction off.
  bool redacts() const { return redacts_; }

  std::string text(std::string_view raw);
  event scrub(event item);
  session_meta scrub(session_meta meta);
  /// Keeps a picture or the like, and returns the words that stand for it in a session.
  std::string media(std::string_view media_type, std::string_view base64);

  /// Writes the media that was met.
  result<std::vector<operation>> blobs() &&;

 private:
  std::string without_media(std::string whole);
  std::string bounded(std::string raw, std::size_t limit);
  foreign_keys scrub(foreign_keys keys);

  repo_ref repo_;
  bool dry_run_;
  bool redacts_;
  std::size_t longest_output_;
  std::size_t largest_media_;
  redact::redactor redact_;
  std::optional<error> failure_;
  std::map<std::string, result<std::variant<std::string, staged_file>>> blobs_;
};

}  // namespace gitmem::capture
