#include "pipeline/text/prose.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "messages/base/names.hpp"
#include "messages/model/agent.hpp"
#include "pipeline/text/markdown.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::text {
namespace {

constexpr phrase pasted_line{"pasted-line"};

/// Longer lines are data, and nobody states a fact this far into a message.
constexpr std::size_t longest_line = 4000;
constexpr std::size_t longest_message = 64 * 1024;
constexpr std::size_t longest_label = 60;

std::string blank_out_quotations(std::string text) {
  for (auto open = text.find_first_of("`\""); open != std::string::npos;) {
    const auto close = text.find(text[open], open + 1);
    if (close != std::string::npos)
      text.replace(open + 1, close - open - 1, close - open - 1, 'x');
    open = text.find_first_of("`\"", (close == std::string::npos ? open : close) + 1);
  }
  return text;
}

std::string without_memory(std::string_view message) {
  std::string kept;
  for (auto start = message.find(memory_block_start); start != std::string_view::npos;
       start = message.find(memory_block_start)) {
    kept += message.substr(0, start);
    const auto end = message.find(memory_block_end, start);
    message = end == std::string_view::npos ? "" : message.substr(end + memory_block_end.size());
  }
  return kept.append(message);
}

std::string without_markup(std::string_view line) {
  static const RE2 link{R"(\[([^\]]+)\]\([^)]*\))"};
  static const RE2 emphasis{
      R"((^|[\s(])(?:\*{1,3}|__)(\w[^*]*?|`[^*]*?)(?:\*{1,3}|__)($|[\s.,:;!?)]))"};
  static const RE2 pictograph{R"([\p{So}\x{FE0F}\x{FEFF}])"};
  auto text = replace_all(replace_all(replace_all(line, "’", "'"), "“", "\""), "”", "\"");
  RE2::GlobalReplace(&text, link, "\\1");
  RE2::GlobalReplace(&text, emphasis, "\\1\\2\\3");
  RE2::GlobalReplace(&text, pictograph, "");
  return one_line(text);
}

/// Scripts without spaces have stops of their own, which need none after them.
std::size_t wide_stop_end(std::string_view text, std::size_t from) {
  auto end = text.size();
  for (const auto stop : names("。", "！", "？"))
    if (const auto at = text.find(stop, from); at != std::string_view::npos)
      end = std::min(end, at + stop.size());
  return end;
}

/// The end of the sentence that starts at `from`.
std::size_t sentence_end(std::string_view text, std::size_t from) {
  static const RE2 abbreviation{R"((?i)(\b(e\.g|i\.e|vs|approx|cf|incl|dr|mr|mrs|ms)|[\s/.])$)"};
  constexpr std::size_t reach = 8;
  text = text.substr(0, wide_stop_end(text, from));
  for (auto at = text.find_first_of(".!?", from); at != std::string_view::npos;
       at = text.find_first_of(".!?", at + 1)) {
    const auto end = std::min(text.find_first_not_of(".!?)\"", at), text.size());
    const auto before = text.substr(at - std::min(at, reach), std::min(at, reach));
    const bool goes_on =
        before.ends_with("etc") && end + 1 < text.size() && std::islower(text[end + 1] & 0xFF) != 0;
    if ((end == text.size() || text[end] == ' ') && !goes_on &&
        !(text[at] == '.' && RE2::PartialMatch({before.data(), before.size()}, abbreviation)))
      return end;
  }
  return text.size();
}

class message_reader {
 public:
  explicit message_reader(std::size_t event) : event_{event} {}

  void read(std::string_view raw) {
    static const RE2 marker{R"(\s*(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ x]\]\s+)?)"};
    // A terminal leaves a backslash where it broke a line of the prompt.
    const auto line = trim(raw.substr(0, raw.find_last_not_of("\\ ") + 1));
    re2::StringPiece rest{line.data(), line.size()};
    const bool listed = RE2::Consume(&rest, marker);
    const bool indented = !listed && (raw.starts_with("    ") || raw.starts_with('\t'));
    if (indented || line.empty() || line.size() > longest_line || line.starts_with("```") ||
        line.starts_with("~~~") || pasted_line.in({rest.data(), rest.size()}))
      return;
    const auto text = without_markup({rest.data(), rest.size()});
    if (line.starts_with('#') || is_label(line)) {
      heading_ = section_ = trim(text, "#: ");
      return;
    }
    if (!listed)
      heading_ = section_;
    add_sentences(passage{text}, listed);
    if (!listed && text.ends_with(':') && !sentences_.empty())
      heading_ = sentences_.back().words.text();
  }

  std::vector<sentence> take() { return std::move(sentences_); }

 private:
  static bool is_label(std::string_view line) {
    return line.size() < longest_label && line.starts_with("**") &&
           trim(line, ":").ends_with("**") && !contains(trim(line, "*:"), "**");
  }

  void add_sentences(const passage& line, bool listed) {
    ++paragraph_;
    for (std::size_t start = 0; start < line.text().size();) {
      const auto end = sentence_end(line.own_words(), start);
      if (auto words = line.part(start, end); !words.empty())
        sentences_.push_back({std::move(words), heading_, paragraph_, event_, listed});
      start = end;
    }
  }

  std::size_t event_;
  std::size_t paragraph_ = 0;
  std::string section_;
  std::string heading_;
  std::vector<sentence> sentences_;
};

}  // namespace

passage::passage(std::string text)
    : text_{std::move(text)}, own_words_{blank_out_quotations(text_)} {}

std::size_t passage::word_count() const {
  std::size_t count = 0;
  for (const auto word : split(own_words_))
    count += has_no_spaces(word) ? (count_characters(word) + 1) / 2 : 1;
  return count;
}

passage passage::part(std::size_t begin, std::size_t end) const {
  begin = std::min(begin, text_.size());
  const auto kept =
      trim(std::string_view{text_}.substr(begin, std::max(begin, end) - begin), " ,;");
  passage piece;
  if (!kept.empty()) {
    piece.text_ = kept;
    piece.own_words_ =
        own_words_.substr(static_cast<std::size_t>(kept.data() - text_.data()), kept.size());
  }
  return piece;
}

std::vector<sentence> sentences_of(std::string_view message, std::size_t event) {
  const auto text = without_memory(head_bytes(message, longest_message));
  message_reader reader{event};
  for (const auto& line : markdown_lines(text))
    if (line.is_prose())
      reader.read(line.text);
  return reader.take();
}

strings code_spans(std::string_view text) {
  static const RE2 code{"`([^`]+)`"};
  strings spans;
  re2::StringPiece rest{text.data(), text.size()};
  for (std::string found; RE2::FindAndConsume(&rest, code, &found);)
    spans.push_back(found);
  return spans;
}

std::string as_sentence(std::string_view text) {
  std::string whole{trim(text, " ,;:")};
  const auto first = std::string_view{whole}.substr(0, whole.find_first_of(" ,"));
  if (!first.empty() && trim(first, "abcdefghijklmnopqrstuvwxyz'").empty() &&
      !known_program.is(first))
    whole.front() = static_cast<char>(std::toupper(whole.front()));
  while (whole.ends_with('!') || whole.ends_with('?'))
    whole.pop_back();
  return whole.empty() || whole.ends_with('.') || whole.ends_with("。") ? whole : whole + '.';
}

std::string without_local_paths(std::string_view text, std::string_view cwd) {
  static const RE2 home{R"((^|[\s`"'(=])(?:/home|/Users)/[^/\s]+/)"};
  static const RE2 line_number{
      R"((\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|cpp|md|ya?ml|json)):\d+(?:[-:]\d+)?| \(lines? \d+(?:-\d+)?\))"};
  auto plain = cwd.size() > 1 ? replace_all(text, std::string{cwd} + '/', "") : std::string{text};
  RE2::GlobalReplace(&plain, home, "\\1~/");
  RE2::GlobalReplace(&plain, line_number, "\\1");
  return plain;
}

}  // namespace gitmem::text
