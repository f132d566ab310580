#pragma once

#include <unordered_map>

#include "pipeline/capture/document.hpp"

/// Replays a Gemini CLI log to the messages that still stand.
namespace gitmem::capture::gemini {

/// The text of a message's content, without the model's thoughts.
std::string words_of(node content);

/// What happened in a chat, from its change log. That log mirrors the model's context, from which
/// compression and resume remove what did happen, so only a rewind removes anything here.
class replay {
 public:
  /// False if the record is of no known kind.
  bool apply(node record);

  /// Each as JSON text, in order.
  std::vector<std::string_view> messages() const;

 private:
  struct message {
    std::string id;
    std::string json;
    std::uint64_t words = 0;  ///< A hash of the speaker and the text, which a copy shares.
    bool is_copy = false;     ///< Or anything else that compression wrote.
  };

  void put(node record, bool is_copy);
  void append(node record);
  void set_history(node list);
  void rewind(std::string_view id);
  std::size_t original_of(std::size_t copy) const;

  std::vector<message> messages_;
  std::unordered_map<std::string, std::size_t> places_;
  /// When the compression began whose messages are being written.
  std::optional<timestamp> compressed_;
};

}  // namespace gitmem::capture::gemini
