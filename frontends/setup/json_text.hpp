#pragma once

#include <variant>

#include "config/json.hpp"

/// Edits another program's JSON file, and keeps its layout.
namespace gitmem::setup {

/// Another program's JSON settings, edited in place: comments, trailing commas, order, indentation
/// and line ends stay as they are, and `erase` undoes `set` and `append` to the byte.
class json_text {
 public:
  /// Keys of objects and positions in arrays, from the top.
  using step = std::variant<std::string, std::size_t>;
  using path = std::vector<step>;

  /// The top must be an object. A text without any value counts as an empty one.
  static result<json_text> parse(std::string text);

  const std::string& text() const { return text_; }
  /// Null if there is nothing.
  json at(const path& where) const;
  /// The value as it is written; empty if there is none.
  std::string text_at(const path& where) const;
  /// Puts JSON text in the place of a value that is there.
  void replace(const path& where, std::string_view written);
  /// Whether the text is an empty object without a comment.
  bool is_blank() const;

  /// Makes the objects above it too. Fails if something else stands where one should.
  result<void> set(const path& where, const json& value);
  result<void> append(const path& array, const json& value);
  /// Also erases the objects and arrays above it that are left empty.
  void erase(path where);

 private:
  struct span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  struct element {
    std::size_t begin = 0;  ///< Of its key, if it has one.
    std::string key;
    span value;
  };

  json_text() = default;

  std::size_t skip_space(std::size_t at) const;
  span value_from(std::size_t begin) const;
  std::vector<element> elements_of(span container) const;
  static std::optional<std::size_t> position_of(const step& wanted,
                                                const std::vector<element>& elements);
  std::optional<span> find(const path& where) const;

  std::string indent_at(std::size_t position) const;
  std::string render(const json& value, std::string_view indent) const;
  void insert(span container, const std::string& label, const json& value);
  void erase_element(const std::vector<element>& elements, std::size_t position);
  void splice(span old, std::string_view replacement);

  std::string text_;
  /// The text with spaces for its BOM and comments, so that offsets are the same in both.
  std::string bare_;
  std::string line_end_ = "\n";
  std::string indent_unit_ = "  ";
};

}  // namespace gitmem::setup
