#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "config/json.hpp"

namespace gitmem::test {

struct heard_request {
  std::string path;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string body;

  json payload() const { return json::parse(body).value_or(json{}); }
};

struct scripted_reply {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
  std::chrono::milliseconds delay{0};
  bool is_cut_off = false;  ///< The connection ends in the middle of the body.
};

/// A model's words, in Anthropic's shape if the request went to `/messages` and else in OpenAI's.
/// It reports 100 tokens in and 20 out.
scripted_reply model_says(const heard_request& request, const std::string& text);

/// An HTTP server on a free loopback port that answers every POST and GET from a script.
///
/// Point a provider at it with `config set providers.NAME.api_base URL`, and give it any key.
class scripted_server {
 public:
  /// Runs on the server's threads, one call at a time.
  using script = std::function<scripted_reply(const heard_request&)>;

  explicit scripted_server(script answer);
  /// A model that always says the same.
  explicit scripted_server(const std::string& text);
  ~scripted_server();

  /// `http://127.0.0.1:PORT`
  std::string url() const;
  std::vector<heard_request> heard() const;

 private:
  struct state;

  std::unique_ptr<state> state_;
};

}  // namespace gitmem::test
