#include "pipeline/shell/scanner.hpp"

#include <algorithm>
#include <utility>

#include "config/limits.hpp"

namespace gitmem::shell {
namespace {

bool is_one_of(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

class scanner {
 public:
  explicit scanner(std::string_view text) : rest_{text} {}

  std::vector<simple_command> run() && {
    while (!rest_.empty() && words_read_ < limits::shell_words)
      step();
    finish(separator::end);
    if (!commands_.empty())
      commands_.back().next = separator::end;
    return std::move(commands_);
  }

 private:
  void step() {
    if (eat(" ") || eat("\t") || eat("\r") || eat("\\\n") || eat("\\\r\n"))
      return;
    if (rest_.starts_with('#')) {
      take(rest_.find('\n'));
    } else if (eat("\n")) {
      finish(separator::sequence);
      skip_here_documents();
    } else if (eat("&&") || eat("(") || eat(")")) {
      finish(separator::and_then);
    } else if (eat("||")) {
      finish(separator::or_else);
    } else if (eat("|&") || eat("|")) {
      finish(separator::pipe);
    } else if (at_redirection()) {
      read_redirection();
    } else if (eat(";") || eat("&")) {
      finish(separator::sequence);
    } else {
      current_.words.push_back(read_word());
    }
  }

  std::string_view take(std::size_t bytes) {
    const auto taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool eat(std::string_view token) {
    return rest_.starts_with(token) && !take(token.size()).empty();
  }

  void finish(separator next) {
    auto done = std::exchange(current_, {});
    if (!done.words.empty())
      commands_.push_back(std::move(done));
    else if (commands_.empty() || next == separator::sequence || next == separator::and_then)
      return;
    commands_.back().next = next;
  }

  bool at_redirection() const {
    const auto at = std::size_t{is_one_of(rest_.front(), "&0123456789") ? 1U : 0U};
    return at < rest_.size() && is_one_of(rest_[at], "<>");
  }

  void read_redirection() {
    const auto sign = take(rest_.find_first_not_of("<>&|", 1));
    const bool here_document = sign == "<<";
    if (here_document)
      eat("-");
    take(rest_.find_first_not_of(" \t"));
    auto target = rest_.starts_with('(') ? std::string{take_group('(', ')')} : read_word().text;
    if (here_document)
      delimiters_.push_back(std::move(target));
    else if (sign.ends_with('>') && !sign.starts_with('2') && !target.starts_with("/dev/"))
      current_.writes_file = true;
  }

  void skip_here_documents() {
    for (const auto& delimiter : std::exchange(delimiters_, {}))
      for (bool closed = false; !closed && !rest_.empty(); eat("\n"))
        closed = trim(take(rest_.find('\n'))) == delimiter;
  }

  /// From an opening bracket to the one that closes it.
  std::string_view take_group(char open, char close) {
    std::size_t end = 0;
    for (int depth = 0; end < rest_.size();) {
      const char c = rest_[end++];
      depth += c == open ? 1 : c == close ? -1 : 0;
      if (c == close && depth == 0)
        break;
    }
    return take(end);
  }

  /// One character, or a whole escape or substitution, which no quote or space inside may end.
  std::string_view take_piece() {
    if (eat("\\"))
      return take(1);
    if (rest_.starts_with("$("))
      return take_group('(', ')');
    if (rest_.starts_with("${"))
      return take_group('{', '}');
    if (rest_.starts_with('`'))
      return take(std::min(rest_.find('`', 1), rest_.size()) + 1);
    return take(1);
  }

  word read_word() {
    ++words_read_;
    const auto start = rest_;
    std::string text;
    while (!rest_.empty() && !is_one_of(rest_.front(), " \t\r\n;&|<>()")) {
      if (eat("'")) {
        text += take(rest_.find('\''));
        eat("'");
      } else if (eat("\"")) {
        while (!rest_.empty() && !eat("\""))
          text += take_piece();
      } else if (!eat("\\\n")) {
        text += take_piece();
      }
    }
    return {std::move(text), std::string{start.substr(0, start.size() - rest_.size())}};
  }

  std::string_view rest_;
  std::size_t words_read_ = 0;
  simple_command current_;
  std::vector<simple_command> commands_;
  strings delimiters_;
};

}  // namespace

std::vector<simple_command> scan(std::string_view text) {
  return scanner{text}.run();
}

}  // namespace gitmem::shell
