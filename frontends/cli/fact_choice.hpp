#pragma once

#include "frontends/cli/parser/options.hpp"
#include "frontends/invocation/context.hpp"
#include "messages/requests/edit.hpp"

/// Lets a command act on several facts, named by their ids or picked by filters.
namespace gitmem::cli {

class fact_choice {
 public:
  enum class among { active, forgotten };

  /// `verb` is the command's, such as "forget".
  fact_choice(std::string verb, among pool) : verb_{std::move(verb)}, pool_{pool} {}

  void declare(options& flags);

  /// The id, if one was given and nothing else. The engine then says what is wrong with it.
  std::optional<std::string> single_id() const;
  /// The topic, if nothing else was given.
  std::optional<std::string> whole_topic() const;

  /// Shows what will be touched and, for filters, asks. Then it acts on each, and prints the
  /// changes. An id that names no fact stops it before the first.
  result<void> act_on_each(
      context& here, const std::function<result<edit_report>(const std::string& id)>& act) const;

 private:
  bool has_filters() const;
  result<std::vector<fact>> find(const reading& known) const;

  std::string verb_;
  among pool_;
  strings ids_;
  std::string topic_;
  std::string words_;
  std::string since_;
  std::string until_;
  std::optional<fact_kind> kind_;
  bool only_learned_ = false;
  bool dry_run_ = false;
  bool yes_ = false;
};

}  // namespace gitmem::cli
