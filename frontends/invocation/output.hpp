#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/json.hpp"
#include "pipeline/redact/redactor.hpp"

/// Prints text, tables and JSON, redacted.
namespace gitmem::inline invocation {

enum class style { plain, bold, dim, green, yellow, red, cyan };

struct cell {
  cell(std::string words, style how = style::plain) : text{std::move(words)}, look{how} {}
  cell(std::string_view words, style how = style::plain) : text{words}, look{how} {}
  cell(const char* words, style how = style::plain) : text{words}, look{how} {}

  std::string text;
  style look;
};
using row = std::vector<cell>;

/// A command's standard output and error. No control character in users' text gets through it.
class output {
 public:
  output();

  /// Whether a person is reading. If not, commands print the shapes that scripts rely on.
  bool is_terminal() const { return terminal_; }

  /// All that is printed from now on goes through it.
  void redact_with(redact::redactor rules) { redact_ = std::move(rules); }

  void line(std::string_view text = {}, style look = style::plain) const;
  /// Cells on one line, a space or another separator between them.
  void cells(const row& parts, std::string_view separator = " ") const;
  /// Aligned columns; the last may be of any length. An empty heading is left out.
  void table(const strings& heading, const std::vector<row>& rows) const;
  /// One line in a pipe, indented on a terminal.
  void print(const json& value) const;
  /// A remark on standard error.
  void note(std::string_view text) const;
  /// Rewrites the one status line on standard error, if that is a terminal. Empty clears it.
  void status(std::string_view text) const;
  /// Asks on the terminal; without one, the answer is no.
  bool ask(std::string_view question) const;
  bool can_ask() const;
  /// A unified diff, in colour.
  void diff(std::string_view patch) const;

 private:
  std::string paint(const cell& part) const;

  bool terminal_;
  bool colour_;
  redact::redactor redact_;
};

}  // namespace gitmem::inline invocation
