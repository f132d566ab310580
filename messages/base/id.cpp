#include "messages/base/id.hpp"

#include <array>
#include <cstdint>
#include <random>

#include <nettle/base16.h>
#include <nettle/sha2.h>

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

std::string sha256_hex(std::string_view bytes) {
  sha256_ctx context{};
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  sha256_digest(&context, digest.size(), digest.data());
  std::string hex(BASE16_ENCODE_LENGTH(digest.size()), '\0');
  base16_encode_update(hex.data(), digest.size(), digest.data());
  return hex;
}

}  // namespace gitmem::inline base
