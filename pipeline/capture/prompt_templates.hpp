#pragma once

#include <optional>
#include <vector>

#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

/// Recognises prompts that came from a skill or a custom command.
namespace gitmem::capture {

/// The bodies of skills and custom commands, which some agents log as if they had been typed.
class prompt_templates {
 public:
  /// Reads each `SKILL.md` below a folder of skills, and each Markdown file below any other.
  explicit prompt_templates(const std::vector<fs::path>& folders);

  /// What was typed after the command, if the prompt is one of the bodies.
  std::optional<std::string> arguments_in(std::string_view prompt) const;

 private:
  /// Text that stands in every prompt made from a body.
  struct piece {
    std::string text;
    bool follows_argument = false;  ///< And not a command's output.
  };
  using body = std::vector<piece>;

  void add(std::string_view markdown);
  static std::optional<std::string> match(const body& pieces, std::string_view prompt);

  std::vector<body> bodies_;
};

}  // namespace gitmem::capture
