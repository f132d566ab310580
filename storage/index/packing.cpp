#include "storage/index/packing.hpp"

#include "storage/os/bytes.hpp"

namespace gitmem::storage::inline index {

// A new field changes the packed form, and so needs a new `schema::version`.
static_assert(boost::pfr::tuple_size_v<fact> == 30 && boost::pfr::tuple_size_v<note> == 15);

std::string pack(const entry& item) {
  bytes::writer out;
  out.put(item);
  return std::move(out.written);
}

std::optional<entry> unpack_entry(std::string_view packed) {
  bytes::reader in{packed};
  auto item = in.made<entry>();
  return in.read_whole() ? std::optional{std::move(item)} : std::nullopt;
}

}  // namespace gitmem::storage::inline index
