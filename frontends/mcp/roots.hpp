#pragma once

#include "config/json.hpp"
#include "frontends/mcp/framing.hpp"
#include "messages/model/repo.hpp"

/// Asks a client which folders it works in.
namespace gitmem::mcp {

/// The folders of a client's workspace. An editor starts its servers in the home folder, and names
/// the workspace only when it is asked.
class roots {
 public:
  /// A server that was started in a project needs none.
  explicit roots(bool are_needed) : are_needed_{are_needed} {}

  struct next_steps {
    std::vector<incoming> to_answer;
    std::string question;  ///< For the client, if it is not empty.
  };
  /// Holds calls of tools back until the client has answered.
  next_steps take(incoming message);
  /// Gives up waiting.
  std::vector<incoming> release() { return std::exchange(held_, {}); }

  const std::vector<fs::path>& folders() const { return folders_; }

 private:
  enum class knowledge { not_offered, outdated, asked, current };

  std::string question_id() const;
  std::string ask();

  bool are_needed_;
  knowledge state_ = knowledge::not_offered;
  std::size_t questions_ = 0;
  std::vector<incoming> held_;
  std::vector<fs::path> folders_;
};

}  // namespace gitmem::mcp
