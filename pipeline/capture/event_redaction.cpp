#include "pipeline/capture/event_redaction.hpp"

#include <nettle/base64.h>
#include <re2/re2.h>

#include "config/json.hpp"
#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "pipeline/redact/private_tags.hpp"
#include "storage/os/staging.hpp"

namespace gitmem::capture {
namespace {

using namespace std::string_view_literals;

std::size_t kilobytes(int count) {
  return static_cast<std::size_t>(std::max(count, 0)) << 10;
}

std::optional<std::string> from_base64(std::string_view text) {
  base64_decode_ctx context{};
  base64_decode_init(&context);
  std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
  std::size_t size = 0;
  if (base64_decode_update(&context, &size, reinterpret_cast<std::uint8_t*>(bytes.data()),
                           text.size(), text.data()) == 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

/// A head that ends, and a tail that starts, with a whole line where one is near.
std::pair<std::string_view, std::string_view> ends_of(std::string_view text, std::size_t bytes) {
  auto head = head_bytes(text, bytes);
  auto tail = tail_bytes(text, bytes);
  if (const auto end = head.rfind('\n'); end != std::string_view::npos && end > bytes / 2)
    head = head.substr(0, end);
  if (const auto start = tail.find('\n'); start < bytes / 2)
    tail.remove_prefix(start + 1);
  return {head, tail};
}

std::string gap(std::size_t bytes) {
  return format("\n[… {} bytes left out …]\n", bytes);
}

}  // namespace

std::string without_spans(std::string whole, std::string_view opening, std::string_view closing) {
  if (!contains(whole, opening))
    return whole;
  std::string_view text = whole;
  std::string kept;
  for (auto start = text.find(opening); start != std::string_view::npos;
       start = text.find(opening)) {
    const auto end = text.find(closing, start);
    if (end == std::string_view::npos)
      return kept.append(text.substr(0, text.find(std::string{opening} + '\n', start)));
    kept += text.substr(0, start);
    text.remove_prefix(end + closing.size());
  }
  return kept.append(text);
}

std::string without_own_blocks(std::string text) {
  return without_spans(without_spans(std::move(text), memory_block_start, memory_block_end),
                       "<!-- umx-start", "<!-- umx-end -->");
}

std::string head_and_tail(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes)
    return std::string{text};
  const auto [head, tail] = ends_of(text, bytes / 2);
  return format("{}{}{}", head, gap(text.size() - head.size() - tail.size()), tail);
}

event_redactor::event_redactor(const workspace& where, bool dry_run)
    : repo_{where.repo()},
      dry_run_{dry_run},
      redacts_{where.settings.redact},
      longest_output_{kilobytes(where.settings.tool_output_max_kb)},
      largest_media_{kilobytes(where.settings.binary_cap_kb)} {
  auto made = redact::redactor::of(where);
  if (!made) {
    failure_ = made.error();
    made = redact::redactor::built_in(where.home);
  }
  redact_ = *made;
}

std::string event_redactor::media(std::string_view media_type, std::string_view base64) {
  static const re2::LazyRE2 plain_type{R"(([a-z]{1,12})/([a-z0-9]{1,12}).*)"};
  std::string kind = "media";
  std::string extension = "bin";
  RE2::FullMatch(media_type, *plain_type, &kind, &extension);
  const auto size = base64.size() / 4 * 3;
  const auto bytes = size <= largest_media_ ? from_base64(base64) : std::nullopt;
  if (!bytes || bytes->empty())
    return format("[{} of {} KB, not kept]", kind, size >> 10);
  const auto key = format("{}/{}.{}", sha256_hex(*bytes).substr(0, 8), kind, extension);
  if (const auto path = "local/blobs/" + key;
      !dry_run_ && !blobs_.contains(path) && !storage::stamp_of(repo_.root / path)) {
    storage::staged_writer blob{repo_};
    blobs_.emplace(path, blob.write(*bytes).and_then([&] { return blob.spill(); }).and_then([&] {
      return std::move(blob).finish();
    }));
  }
  return format("[blob:{}]", key);
}

std::string event_redactor::without_media(std::string whole) {
  constexpr std::string_view marker = ";base64,";
  constexpr std::size_t longest_type = 80;
  constexpr std::size_t smallest_media = 64;
  static const re2::LazyRE2 digits{"[A-Za-z0-9+/]*=*"};
  if (!contains(whole, marker))
    return whole;
  std::string_view text = whole;
  std::string kept;
  for (auto at = text.find(marker); at != std::string_view::npos; at = text.find(marker)) {
    const auto before = text.substr(0, at);
    const auto near = tail_bytes(before, longest_type);
    const auto start = near.rfind("data:");
    const auto rest = text.substr(at + marker.size());
    re2::StringPiece data;
    digits->Match(rest, 0, rest.size(), RE2::ANCHOR_START, &data, 1);
    const auto end = at + marker.size() + data.size();
    if (start == std::string_view::npos || data.size() < smallest_media)
      kept += text.substr(0, end);
    else
      kept.append(before.begin(), near.begin() + start)
          .append(media(near.substr(start + "data:"sv.size()), rest.substr(0, data.size())));
    text.remove_prefix(end);
  }
  return kept.append(text);
}

std::string event_redactor::text(std::string_view raw) {
  return redact_(valid_utf8(raw));
}

std::string event_redactor::bounded(std::string raw, std::size_t limit) {
  const auto whole =
      without_own_blocks(without_media(redact::without_private_parts(std::move(raw))));
  // Redaction sees well past each cut, so that no cut can hide half a secret from it. What a cut
  // leaves may read differently, and is redacted again.
  const auto seen = limit / 2 + kilobytes(16);
  if (whole.size() <= 2 * seen) {
    auto clean = text(whole);
    return clean.size() <= limit ? clean : text(head_and_tail(clean, limit));
  }
  const auto start = text(head_bytes(whole, seen));
  const auto end = text(tail_bytes(whole, seen));
  const auto head = ends_of(start, std::min(limit, start.size()) / 2).first;
  const auto tail = ends_of(end, std::min(limit, end.size()) / 2).second;
  return text(format("{}{}{}", head, gap(whole.size() - head.size() - tail.size()), tail));
}

foreign_keys event_redactor::scrub(foreign_keys keys) {
  for (auto& [key, value] : keys) {
    // With its name in front, the value of `password` is known for what it is.
    const auto member = json::object({{key, json::parse_or_null(value)}}).dump();
    const auto clean = bounded(member, limits::transcript_message);
    if (clean == member)
      continue;
    const auto entries = json::parse_or_null(clean).entries();
    key = text(key);
    value = (entries.empty() ? json{clean} : entries.front().second).dump();
  }
  return keys;
}

event event_redactor::scrub(event item) {
  const bool spoken = item.role == event_role::user || item.role == event_role::assistant;
  const bool repeats_command = item.content == item.command;
  if (item.role == event_role::user)
    item.content = redact::without_private_parts(std::move(item.content),
                                                 redact::unclosed_tag::hides_the_rest);
  item.content =
      bounded(std::move(item.content), spoken ? limits::transcript_message : longest_output_);
  if (const auto words = trim(item.content); spoken && words.size() < item.content.size())
    item.content = text(words);
  if (!item.command.empty())
    item.command = repeats_command ? item.content : bounded(item.command, longest_output_);
  for (auto& path : item.paths)
    path = text(path);
  item.foreign = scrub(std::move(item.foreign));
  return item;
}

session_meta event_redactor::scrub(session_meta meta) {
  meta.cwd = text(meta.cwd);
  meta.tool = text(meta.tool);
  meta.foreign = scrub(std::move(meta.foreign));
  return meta;
}

result<std::vector<operation>> event_redactor::blobs() && {
  std::vector<operation> writes;
  for (auto& [path, staged] : blobs_) {
    GITMEM_TRY(auto content, std::move(staged));
    writes.emplace_back(put_file{path, std::move(content)});
  }
  return writes;
}

}  // namespace gitmem::capture
