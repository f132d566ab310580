#pragma once

#include "pipeline/episodes/story.hpp"

namespace gitmem::dream::extract {

/// A failed call, narrowed down to what was wrong with it.
struct failure {
  const episodes::run& ran;
  const shell::command& culprit;
  std::string error;  ///< Its own line.
  bool is_avoidable = false;
  const shell::word* wrong_word = nullptr;  ///< The argument that the error names, if it does.
  std::string missing_program;              ///< As it was typed.
};

/// Nothing if the code under work is to blame, or trouble that passes by itself.
std::optional<failure> failure_of(const episodes::run& ran, std::string_view typed);

/// The smallest part of the command that shows the mistake.
std::string wrong_part(const failure& failed);

/// What made the same goal work shortly afterwards.
struct cure {
  enum class kind { other_command, quoting, leaving_out, set_up };

  kind how = kind::other_command;
  std::string command;  ///< That worked instead, or had to run first.
  std::string sign;     ///< What shows that a command follows it.
};

/// Nothing unless it plainly explains the failure.
std::optional<cure> cure_of(const failure& failed, const episodes::story& told);

}  // namespace gitmem::dream::extract
