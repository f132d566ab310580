#pragma once

#include <functional>
#include <optional>
#include <string>

#include "messages/base/text.hpp"
#include "messages/model/repo.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

/// Declares a command's flags.
namespace gitmem::cli {

/// Binds a command's flags to its fields. CLI11 does the work, and its header stays in one file.
///
/// Names are CLI11's: `--tool`, `--owner,--org`, or `TEXT` for a positional argument.
class options {
 public:
  class handle {
   public:
    explicit handle(CLI::Option* option) : option_{option} {}
    handle required();

    handle excludes(handle other);

   private:
    friend options;

    CLI::Option* option_;
  };

  explicit options(CLI::App& app) : app_{app} {}

  handle flag(const std::string& names, bool& target, const std::string& help);
  handle value(const std::string& names, std::string& target, const std::string& help);
  handle value(const std::string& names, std::optional<std::string>& target,
               const std::string& help);
  /// Made absolute against the directory in which the command was typed.
  handle value(const std::string& names, std::optional<fs::path>& target, const std::string& help);
  handle value(const std::string& names, std::size_t& target, const std::string& help);
  handle value(const std::string& names, std::optional<std::size_t>& target,
               const std::string& help);
  handle value(const std::string& names, std::optional<double>& target, const std::string& help);
  /// A flag that may be repeated, or a positional argument of many words.
  handle value(const std::string& names, strings& target, const std::string& help);

  /// One of these words, in any letter case. `take` gets its position.
  handle choice(const std::string& names, const strings& words,
                const std::function<void(std::size_t)>& take, const std::string& help);

  template <named_enum Enum>
  handle value(const std::string& names, Enum& target, const std::string& help) {
    return enum_choice<Enum>(names, target, help);
  }
  template <named_enum Enum>
  handle value(const std::string& names, std::optional<Enum>& target, const std::string& help) {
    return enum_choice<Enum>(names, target, help);
  }

 private:
  handle text(const std::string& names, const std::function<void(const std::string&)>& take,
              const std::string& help);
  handle count(const std::string& names, const std::function<void(std::size_t)>& take,
               const std::string& help);

  template <class Enum>
  handle enum_choice(const std::string& names, auto& target, const std::string& help) {
    const auto words = names_of(Enum{});
    return choice(
        names, {words.begin(), words.end()},
        [&target](std::size_t position) { target = static_cast<Enum>(position); }, help);
  }

  CLI::App& app_;
};

}  // namespace gitmem::cli
