#include "pipeline/encoder/safetensors.hpp"

#include <cmath>
#include <cstring>

#include "config/limits.hpp"

namespace gitmem::encoder {

result<safetensors> safetensors::open(const fs::path& path) {
  safetensors opened;
  GITMEM_TRY(opened.file_, storage::mapped_file::open(path));
  auto rest = opened.file_.bytes();
  std::uint64_t table_size = 0;
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&table_size), sizeof table_size));
  if (table_size <= std::min(rest.size(), limits::small_file)) {
    opened.table_ = json::parse_or_null(rest.substr(0, table_size));
    opened.data_ = rest.substr(table_size);
  }
  if (!opened.table_.is_object())
    return fail(errc::invalid, "{} {}", path.filename().string(),
                opened.file_.bytes().starts_with("version https://git-lfs")
                    ? "is a pointer of Git LFS; run `git lfs pull` there"
                    : "is damaged");
  return opened;
}

result<std::vector<float>> safetensors::rows_of(const std::string& name, std::size_t rows,
                                                std::size_t width) const {
  const auto tensor = table_[name];
  if (!tensor.is_object())
    return fail(errc::invalid, "its weights lack {}", name);
  if (tensor["dtype"].text() != "F32")
    return fail(errc::invalid, "its weights are {}, and only F32 is read", tensor["dtype"].dump());
  const auto shape = tensor["shape"].items();
  if (shape.empty() || shape.front().count() < rows ||
      (shape.size() == 1 ? 1 : shape.back().count()) != width)
    return fail(errc::invalid, "{} has another shape than config.json says", name);
  const auto offsets = tensor["data_offsets"].items();
  const auto bytes = rows * width * sizeof(float);
  if (offsets.size() != 2 || offsets[1].count() > data_.size() || offsets[1].count() < bytes ||
      offsets[0].count() > offsets[1].count() - bytes)
    return fail(errc::invalid, "its weights are cut short");
  std::vector<float> values(rows * width);
  std::memcpy(values.data(), &data_[offsets[0].count()], bytes);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    return fail(errc::invalid, "{} is damaged", name);
  return values;
}

}  // namespace gitmem::encoder
