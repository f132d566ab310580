#include "pipeline/encoder/model_file.hpp"

#include <cstddef>
#include <cstring>

#include <zlib.h>

#include "config/paths.hpp"

namespace gitmem::encoder {
namespace {

constexpr std::size_t cache_line = 64;

std::size_t padded(std::size_t bytes) {
  return (bytes + cache_line - 1) / cache_line * cache_line;
}

std::uint32_t checksum_of(std::string_view content) {
  content.remove_prefix(offsetof(model_header, shape));
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()));
}

/// Reading a model whole would cost a search more than running it does.
bool has_right_checksum(const model_file& model, const fs::path& path) {
  const auto stamp = storage::stamp_of(path).value_or(file_stamp{});
  const auto state = format("{} {} {}", model.header.checksum, stamp.size, stamp.modified_ns);
  const auto last_checked = fs::path{path} += ".checked";
  if (config::read_small_file(last_checked) == state)
    return true;
  if (checksum_of(model.mapping.bytes()) != model.header.checksum)
    return false;
  std::ignore = storage::replace_file(last_checked, state);
  return true;
}

/// Once the file has ended too early, every array is empty.
class array_reader {
 public:
  explicit array_reader(std::string_view content) : rest_{content} {}

  bool read_whole() const { return is_sound_ && rest_.empty(); }

  template <class T>
  std::span<const T> take(std::size_t count) {
    const auto bytes = padded(count * sizeof(T));
    is_sound_ = is_sound_ && bytes <= rest_.size();
    if (!is_sound_)
      return {};
    return {reinterpret_cast<const T*>(std::exchange(rest_, rest_.substr(bytes)).data()), count};
  }

  linear take_linear(std::size_t inputs, std::size_t outputs) {
    return {take<std::int8_t>(inputs * outputs), take<float>(outputs), take<std::int32_t>(outputs),
            take<float>(outputs)};
  }

  layer_norm take_norm(std::size_t width) { return {take<float>(width), take<float>(width)}; }

  weights take_weights(const model_shape& shape) {
    const std::size_t width = shape.width;
    weights taken{shape, take<std::int8_t>(shape.vocabulary * width), take<float>(shape.vocabulary),
                  take<float>(shape.most_tokens * width), take_norm(width)};
    while (taken.layers.size() < shape.layers)
      taken.layers.push_back({take_linear(width, 3 * width), take_linear(width, width),
                              take_norm(width), take_linear(width, shape.inner_width),
                              take_linear(shape.inner_width, width), take_norm(width)});
    return taken;
  }

 private:
  std::string_view rest_;
  bool is_sound_ = true;
};

}  // namespace

bool is_supported(const model_shape& shape) {
  const auto is_within = [](std::uint32_t size, std::uint32_t least, std::uint32_t most) {
    return size >= least && size <= most;
  };
  return is_within(shape.width, 1, 1024) && shape.width % panel_width == 0 &&
         is_within(shape.inner_width, 1, 4096) && shape.inner_width % panel_width == 0 &&
         shape.heads > 0 && shape.width % (shape.heads * attention_tile) == 0 &&
         is_within(shape.layers, 1, 24) && is_within(shape.most_tokens, 3, 8192) &&
         is_within(shape.vocabulary, 4, 1'000'000) && shape.epsilon > 0;
}

model_file_writer::model_file_writer(model_header header, std::string_view tokeniser_definition) {
  header.tokeniser_bytes = static_cast<std::uint32_t>(tokeniser_definition.size());
  add(std::span{&header, 1});
  add(tokeniser_definition);
}

void model_file_writer::add_bytes(std::span<const std::byte> bytes) {
  content_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  content_.resize(padded(content_.size()));
}

result<void> model_file_writer::store(const fs::path& path) && {
  const auto checksum = checksum_of(content_);
  std::memcpy(&content_[offsetof(model_header, checksum)], &checksum, sizeof checksum);
  return storage::replace_file(path, content_);
}

result<model_file> model_file::open(const fs::path& path) {
  model_file model;
  GITMEM_TRY(model.mapping, storage::mapped_file::open(path));
  array_reader arrays{model.mapping.bytes()};
  const auto header = arrays.take<model_header>(1);
  if (header.empty() || header.front().magic != model_header::known_magic ||
      !is_supported(header.front().shape))
    return fail(errc::damaged, "{} is no model that this gitmem has prepared", path.string());
  model.header = header.front();
  const auto definition = arrays.take<char>(model.header.tokeniser_bytes);
  model.tokeniser_definition = {definition.begin(), definition.end()};
  model.weights = arrays.take_weights(model.header.shape);
  if (!arrays.read_whole() || !has_right_checksum(model, path))
    return fail(errc::damaged, "{} is damaged", path.string());
  return model;
}

}  // namespace gitmem::encoder
