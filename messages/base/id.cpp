#include "messages/base/id.hpp"

#include <array>
#include <cstdint>
#include <random>

#include <nettle/base16.h>
#include <nettle/sha2.h>

#include "messages/base/text.hpp"

namespace gitmem::inline base {
namespace {

constexpr std::string_view crockford = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

std::string base32(std::uint64_t bits, std::size_t digits) {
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

std::optional<timestamp> time_of_id(std::string_view id) {
  if (id.size() != 26 || id.find_first_not_of(crockford) != std::string_view::npos)
    return std::nullopt;
  std::int64_t milliseconds = 0;
  for (const char digit : id.substr(0, 10))
    milliseconds = (milliseconds * 32) + static_cast<std::int64_t>(crockford.find(digit));
  return timestamp{std::chrono::milliseconds{milliseconds}};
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
