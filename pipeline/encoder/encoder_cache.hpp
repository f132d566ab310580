#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "pipeline/encoder/encoder.hpp"

namespace gitmem::encoder {

/// Keeps the model that was last asked for open, and gives its memory back once nobody has asked
/// for a while. Any thread may use it.
class encoder_cache {
 public:
  explicit encoder_cache(std::chrono::milliseconds patience);
  ~encoder_cache();

  /// Opens it again if its file has changed.
  result<std::shared_ptr<const sentence_encoder>> get(const fs::path& model_path);

 private:
  void close_when_idle();

  std::chrono::milliseconds patience_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_ending_ = false;
  std::shared_ptr<const sentence_encoder> held_;
  std::pair<fs::path, std::optional<file_stamp>> held_file_;
  std::chrono::steady_clock::time_point held_until_;
  std::thread closer_{[this] { close_when_idle(); }};
};

}  // namespace gitmem::encoder
