#pragma once

#include <cstddef>

/// Every limit on input. docs/reference/limits.md documents each, and a test compares the two.
/// No header includes this one, so that changing a value recompiles little.
namespace gitmem::limits {

inline constexpr std::size_t kb = 1024;
inline constexpr std::size_t mb = 1024 * kb;
inline constexpr std::size_t gb = 1024 * mb;

// Requests
inline constexpr std::size_t hook_payload = 32 * mb;
inline constexpr unsigned hook_seconds = 5;
inline constexpr std::size_t mcp_message = 16 * mb;
inline constexpr std::size_t mcp_batch = 100;
inline constexpr std::size_t daemon_frame = 512 * mb;
inline constexpr std::size_t viewer_request = 64 * kb;
inline constexpr std::size_t query_bytes = 6'000;
inline constexpr std::size_t query_words = 48;

// What is given to be kept
/// Anything longer is a document, and would crowd out every other fact.
inline constexpr std::size_t fact_characters = 2'000;
inline constexpr std::size_t note_record = 1 * mb;
inline constexpr std::size_t note_entries = 500;
inline constexpr std::size_t note_entry_characters = 20'000;
inline constexpr std::size_t handover = 1 * mb;
inline constexpr std::size_t secret = 1 * mb;
inline constexpr std::size_t blob = 256 * mb;
inline constexpr std::size_t imported_file = 1 * mb;

// Transcripts
inline constexpr std::size_t transcript_line = 32 * mb;
inline constexpr std::size_t transcript_document = 256 * mb;
inline constexpr std::size_t transcript_message = 4 * mb;
inline constexpr std::size_t paths_of_a_call = 1'000;
inline constexpr std::size_t collected = 64 * mb;

// Formats
inline constexpr std::size_t nesting = 200;
/// Aliases can make a short document expand without end, so both hold for what it expands to.
inline constexpr std::size_t yaml_text = 2 * mb;
inline constexpr std::size_t yaml_values = 200'000;
inline constexpr std::size_t shell_words = 100'000;
inline constexpr std::size_t shell_nesting = 8;

// Files
inline constexpr std::size_t fact_file_lines = 250'000;
inline constexpr std::size_t small_file = 64 * mb;
inline constexpr std::size_t whole_file = 1 * gb;
inline constexpr std::size_t unpacked_archive = 4 * gb;
inline constexpr std::size_t expansion = 200;

/// What so many compressed bytes may come to. A small file may expand further, which costs little.
constexpr std::size_t unpacked(std::size_t packed) {
  return small_file + expansion * packed;
}

// What the network brings
inline constexpr std::size_t http_reply = 32 * mb;
inline constexpr std::size_t synced_file = 512 * mb;
/// A few trees that refer to each other can stand for billions of files.
inline constexpr std::size_t synced_files = 2'000'000;

}  // namespace gitmem::limits
