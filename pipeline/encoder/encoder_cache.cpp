#include "pipeline/encoder/encoder_cache.hpp"

#include "storage/os/system.hpp"

namespace gitmem::encoder {

encoder_cache::encoder_cache(std::chrono::milliseconds patience) : patience_{patience} {}

encoder_cache::~encoder_cache() {
  {
    const std::scoped_lock lock{mutex_};
    is_ending_ = true;
  }
  changed_.notify_one();
  closer_.join();
}

result<std::shared_ptr<const sentence_encoder>> encoder_cache::get(const fs::path& model_path) {
  const std::scoped_lock lock{mutex_};
  if (std::pair file{model_path, storage::stamp_of(model_path)}; !held_ || file != held_file_) {
    held_.reset();
    GITMEM_TRY(auto opened, sentence_encoder::open(model_path));
    held_ = std::make_shared<const sentence_encoder>(std::move(opened));
    held_file_ = std::move(file);
    changed_.notify_one();
  }
  held_until_ = std::chrono::steady_clock::now() + patience_;
  return held_;
}

void encoder_cache::close_when_idle() {
  for (std::unique_lock lock{mutex_}; !is_ending_;)
    if (!held_) {
      changed_.wait(lock);
    } else if (const auto until = held_until_; std::chrono::steady_clock::now() < until) {
      changed_.wait_until(lock, until);
    } else {
      held_.reset();
      storage::system::return_free_memory();
    }
}

}  // namespace gitmem::encoder
