#include "pipeline/encoder/tokeniser.hpp"

#include <array>
#include <cctype>
#include <unordered_map>

#include <sentencepiece_processor.h>
#include <utf8proc.h>

#include "messages/base/text.hpp"

namespace gitmem::encoder {
namespace {

/// What of a text can matter, with room for indentation. The rest is not even read.
std::string start_for_tokens(std::string_view text, std::size_t most) {
  constexpr std::size_t bytes_of_a_token = 32;
  return valid_utf8(head_bytes(text, most * bytes_of_a_token));
}

enum class character_class { dropped, space, alone, in_word };

/// The blocks of ideographs that BERT knows. Kana and Hangul are letters to it.
bool is_ideograph(utf8proc_int32_t point) {
  constexpr std::array<std::pair<int, int>, 7> blocks{{{0x3400, 0x4DBF},
                                                       {0x4E00, 0x9FFF},
                                                       {0xF900, 0xFAFF},
                                                       {0x20000, 0x2A6DF},
                                                       {0x2A700, 0x2B81F},
                                                       {0x2B920, 0x2CEAF},
                                                       {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(
      blocks, [&](const auto& block) { return point >= block.first && point <= block.second; });
}

character_class class_of(utf8proc_int32_t point, bool drops_accents) {
  constexpr utf8proc_int32_t replacement = 0xFFFD;
  const auto category = utf8proc_category(point);
  const auto is_among = [&](auto first, auto last) {
    return category >= first && category <= last;
  };
  if (point == '\t' || point == '\n' || point == '\r' ||
      is_among(UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP))
    return character_class::space;
  if (point == replacement || is_among(UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CO) ||
      (drops_accents && category == UTF8PROC_CATEGORY_MN))
    return character_class::dropped;
  const bool stands_alone =
      point < 0x80 ? std::ispunct(point) != 0
                   : is_among(UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO) || is_ideograph(point);
  return stands_alone ? character_class::alone : character_class::in_word;
}

class word_piece final : public tokeniser {
 public:
  word_piece(std::string_view vocabulary, bool is_uncased) : is_uncased_{is_uncased} {
    const auto lines = lines_of(without_bom(vocabulary));
    starts_.reserve(lines.size());
    for (const auto line : lines) {
      const bool continues = line.starts_with("##");
      (continues ? continuations_ : starts_)[line.substr(continues ? 2 : 0)] =
          static_cast<int>(size_++);
    }
  }

  bool has_marks() const {
    return starts_.contains("[CLS]") && starts_.contains("[SEP]") && starts_.contains("[UNK]");
  }

  token_list tokens_of(std::string_view text, std::size_t most) const override {
    token_list tokens{starts_.at("[CLS]")};
    const auto spaced = with_spaces_between_words(start_for_tokens(text, most));
    for (const auto word : split(spaced, " "))
      if (tokens.size() < most)
        add_pieces(word, tokens);
    keep_first(tokens, most - 1);
    tokens.push_back(starts_.at("[SEP]"));
    return tokens;
  }

  std::size_t size() const override { return size_; }

 private:
  std::string with_spaces_between_words(std::string_view text) const {
    std::string spaced;
    for (utf8proc_int32_t point = 0; !text.empty();) {
      text.remove_prefix(static_cast<std::size_t>(utf8proc_iterate(
          reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point)));
      std::array<utf8proc_int32_t, 4> parts{point};  // No canonical decomposition is longer.
      const auto count = is_uncased_ ? utf8proc_decompose_char(point, parts.data(), parts.size(),
                                                               UTF8PROC_DECOMPOSE, nullptr)
                                     : 1;
      for (const auto part : std::span{parts}.first(static_cast<std::size_t>(count)))
        append(is_uncased_ ? utf8proc_tolower(part) : part, spaced);
    }
    return spaced;
  }

  void append(utf8proc_int32_t point, std::string& spaced) const {
    const auto kind = class_of(point, is_uncased_);
    if (kind == character_class::space || kind == character_class::alone)
      spaced += ' ';
    if (std::array<utf8proc_uint8_t, 4> bytes{};
        kind == character_class::in_word || kind == character_class::alone)
      spaced.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
    if (kind == character_class::alone)
      spaced += ' ';
  }

  /// The longest piece first. A word that cannot be spelt whole is one unknown token.
  void add_pieces(std::string_view word, token_list& tokens) const {
    constexpr std::size_t longest_word = 100;
    const auto before = tokens.size();
    auto length = count_characters(word) > longest_word ? 0 : word.size();
    while (length > 0) {
      const auto& pieces = tokens.size() == before ? starts_ : continuations_;
      if (const auto found = pieces.find(word.substr(0, length)); found != pieces.end()) {
        tokens.push_back(found->second);
        word.remove_prefix(length);
        length = word.size();
      } else {
        --length;
      }
    }
    if (word.empty())
      return;
    tokens.resize(before);
    tokens.push_back(starts_.at("[UNK]"));
  }

  bool is_uncased_;
  std::size_t size_ = 0;
  std::unordered_map<std::string_view, int> starts_;
  std::unordered_map<std::string_view, int> continuations_;
};

/// XLM-RoBERTa numbers its marks itself, and each piece one higher than SentencePiece does.
class sentence_piece final : public tokeniser {
 public:
  bool load(std::string_view definition) {
    return pieces_.LoadFromSerializedProto(definition).ok();
  }

  token_list tokens_of(std::string_view text, std::size_t most) const override {
    constexpr int start = 0;
    constexpr int end = 2;
    constexpr int unknown = 3;
    token_list tokens{start};
    for (const int piece : pieces_.EncodeAsIds(start_for_tokens(text, most)))
      tokens.push_back(piece == pieces_.unk_id() ? unknown : piece + 1);
    keep_first(tokens, most - 1);
    tokens.push_back(end);
    return tokens;
  }

  std::size_t size() const override { return static_cast<std::size_t>(pieces_.GetPieceSize()) + 1; }

 private:
  sentencepiece::SentencePieceProcessor pieces_;
};

}  // namespace

result<std::unique_ptr<const tokeniser>> tokeniser::make(tokeniser_kind kind,
                                                         std::string_view definition) {
  if (kind == tokeniser_kind::sentence_piece) {
    auto made = std::make_unique<sentence_piece>();
    if (!made->load(definition))
      return fail(errc::invalid, "its SentencePiece model is damaged");
    return made;
  }
  auto made = std::make_unique<word_piece>(definition, kind == tokeniser_kind::uncased_word_piece);
  if (!made->has_marks())
    return fail(errc::invalid, "its vocabulary lacks [CLS], [SEP] or [UNK]");
  return made;
}

}  // namespace gitmem::encoder
