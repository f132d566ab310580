#include "storage/index/vectors.hpp"

#include <algorithm>
#include <cmath>

namespace gitmem::storage::inline index {
namespace {

constexpr std::size_t codes_in_a_block = 32;
/// Not 128, so that every code can be negated.
constexpr float largest_code = 127;

struct vector_header {
  static constexpr std::uint64_t known_magic = 0x3230'4345'564D'5447;  // "GTMVEC02"

  std::uint64_t magic = known_magic;
  std::uint32_t count = 0;
  std::uint32_t width = 0;
};

template <class T>
std::string_view bytes_of_array(const T* first, std::size_t count) {
  return {reinterpret_cast<const char*>(first), count * sizeof(T)};
}

}  // namespace

quantised quantise(std::span<const float> vector) {
  quantised packed;
  packed.codes.resize((vector.size() + codes_in_a_block - 1) / codes_in_a_block * codes_in_a_block);
  float peak = 0;
  for (const float value : vector)
    peak = std::max(peak, std::abs(value));
  if (!std::isnormal(peak))
    return packed;
  double squares = 0;
  for (std::size_t n = 0; n < vector.size(); ++n) {
    packed.codes[n] = static_cast<std::int8_t>(std::lround(vector[n] / peak * largest_code));
    squares += packed.codes[n] * packed.codes[n];
  }
  packed.scale = static_cast<float>(1 / std::sqrt(squares));
  return packed;
}

double cosine(const quantised& one, const quantised& other) {
  if (one.codes.empty() || one.codes.size() != other.codes.size())
    return 0;
  return std::min(dot_products(one.codes, other.codes).front() * double{one.scale} * other.scale,
                  1.0);
}

vector_file vector_file::open(const fs::path& path) {
  vector_file opened;
  opened.mapping_ = mapped_file::open(path).value_or(mapped_file{});
  const auto size = opened.mapping_.bytes().size();
  if (size < sizeof(vector_header))
    return {};
  const auto* header = reinterpret_cast<const vector_header*>(opened.mapping_.bytes().data());
  const std::size_t count = header->count;
  if (header->magic != vector_header::known_magic || header->width % codes_in_a_block != 0 ||
      size != sizeof *header + (count * (sizeof(vector_label) + sizeof(float) + header->width)))
    return {};
  opened.width_ = header->width;
  opened.labels_ = {reinterpret_cast<const vector_label*>(header + 1), count};
  opened.scales_ = {reinterpret_cast<const float*>(opened.labels_.data() + count), count};
  opened.codes_ = {reinterpret_cast<const std::int8_t*>(opened.scales_.data() + count),
                   count * opened.width_};
  return opened;
}

quantised vector_file::at(std::size_t position) const {
  const auto codes = codes_.subspan(position * width_, width_);
  return {{codes.begin(), codes.end()}, scales_[position]};
}

std::vector<neighbour> vector_file::near(const quantised& query, double least_cosine) const {
  std::vector<neighbour> found;
  if (query.codes.size() != width_ || width_ == 0)
    return found;
  const auto products = dot_products(query.codes, codes_);
  for (std::size_t n = 0; n < products.size(); ++n)
    if (const float cosine = static_cast<float>(products[n]) * query.scale * scales_[n];
        cosine >= least_cosine && labels_[n].row != no_row)
      found.push_back({labels_[n], std::min(cosine, 1.0F)});
  return found;
}

void vector_file_writer::add(vector_label label, const quantised& vector) {
  labels_.push_back(label);
  scales_.push_back(vector.scale);
  codes_.insert(codes_.end(), vector.codes.begin(), vector.codes.end());
}

result<void> vector_file_writer::store(const fs::path& path) const {
  const vector_header header{.count = static_cast<std::uint32_t>(labels_.size()),
                             .width = static_cast<std::uint32_t>(
                                 codes_.size() / std::max<std::size_t>(labels_.size(), 1))};
  std::string content{bytes_of_array(&header, 1)};
  content += bytes_of_array(labels_.data(), labels_.size());
  content += bytes_of_array(scales_.data(), scales_.size());
  content += bytes_of_array(codes_.data(), codes_.size());
  return replace_file(path, content);
}

fs::path vectors_path(const repo_ref& repo, std::string_view contents, std::string_view space) {
  return repo.root / vectors_folder / format("{}-{}.bin", contents, hex_hash(space));
}

}  // namespace gitmem::storage::inline index
