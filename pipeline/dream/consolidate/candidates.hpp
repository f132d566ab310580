#pragma once

#include <map>
#include <set>

#include "messages/base/error.hpp"
#include "messages/model/changeset.hpp"
#include "messages/model/sighting.hpp"
#include "pipeline/dream/extract/extract.hpp"
#include "pipeline/text/likeness.hpp"

/// Groups what sessions showed into candidates for facts.
namespace gitmem::dream::consolidate {

/// The sightings of one thing, the oldest first.
using candidate = std::vector<const sighting*>;

/// A mistake has stopped when the same command has worked in so many later sessions.
inline constexpr std::size_t sessions_that_disprove = 3;

/// What may last, with each time that it was seen. The oldest sightings make room for new ones, so
/// a dream's cost does not grow with the history.
class candidates {
 public:
  /// With a model, also the vectors of the instructions that are known and of those just `found`.
  static result<candidates> read(const workspace& where,
                                 const std::vector<extract::findings>& found);

  const text::meanings& meanings() const { return meanings_; }

  /// Takes what a session shows, in place of what it showed before from that event on.
  void replace(const std::string& session, std::vector<sighting> seen, std::size_t from_event = 0);

  /// Notes the earlier mistakes that did not happen in a session which did the same again.
  void note_successes(const extract::findings& found);

  /// The candidates that have gained or lost a sighting, by id. One may have none left.
  std::map<std::string, candidate> changed() const;
  /// It has lost a sighting, or met something that may speak against it.
  bool is_in_doubt(const std::string& id) const { return doubted_.contains(id); }

  /// In conflict if another dream has ended since the reading.
  put_file store() &&;

 private:
  std::string candidate_for(const sighting& seen);
  const text::weighted_terms& terms_of(const std::string& text);

  std::string as_read_;
  std::vector<sighting> all_;
  std::set<std::string> changed_;
  std::set<std::string> doubted_;
  text::meanings meanings_;
  std::map<std::string, text::weighted_terms> terms_;
};

}  // namespace gitmem::dream::consolidate
