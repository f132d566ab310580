#include "storage/index/terms.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <libstemmer.h>
#include <utf8proc.h>

namespace gitmem::storage::inline index {
namespace {

/// Longer runs are hashes and encoded data, whose start is enough to find them.
constexpr std::size_t longest_term = 48;
/// A word that changes case more often than this is noise, not an identifier.
constexpr std::size_t most_humps = 8;

enum class glyph : unsigned char { other, small, capital, digit, mark, ideograph };

struct character {
  glyph type = glyph::other;
  utf8proc_int32_t code = 0;
  std::size_t size = 1;
};

constexpr bool is_wordlike(glyph type) {
  return type == glyph::small || type == glyph::capital || type == glyph::digit;
}

/// Thai, Hangul, kana and Han.
bool is_written_without_spaces(utf8proc_int32_t code) {
  constexpr std::array<std::pair<int, int>, 7> blocks{{{0x0E00, 0x0E7F},
                                                       {0x3005, 0x3007},
                                                       {0x3040, 0x9FFF},
                                                       {0xAC00, 0xD7AF},
                                                       {0xF900, 0xFAFF},
                                                       {0xFF66, 0xFF9F},
                                                       {0x20000, 0x323AF}}};
  return std::ranges::any_of(
      blocks, [&](const auto& block) { return block.first <= code && code <= block.second; });
}

character wide_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size < 1)
    return {};
  const auto category = utf8proc_category(code);
  auto type = glyph::other;
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME)
    type = glyph::mark;
  else if (category == UTF8PROC_CATEGORY_LU)
    type = glyph::capital;
  else if (category > UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
    type = is_written_without_spaces(code) ? glyph::ideograph : glyph::small;
  else if (category == UTF8PROC_CATEGORY_ND)
    type = glyph::digit;
  return {type, code, static_cast<std::size_t>(size)};
}

void append_folded(const character& letter, std::string& word) {
  if (letter.size == 1) {
    word +=
        static_cast<char>(letter.type == glyph::capital ? letter.code + 'a' - 'A' : letter.code);
    return;
  }
  constexpr auto folding = UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT;
  std::array<utf8proc_int32_t, 4> codes{};
  const auto count = utf8proc_decompose_char(letter.code, codes.data(), codes.size(),
                                             static_cast<utf8proc_option_t>(folding), nullptr);
  for (std::size_t n = 0; n < std::min(codes.size(), static_cast<std::size_t>(count)); ++n) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto category = utf8proc_category(codes.at(n));
    if (category <= UTF8PROC_CATEGORY_LO || category == UTF8PROC_CATEGORY_ND)
      word.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(codes.at(n), bytes.data()));
  }
}

/// Stemming costs ten times a look-up, and most words of a text are repeats.
class stem_cache {
 public:
  std::string_view stem(std::string_view word) {
    if (word.size() < 3 || word.back() <= '9')
      return word;
    if (++asked_ == 32 * slots_.size() && slots_.size() < most_slots)
      slots_.assign(slots_.size() * 16, {});
    auto& [known, stem] = slots_[std::hash<std::string_view>{}(word) & (slots_.size() - 1)];
    if (known != word) {
      const auto* cut =
          sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                          static_cast<int>(word.size()));
      known = word;
      stem.assign(reinterpret_cast<const char*>(cut),
                  static_cast<std::size_t>(sb_stemmer_length(stemmer_.get())));
    }
    return stem;
  }

 private:
  static constexpr std::size_t most_slots = 16384;

  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_{sb_stemmer_new("english", "UTF_8"),
                                                              sb_stemmer_delete};
  /// Starts small, since a hook stems a few dozen words.
  std::vector<std::pair<std::string, std::string>> slots_{64};
  std::size_t asked_ = 0;
};

class tokenizer {
 public:
  tokenizer(std::string_view text, const std::function<void(const token&)>& visit)
      : text_{text}, visit_{visit} {}

  void run() {
    while (at_ < text_.size()) {
      const auto next = peek(at_);
      if (is_wordlike(next.type))
        read_compound();
      else if (next.type == glyph::ideograph)
        read_ideographs();
      else
        at_ += next.size;
    }
  }

 private:
  /// Where a part ends, in the text and in `folded_`.
  struct boundary {
    std::size_t in_text = 0;
    std::size_t in_folded = 0;
  };

  character peek(std::size_t at) const {
    if (at >= text_.size())
      return {};
    const char byte = text_[at];
    if (byte >= 'a' && byte <= 'z')
      return {glyph::small, byte};
    if (byte >= 'A' && byte <= 'Z')
      return {glyph::capital, byte};
    if (byte >= '0' && byte <= '9')
      return {glyph::digit, byte};
    return static_cast<unsigned char>(byte) < 0x80 ? character{glyph::other, byte}
                                                   : wide_character(text_.substr(at));
  }

  void emit(std::string_view word, std::size_t begin, std::size_t end, bool overlaps) {
    thread_local stem_cache stems;
    if (!word.empty())
      visit_({word.size() > longest_term ? word.substr(0, longest_term) : stems.stem(word), begin,
              end, overlaps});
  }

  /// Words joined by `_` or `-`, and versions such as `3.11`.
  void read_compound() {
    const auto begin = at_;
    folded_.clear();
    auto parts = read_word();
    while (at_ < text_.size() && is_wordlike(peek(at_ + 1).type) &&
           (text_[at_] == '_' || text_[at_] == '-' ||
            (text_[at_] == '.' && peek(at_ - 1).type == glyph::digit &&
             peek(at_ + 1).type == glyph::digit))) {
      ++at_;
      parts += read_word();
    }
    if (parts > 1 && folded_.size() <= longest_term)
      emit(folded_, begin, at_, true);
  }

  /// Where `parseHTTPHeader` and `python3` come apart. `URLs`, `k8s` and `x86` do not.
  bool starts_part(glyph before, const character& next, std::size_t letters) const {
    if (next.type == glyph::digit)
      return before != glyph::digit && letters >= 3;
    if (next.type != glyph::capital || letters < 2)
      return false;
    return before == glyph::small || (peek(at_ + next.size).type == glyph::small &&
                                      peek(at_ + next.size + 1).type == glyph::small);
  }

  /// Skips the apostrophe of `don't` and the whole ending of `user's`.
  bool skip_apostrophe(const character& next) {
    constexpr utf8proc_int32_t typographic = 0x2019;
    const auto after = at_ + next.size;
    if ((next.code != '\'' && next.code != typographic) || peek(after).type != glyph::small)
      return false;
    const bool possessive = text_[after] == 's' && !is_wordlike(peek(after + 1).type);
    at_ = possessive ? after + 1 : after;
    return true;
  }

  /// Most of any text, which needs no folding and starts no part.
  std::string_view small_ascii_run() const {
    const auto rest = text_.substr(at_);
    return {rest.begin(), std::ranges::find_if(rest, [](char c) { return c < 'a' || c > 'z'; })};
  }

  /// Emits the parts of one run of letters and digits, and returns their number.
  std::size_t read_word() {
    boundary start{at_, folded_.size()};
    humps_.clear();
    auto before = glyph::other;
    std::size_t letters = 0;
    for (auto next = peek(at_);; next = peek(at_)) {
      if (const auto plain = small_ascii_run(); !plain.empty()) {
        letters += plain.size();
        before = glyph::small;
        folded_ += plain;
        at_ += plain.size();
      } else if (is_wordlike(next.type)) {
        if (next.type != glyph::small && starts_part(before, next, letters)) {
          humps_.push_back({at_, folded_.size()});
          letters = 0;
        }
        letters = next.type == glyph::digit ? 0 : letters + 1;
        before = next.type;
        append_folded(next, folded_);
        at_ += next.size;
      } else if (next.type == glyph::mark) {
        at_ += next.size;
      } else if (!skip_apostrophe(next)) {
        break;
      }
    }
    read_language_suffix(folded_.size() - start.in_folded);
    if (humps_.size() > most_humps)
      humps_.clear();
    humps_.push_back({at_, folded_.size()});
    for (const auto& end : humps_) {
      emit(std::string_view{folded_}.substr(start.in_folded, end.in_folded - start.in_folded),
           start.in_text, end.in_text, false);
      start = end;
    }
    return humps_.size();
  }

  void read_language_suffix(std::size_t word_size) {
    const auto rest = text_.substr(at_);
    std::size_t size = 0;
    if (rest.starts_with("++"))
      size = 2;
    else if (rest.starts_with('#') && word_size == 1)
      size = 1;
    folded_ += rest.substr(0, size);
    at_ += size;
  }

  void read_ideographs() {
    const auto first = at_;
    auto previous = at_;
    for (auto next = peek(at_); next.type == glyph::ideograph; next = peek(at_)) {
      auto end = at_ + next.size;
      while (peek(end).type == glyph::mark)
        end += peek(end).size;
      if (at_ != first)
        visit_({text_.substr(previous, end - previous), previous, end, false});
      const bool alone = at_ == first && peek(end).type != glyph::ideograph;
      visit_({text_.substr(at_, end - at_), at_, end, !alone});
      previous = std::exchange(at_, end);
    }
  }

  std::string_view text_;
  const std::function<void(const token&)>& visit_;
  std::size_t at_ = 0;
  std::string folded_;
  std::vector<boundary> humps_;
};

}  // namespace

void visit_tokens(std::string_view text, const std::function<void(const token&)>& visit) {
  tokenizer{text, visit}.run();
}

std::vector<std::string> terms_of(std::string_view text) {
  std::vector<std::string> terms;
  visit_tokens(text, [&](const token& each) {
    if (!each.overlaps)
      terms.emplace_back(each.term);
  });
  return terms;
}

}  // namespace gitmem::storage::inline index
