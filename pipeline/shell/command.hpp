#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "messages/model/cue.hpp"

/// Parses a command line into commands, and matches them against patterns.
namespace gitmem::shell {

struct word {
  std::string text;   ///< As the program receives it, but with nothing expanded.
  std::string typed;  ///< With its quotes.
};

/// One program that a command line runs, without redirections and without wrappers that do not
/// change what it does, such as `time`, `env` and `bash -c`.
struct command {
  std::vector<word> variables;  ///< `NAME=value` in front of it.
  std::vector<word> words;      ///< Never empty.
  std::string directory;        ///< Where an earlier `cd` of the line went.
  bool filters = false;         ///< Reads from a pipe.
  bool status_hidden = false;   ///< A pipe, `;` or `||` follows, so the exit code is another's.
  bool writes_file = false;     ///< Its output is redirected into a file.

  /// The variables and words as typed.
  std::string text() const;
};

/// The commands of a line or script, in order. Never fails: what is unfinished ends with the text.
std::vector<command> parse(std::string_view line);

/// The name that a program goes by: `./venv/bin/python3` is `python`.
std::string_view program_name(std::string_view path);

/// The words inside every runner: of `uv run python -m pytest -q`, `pytest -q`.
std::span<const word> innermost(const command& run);
/// Such as `timeout`, which `parse` takes off a command.
bool is_wrapper(std::string_view program);

/// Whether the command, or one inside its runners, runs the pattern's program with all its words.
/// Here and below, a flag counts in any of its spellings.
bool matches(std::string_view pattern, const command& run);

/// Whether the command as typed has every word and variable of the form.
bool complies(std::string_view form, const command& run);

/// Whether the pattern is the form with more to it, as `rm -rf` is of `rm -r`. Following such a
/// form is no excuse for running the pattern.
bool narrows(std::string_view pattern, std::string_view form);

/// Whether one of the commands matches `cues.commands` and follows none of `cues.complies`.
bool is_triggered(const triggers& cues, const std::vector<command>& commands);

}  // namespace gitmem::shell
