#pragma once

#include <functional>
#include <list>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "config/json.hpp"
#include "messages/base/error.hpp"
#include "messages/model/fact.hpp"

/// A Markdown file of facts, which can be changed without disturbing what people wrote in it.
namespace gitmem::storage::inline codec {

/// A file's content in the last commit, or nothing. Only asked when the sidecar cannot tell.
using committed_content = std::function<std::string(const std::string& path)>;

/// The lines with which a new fact file starts.
std::string heading_of(const fact_place& place);

/// One Markdown file of facts with its sidecar. Everything that is not a changed fact is written
/// back as it was read.
class fact_file {
 public:
  /// A person's edits are resolved on reading: an edited line yields the old fact, superseded, and
  /// a new one of strength 5. Both are `hand_edited` until they are put back.
  static fact_file parse(const fact_place& place, std::string_view content,
                         std::string_view sidecar, const committed_content& committed,
                         timestamp modified);
  /// A missing file is an empty one.
  static result<fact_file> read(const repo_ref& repo, const fact_place& place,
                                const committed_content& committed);

  fact_file(fact_file&&) = default;
  fact_file& operator=(fact_file&&) = default;
  ~fact_file() = default;

  std::vector<fact> facts() const;
  const std::vector<unreadable>& problems() const { return problems_; }
  const fact* find(const std::string& id) const;
  /// Whether a fact that still stands has this one's wording, under the same conditions.
  bool says_already(const fact& item) const;

  /// Replaces the fact of that id, or adds it after the last one.
  void put(fact item);
  void erase(const std::string& id);

  /// Whether nothing but a heading is left.
  bool is_blank() const;
  std::string render() const;
  /// The same with another line in the place of each fact.
  std::string render(const std::function<std::string(const fact&)>& stand_in) const;
  std::string render_sidecar() const;

 private:
  struct line {
    std::string text;  ///< Empty for a fact that has to be encoded afresh.
    std::optional<fact> item;
    std::string indent;
  };
  using position = std::list<line>::iterator;

  explicit fact_file(fact_place place) : place_{std::move(place)} {}
  void insert(position before, line added);
  void append_read(fact item, std::string_view text, const std::string& indent);

  fact_place place_;
  std::list<line> lines_;
  std::unordered_map<std::string, position> by_id_;
  std::unordered_multiset<std::string> repeat_keys_;
  std::map<std::string, json> sidecar_;
  std::vector<unreadable> problems_;
};

}  // namespace gitmem::storage::inline codec
