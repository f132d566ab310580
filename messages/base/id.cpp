#include "messages/base/id.hpp"

#include <random>

#include "messages/base/text.hpp"

namespace gitmem::inline base {
namespace {

std::string base32(std::uint64_t bits, std::size_t digits) {
  constexpr std::string_view crockford = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  std::string text(digits, '0');
  for (; digits > 0; --digits, bits >>= 5)
    text[digits - 1] = crockford[bits & 31];
  return text;
}

std::string ulid(timestamp time, std::uint64_t high, std::uint64_t low) {
  const auto milliseconds = static_cast<std::uint64_t>(time.time_since_epoch().count() / 1000);
  return base32(milliseconds, 10) + base32(high, 8) + base32(low, 8);
}

}  // namespace

std::string new_id(timestamp time) {
  std::random_device source;
  std::uniform_int_distribution<std::uint64_t> bits;
  return ulid(time, bits(source), bits(source));
}

std::string derived_id(timestamp time, std::string_view seed) {
  std::mt19937_64 bits{stable_hash(seed)};  // the standard fixes this sequence
  const auto high = bits();
  return ulid(time, high, bits());
}

std::string_view short_id(std::string_view id) {
  return tail_bytes(id, 6);
}

}  // namespace gitmem::inline base
