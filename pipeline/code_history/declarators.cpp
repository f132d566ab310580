#include "pipeline/code_history/declarators.hpp"

#include <algorithm>
#include <cctype>

#include "messages/base/text.hpp"

namespace gitmem::code_history {
namespace {

class declarator_scanner {
 public:
  explicit declarator_scanner(std::string_view code) : code_{code} {}

  declarator_list run() {
    read_list(0, false);
    return {std::move(names_), at_};
  }

 private:
  static constexpr int deepest_pattern = 16;

  static bool is_one_of(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
  }

  char at(std::size_t place) const { return place < code_.size() ? code_[place] : '\n'; }
  std::size_t after(std::string_view skipped) const {
    return std::min(code_.find_first_not_of(skipped, at_), code_.size());
  }

  void read_list(int nesting, bool has_keys) {
    for (bool has_more = true; has_more; has_more = pass_comma(nesting > 0))
      read_binding(nesting, has_keys);
  }

  void read_binding(int nesting, bool has_key) {
    at_ = after(" \t\n.");
    if (is_one_of(at(at_), "{[") && nesting < deepest_pattern) {
      read_list(nesting + 1, at(at_++) == '{');
      at_ = std::min(at_ + 1, code_.size());
      return;
    }
    const auto begin = at_;
    while (std::isalnum(static_cast<unsigned char>(at(at_))) != 0 || is_one_of(at(at_), "_$"))
      ++at_;
    const auto next = after(" \t");
    if (has_key && at(next) == ':') {
      at_ = next + 1;
      read_binding(nesting, false);
    } else if (at_ > begin && is_one_of(at(next), "=:,;\n}]")) {
      names_.push_back(code_.substr(begin, at_ - begin));
    }
  }

  /// Goes over a type and a value. Returns whether the list goes on after them.
  bool pass_comma(bool in_pattern) {
    std::size_t brackets = 0;
    std::size_t angles = 0;
    for (; at_ < code_.size(); ++at_) {
      const char c = code_[at_];
      if (is_one_of(c, "\"'"))
        pass_string();
      else if (is_one_of(c, "([{"))
        ++brackets;
      else if (brackets > 0)
        brackets -= is_one_of(c, ")]}") ? 1U : 0U;
      else if (c == '<' && at(at_ - 1) != '<' && !is_one_of(at(at_ + 1), " <=0123456789"))
        ++angles;
      else if (c == '>' && angles > 0 && at(at_ - 1) != '=')
        --angles;
      else if (c == ',' && angles == 0)
        return ++at_ < code_.size();
      else if (is_one_of(c, ")]};") || (c == '\n' && !in_pattern && !pass_line_break()))
        break;
    }
    return false;
  }

  /// A quote that its line does not close is an apostrophe in markup.
  void pass_string() {
    auto end = at_ + 1;
    while (at(end) != code_[at_] && at(end) != '\n')
      end += at(end) == '\\' ? 2U : 1U;
    if (at(end) != '\n')
      at_ = end;
  }

  /// Without an operator on either side, it ends the statement.
  bool pass_line_break() {
    const auto before = trim(code_.substr(0, at_));
    const auto next = after(" \t\n");
    const bool goes_on = before.ends_with("=>") || is_one_of(at(next), ",.?:+-*/&|=>") ||
                         (!before.empty() && is_one_of(before.back(), ",=+-*/&|?:<"));
    if (goes_on)
      at_ = next - 1;
    return goes_on;
  }

  std::string_view code_;
  std::size_t at_ = 0;
  std::vector<std::string_view> names_;
};

}  // namespace

declarator_list read_declarators(std::string_view code) {
  return declarator_scanner{code}.run();
}

}  // namespace gitmem::code_history
