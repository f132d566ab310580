#pragma once

#include <set>
#include <span>

#include "pipeline/extract/extractors.hpp"
#include "pipeline/providers/outbound.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::consult {

enum class voice { user, agent, command, output };
constexpr auto names_of(voice) {
  return names("USER", "AGENT", "COMMAND", "OUTPUT");
}

/// A piece of one event, as a model may see it.
struct line {
  voice who = voice::user;
  std::size_t event = 0;
  std::string text;
};

std::string render(std::span<const line> lines);

/// Decides what may leave the machine.
class discretion {
 public:
  static result<discretion> of(const workspace& where, const storage::memory& memory);

  void keep_back(const fact& confidential);
  /// Comes before a session is cut into sentences, since a part of a secret is not known as one.
  session redacted(session source) const;
  /// Redacted and on one line; empty if it tells what a private or secret fact does.
  std::string cleared(std::string_view text) const;
  bool keeps_back(const std::string& session, std::size_t event) const {
    return events_.contains({session, event});
  }

 private:
  explicit discretion(providers::outbound_redactor redact) : redact_{std::move(redact)} {}

  providers::outbound_redactor redact_;
  std::vector<strings> statements_;  ///< The terms of confidential facts and their clauses.
  strings values_;                   ///< Their hosts, paths and identifiers.
  std::set<std::pair<std::string, std::size_t>> events_;
};

bool is_confidential(const fact_place& place);

/// What one question shows of a session.
struct excerpt {
  std::vector<line> lines;  ///< None if the rest of the session promises nothing.
  std::size_t end = 0;      ///< The first event that it does not cover.
};

/// The next promising turns that have events from `start` on.
excerpt promising_part(const extract::story& told, std::size_t start, const discretion& filter);

/// The turn of this event, promising or not.
std::vector<line> lines_around(const extract::story& told, std::size_t event,
                               const discretion& filter);

}  // namespace gitmem::consult
