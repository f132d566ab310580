#pragma once

#include <string_view>
#include <vector>

/// Reads the names that a JavaScript declaration introduces.
namespace gitmem::code_history {

struct declarator_list {
  std::vector<std::string_view> names;
  std::size_t size = 0;  ///< How much of the code it takes up.
};

/// What JavaScript or TypeScript declares after `const`, `let` or `var`: of
/// `a = f(1, 2), { b, c: d } = e`, the names `a`, `b` and `d`. The code has no comments.
declarator_list read_declarators(std::string_view code);

}  // namespace gitmem::code_history
