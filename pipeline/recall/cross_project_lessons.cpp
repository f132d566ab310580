#include "pipeline/recall/cross_project_lessons.hpp"

#include <set>

#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/remark.hpp"
#include "pipeline/text/documents.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/values.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::recall {
namespace {

using storage::schema::key_type;

constexpr text::phrase lesson_word{"lesson-word"};
constexpr text::phrase lesson_topic{"lesson-topic"};
constexpr text::phrase port_phrase{"port"};
constexpr text::phrase program_phrase{"known-program"};

// These keep the index small, and a write to a large project fast.
constexpr std::size_t most_of_a_kind = 200;
constexpr std::size_t most_notes_of_a_kind = 40;
constexpr std::size_t longest_lesson = 2 * longest_fact;
/// "connection refused" is the same words, and seldom the same error.
constexpr std::size_t fewest_signature_words = 3;

/// Paths of the machine, which every project on it shares.
constexpr auto system_folders = names("/usr/", "/opt/", "/etc/", "/dev/", "/nix/", "/Library/");

struct addresses {
  bool has_machines = false;  ///< Ports, hosts, and paths that lead out of a checkout.
  strings paths;
};

bool leads_elsewhere(std::string_view path) {
  return (path.find_first_of("/~$") == 0 || path.starts_with("..")) &&
         std::ranges::none_of(system_folders,
                              [&](auto folder) { return path.starts_with(folder); });
}

/// The first line may only say that something failed, as CMake's does.
std::string most_telling(const strings& signatures) {
  const bool is_second =
      signatures.size() > 1 && split(signatures[1]).size() > split(signatures[0]).size();
  return signatures[is_second ? 1 : 0];
}

addresses addresses_in(std::string_view text) {
  const bool has_digits = text.find_first_of("0123456789") != std::string_view::npos;
  addresses found{has_digits && port_phrase.in(text)};
  for (const auto typed : split(text, " `\"'(),;=")) {
    const auto word = typed.substr(0, typed.find_last_not_of(".:!?") + 1);
    if (word.find_first_of("./:\\") == std::string_view::npos)
      continue;
    for (const auto& value : text::values_in(word)) {
      const bool is_path = value.shape == text::value_shape::path &&
                           word.find_first_of("/\\") != std::string_view::npos;
      if (value.shape == text::value_shape::host || (is_path && leads_elsewhere(word)))
        found.has_machines = true;
      else if (is_path)
        found.paths.emplace_back(word);
    }
  }
  return found;
}

/// The stretches of the text that stand between two marks, or the rest of it.
strings stretches_of(std::string_view text, std::string_view mark, bool inside) {
  strings found;
  bool is_inside = text.starts_with(mark);
  for (const auto stretch : split(text, mark))
    if (std::exchange(is_inside, !is_inside) == inside)
      found.emplace_back(stretch);
  return found;
}

bool names_a_command(const fact& item) {
  const auto is_spelt_out = [&](const std::string& command) {
    return contains(command, " ") && contains(item.text, command);
  };
  const auto is_command_line = [](const std::string& code) {
    const auto words = split(code);
    return words.size() > 1 && (program_phrase.is(words[0]) || words[0] == "make" ||
                                words[0] == "just" || contains(code, " -"));
  };
  return std::ranges::any_of(item.cues.commands, is_spelt_out) ||
         std::ranges::any_of(item.cues.complies, is_spelt_out) ||
         std::ranges::any_of(stretches_of(item.text, "`", true), is_command_line);
}

bool is_lesson(const fact& item) {
  if (item.kind == fact_kind::decision || item.kind == fact_kind::finding)
    return true;
  if (item.kind && item.kind != fact_kind::rule)
    return false;
  return item.place.shelf == fact_shelf::principles || lesson_topic.is(item.place.topic) ||
         (!item.kind && lesson_word.in(item.text));
}

/// Only what a match needs, so that a fact's other changes leave its copy as it is.
std::optional<fact> portable_copy(const fact& item) {
  const bool is_fix = item.kind == fact_kind::fix;
  if (!may_travel(item) || item.text.size() > longest_lesson || (!is_fix && !is_lesson(item)))
    return std::nullopt;
  // A fix is a command by nature, and the error that it quotes may name anything.
  auto named = addresses_in(is_fix ? join(stretches_of(item.text, "\"", false), " ") : item.text);
  if (named.has_machines || (!is_fix && (!named.paths.empty() || names_a_command(item))))
    return std::nullopt;
  fact copy{.id = item.id,
            .text = item.text,
            .kind = is_fix ? fact_kind::fix : fact_kind::finding,
            .strength = item.strength,
            .cues = {.paths = std::move(named.paths)},
            .created = item.created};
  if (is_fix && !item.cues.errors.empty()) {
    copy.cues.errors = {most_telling(item.cues.errors)};
    if (split(copy.cues.errors.front()).size() < fewest_signature_words)
      return std::nullopt;
  }
  return copy;
}

void add_fact_lessons(const storage::index_reader& project, std::vector<storage::entry>& gifts) {
  const std::vector<std::pair<key_type, std::string_view>> keys{
      {key_type::kind, name(fact_kind::decision)},
      {key_type::kind, name(fact_kind::finding)},
      {key_type::kind, name(fact_kind::fix)},
      {key_type::topic, "patterns"},
      {key_type::active, ""}};
  std::set<std::string> seen;
  for (const auto& [type, value] : keys)
    for (const auto& found : keyed_facts({&project, 1}, type, value, reason::words, most_of_a_kind))
      if (found.item && seen.insert(found.id).second)
        if (auto copy = portable_copy(*found.item)) {
          source{slug_of(project.repo())}.mark(*copy);
          gifts.emplace_back(std::move(*copy));
        }
}

void add_lines_of(const note& written, const source& from, std::vector<storage::entry>& gifts) {
  for (auto& line : text::paragraphs_of(text::quotable_text(written), longest_lesson)) {
    // Commands show an id's end, which is to lead to the note.
    fact stated{.id = format("{:x}#{}", stable_hash(line), written.id),
                .text = std::move(line),
                .created = written.created};
    if (stated.text.starts_with(text::error_met))
      stated.kind = fact_kind::fix;
    else if (written.kind == note_kind::learning || lesson_topic.is(topic_name(written.title)))
      stated.kind = fact_kind::finding;
    if (auto copy = portable_copy(stated)) {
      from.mark(*copy);
      gifts.emplace_back(std::move(*copy));
    }
  }
}

std::vector<storage::entry> lessons_of(const storage::index_reader& project) {
  std::vector<storage::entry> gifts;
  add_fact_lessons(project, gifts);
  for (const auto kind : {note_kind::learning, note_kind::memo, note_kind::native_memory})
    for (const auto row : project.rows_with(key_type::note, name(kind), most_notes_of_a_kind)) {
      const auto item = project.entry_at(row);
      const auto* written = item && !is_private(*item) ? std::get_if<note>(&*item) : nullptr;
      if (written != nullptr && !contains(written->tags, tag::untrusted))
        add_lines_of(*written, {slug_of(project.repo()), storage::path_of(*written)}, gifts);
    }
  return gifts;
}

}  // namespace

storage::cross_project_rules lesson_rules() {
  return {open_to_others, lessons_of};
}

}  // namespace gitmem::recall
