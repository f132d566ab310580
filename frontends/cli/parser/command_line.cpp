// The only file that includes CLI11, whose header is slow to compile.

#include <cstdio>
#include <list>

#include <CLI/CLI.hpp>

#include "config/version.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/cli/parser/reference.hpp"
#include "frontends/engine_client/telemetry.hpp"
#include "messages/base/text.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// CLI11 wants them backwards, and would read `[a,b]` as a list of two unless it ends otherwise.
strings for_cli11(const strings& arguments) {
  strings reversed{arguments.rbegin(), arguments.rend()};
  for (auto& word : reversed)
    if (word.starts_with('[') && word.ends_with(']'))
      word += '\0';
  return reversed;
}

std::string as_typed(const std::string& word) {
  return word.substr(0, word.find('\0'));
}

std::string check_count(const std::string& typed) {
  return !typed.empty() && typed.find_first_not_of("0123456789") == std::string::npos
             ? ""
             : format("'{}' is not a whole number of at least 0", typed);
}

/// All that most people need, in the order in which they come to need it.
constexpr auto leading_commands =
    names("setup", "opening", "view", "search", "why", "remember", "confirm", "forget", "sessions",
          "resume", "stats", "doctor");

std::string top_level_help(const command_table& table, bool lists_all) {
  auto help = format(
      "gitmem {}: one memory, kept in git, for all your coding agents.\n\n"
      "Usage: gitmem COMMAND [OPTIONS]\n"
      "       gitmem                    in a project, shows where things stand\n{}",
      config::version(), lists_all ? "" : "\n");
  const auto add = [&](const command_info& info) {
    help += format("  {:<20}{}\n", info.path, info.summary);
  };
  for (std::size_t group = 0; lists_all && group < group_titles.size(); ++group) {
    help += format("\n{}:\n", group_titles.at(group));
    for (const auto& [info, make] : table.entries)
      if (static_cast<std::size_t>(info.group) == group && !contains(info.path, " "))
        add(info);
  }
  for (const auto leading : leading_commands)
    for (const auto& [info, make] : table.entries)
      if (!lists_all && info.path == leading)
        add(info);
  return help + (lists_all ? "\n" : "\n'gitmem help all' lists the rest.\n") +
         "Every command takes --cwd DIR or --project NAME, --json and --help.\n"
         "New here? 'gitmem setup' connects your agents, and asks before it changes anything.";
}

/// The others print settings, scripts and stored secrets, which are of use only as they are.
bool shows_memory(std::string_view path) {
  const auto word = path.substr(0, path.find(' '));
  return !contains({"config", "secret", "hooks", "manual", "completions", "eval", "daemon"}, word);
}

/// The commands of a table as CLI11 knows them.
class parser {
 public:
  parser(const command_table& table, const strings& arguments) {
    root_.set_version_flag("--version", format("gitmem {}", config::version()));
    add_common_flags(root_);
    for (const auto& entry : table.entries)
      if (contains(arguments, split(entry.info.path).front()))
        add(entry);
  }

  CLI::App& root() { return root_; }
  bool wants_json() const { return json_; }

  /// Moves the context to the folder in which the chosen command acts.
  result<void> place(context& here) const {
    if (cwd_ && !storage::is_folder(*cwd_))
      return fail(errc::invalid, "{} is not a folder", cwd_->string());
    if (cwd_ && chosen().first->starts_in_given_folder())
      here.cwd = *cwd_;
    else if (cwd_)
      GITMEM_CHECK(here.move_to(*cwd_));
    if (!project_)
      return {};
    if (std::ranges::count(with_own_project_, chosen().second) > 0)
      return fail(errc::usage, "put --project after the command");
    return here.move_to_project(*project_);
  }

  /// The innermost command that the arguments named, and its place among CLI11's.
  std::pair<command*, const CLI::App*> chosen() const {
    std::pair<command*, const CLI::App*> innermost{nullptr, &root_};
    for (const auto& [app, made] : commands_)
      if (app->parsed())
        innermost = {made.get(), app};
    return innermost;
  }

 private:
  void add_common_flags(CLI::App& app) {
    options flags{app};
    flags.value("--cwd", cwd_, "Act as if started in this folder");
    if (app.get_option_no_throw("--project") == nullptr)
      flags.value("--project", project_, "Act in this project, from anywhere");
    else
      with_own_project_.push_back(&app);
    flags.flag("--json", json_, "Print JSON");
    app.require_subcommand(0, 1);
  }

  void add(const command_entry& entry) {
    const auto words = split(entry.info.path);
    auto* parent = &root_;
    for (std::size_t n = 0; n + 1 < words.size(); ++n)
      parent = parent->get_subcommand(std::string{words[n]});
    auto* app = parent->add_subcommand(std::string{words.back()}, entry.info.summary);
    app->footer("Example:\n  " + entry.info.example);
    const auto& made = commands_.emplace_back(app, entry.make ? entry.make() : nullptr).second;
    if (options flags{*app}; made)
      made->declare(flags);
    add_common_flags(*app);
  }

  CLI::App root_{"", "gitmem"};
  std::optional<fs::path> cwd_;
  std::optional<std::string> project_;
  std::vector<const CLI::App*> with_own_project_;  ///< To these, --project is more than a folder.
  bool json_ = false;
  std::list<std::pair<CLI::App*, std::unique_ptr<command>>> commands_;
};

std::vector<flag_reference> flags_of(const CLI::App& app) {
  std::vector<flag_reference> flags;
  for (const auto* option : app.get_options()) {
    auto& flag = flags.emplace_back(flag_reference{.help = option->get_description()});
    for (const auto& letter : option->get_snames())
      flag.names.push_back('-' + letter);
    for (const auto& word : option->get_lnames())
      flag.names.push_back("--" + word);
    if (flag.names.empty())
      flag.names.push_back(option->get_name(true));
    if (option->get_expected_min() > 0)
      flag.value = option->get_type_name();
    flag.is_required = option->get_required();
  }
  return flags;
}

std::string typed_path(const CLI::App* app) {
  return app->get_parent() == nullptr ? "gitmem"
                                      : typed_path(app->get_parent()) + ' ' + app->get_name();
}

struct guessed_command {
  std::string_view typed;
  std::string_view meant;
};

/// What other tools have taught people to type.
constexpr auto likely_guesses = std::to_array<guessed_command>({
    {"add", "gitmem remember TEXT"},
    {"backup", "gitmem export --all --out FOLDER"},
    {"delete", "gitmem forget ID"},
    {"edit", "gitmem update ID TEXT"},
    {"install", "gitmem setup"},
    {"list", "gitmem view --list"},
    {"uninstall", "gitmem setup --remove"},
    {"version", "gitmem --version"},
});

std::string no_such_command(const std::string& typed, const command_table& table) {
  if (const auto* guess = std::ranges::find(likely_guesses, typed, &guessed_command::typed);
      guess != likely_guesses.end())
    return format("there is no command '{}'; try '{}'", typed, guess->meant);
  strings commands;
  for (const auto& [info, make] : table.entries)
    if (!contains(info.path, " "))
      commands.push_back(info.path);
  strings alike;
  if (auto near = nearest_word(lower(typed), commands); !near.empty())
    alike.push_back(std::move(near));
  else
    std::ranges::copy_if(commands, std::back_inserter(alike), [&](const std::string& each) {
      return each.starts_with(lower(typed).substr(0, 3));
    });
  return format("there is no command '{}'{}", typed,
                alike.empty() ? "" : format("; did you mean {}?", join(alike, " or ")));
}

/// A sentence such as "--force is never allowed" is taken for a flag.
std::string hint_at_dashes(const strings& arguments) {
  const bool has_one = std::ranges::any_of(arguments, [](std::string_view word) {
    return word.starts_with('-') && contains(word.substr(0, word.find('=')), " ");
  });
  return has_one ? "; put -- before a text that starts with a dash" : "";
}

error needs_a_command(const CLI::App& app) {
  strings choices;
  for (const auto* each : app.get_subcommands({}))
    choices.push_back(each->get_name());
  return {errc::usage, format("'{}' needs a command{}{}", typed_path(&app),
                              choices.empty() ? "" : ": ", join(choices, ", "))};
}

int complain(const error& cause, const CLI::App* app) {
  output{}.note("Error: " + cause.message);
  if (cause.code != errc::usage)
    return exit_failure;
  output{}.note(format("'{} --help' shows how to use it.", typed_path(app)));
  return exit_usage;
}

void count_command(const std::string& path, bool failed, timestamp began, const context& here) {
  const auto took = now() - began;
  auto name = path.substr(path.find(' ') + 1);
  // A report that counted itself could make the next one due.
  if (name.starts_with("telemetry"))
    return;
  if (const auto where = config::find_workspace(here.env, here.cwd))
    engine_client::count_run({storage::run_kind::command, std::move(name), failed, took}, *where);
}

/// `help drafts` is `drafts --help`.
strings with_help_as_flag(strings arguments) {
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  return arguments;
}

/// With the verb that only looks, after a group that was named without one. Empty if it has none.
strings with_looking_verb(strings arguments, const CLI::App& group) {
  for (const auto verb : names("list", "read", "status", "show"))
    for (const auto* each : group.get_subcommands({}))
      if (const auto named = std::ranges::find(arguments, group.get_name());
          each->get_name() == verb && named != arguments.end()) {
        arguments.emplace(named + 1, verb);
        return arguments;
      }
  return {};
}

bool is_in_a_project() {
  const auto where = config::find_workspace(config::current_environment(), fs::current_path());
  return where && where->has_project();
}

int parse_and_run(const command_table& table, const strings& arguments, const job_runner& engine) {
  if (arguments == strings{"all", "--help"}) {
    output{}.line(top_level_help(table, true));
    return 0;
  }
  if (arguments.empty() && is_in_a_project())
    return parse_and_run(table, {"overview"}, engine);
  parser commands{table, arguments};
  bool wants_help = arguments.empty();
  try {
    if (!wants_help)
      commands.root().parse(for_cli11(arguments));
  } catch (const CLI::CallForVersion& version) {
    output{}.line(version.what());
    return 0;
  } catch (const CLI::Success&) {
    if (commands.chosen().second == &commands.root() && !arguments.front().starts_with('-'))
      return complain({errc::usage, no_such_command(arguments.front(), table)}, &commands.root());
    wants_help = true;
  } catch (const CLI::ParseError& wrong) {
    const auto* app = commands.chosen().second;
    const bool unknown = app == &commands.root() && !arguments.front().starts_with('-');
    return complain({errc::usage, unknown ? no_such_command(arguments.front(), table)
                                          : wrong.what() + hint_at_dashes(arguments)},
                    app);
  }
  const auto [chosen, app] = commands.chosen();
  if (wants_help) {
    output{}.line(app == &commands.root()
                      ? top_level_help(table, false)
                      : std::string{trim(app->help(typed_path(app->get_parent())))});
    return 0;
  }
  if (chosen == nullptr) {
    const auto looking = with_looking_verb(arguments, *app);
    return looking.empty() ? complain(needs_a_command(*app), app)
                           : parse_and_run(table, looking, engine);
  }
  context here{fs::current_path(), commands.wants_json(), engine};
  if (const auto placed = commands.place(here); !placed)
    return complain(placed.error(), app);
  if (shows_memory(typed_path(app)))
    here.redact_output();
  const auto began = now();
  const auto outcome = chosen->run(here);
  count_command(typed_path(app), !outcome || here.failed, began, here);
  if (!outcome)
    return complain(outcome.error(), app);
  return here.failed ? exit_failure : 0;
}

}  // namespace

std::vector<command_reference> describe(const command_table& table) {
  std::vector<command_reference> commands;
  for (const auto& [info, make] : table.entries) {
    CLI::App app;
    app.set_help_flag();
    const auto made = make ? make() : nullptr;
    if (options flags{app}; made)
      made->declare(flags);
    commands.push_back({info, flags_of(app)});
  }
  return commands;
}

std::vector<flag_reference> common_flags() {
  parser without_commands{{}, {}};
  without_commands.root().set_version_flag();
  return flags_of(without_commands.root());
}

result<std::string> command_named_by(const command_table& table, const strings& arguments) try {
  parser commands{table, arguments};
  commands.root().parse(for_cli11(arguments));
  const auto [chosen, app] = commands.chosen();
  if (chosen == nullptr)
    return fail(needs_a_command(*app));
  return typed_path(app);
} catch (const CLI::ParseError& wrong) {
  return fail(errc::usage, "{}", wrong.what());
}

int run_command_line(const command_table& table, const strings& arguments,
                     const job_runner& engine) try {
  const auto status = parse_and_run(table, with_help_as_flag(arguments), engine);
  if (std::fflush(stdout) != 0 && errno != EPIPE)
    return complain(storage::system_failure("write to", "standard output").value(), nullptr);
  return status;
} catch (const std::exception& cause) {
  return complain({errc::crashed, cause.what()}, nullptr);
}

options::handle options::handle::required() {
  return handle{option_->required()};
}

options::handle options::handle::excludes(handle other) {
  return handle{option_->excludes(other.option_)};
}

options::handle options::flag(const std::string& names, bool& target, const std::string& help) {
  return handle{app_.add_flag_callback(names, [&target] { target = true; }, help)};
}

options::handle options::text(const std::string& names,
                              const std::function<void(const std::string&)>& take,
                              const std::string& help) {
  return handle{app_.add_option_function<std::string>(
      names, [take](const std::string& typed) { take(as_typed(typed)); }, help)};
}

options::handle options::count(const std::string& names,
                               const std::function<void(std::size_t)>& take,
                               const std::string& help) {
  return handle{
      app_.add_option_function<std::size_t>(names, take, help)->check(check_count)->type_name("N")};
}

options::handle options::value(const std::string& names, std::string& target,
                               const std::string& help) {
  return text(names, [&target](const std::string& typed) { target = typed; }, help);
}

options::handle options::value(const std::string& names, std::optional<std::string>& target,
                               const std::string& help) {
  return text(names, [&target](const std::string& typed) { target = typed; }, help);
}

options::handle options::value(const std::string& names, std::optional<fs::path>& target,
                               const std::string& help) {
  const auto take = [&target](const std::string& typed) { target = fs::current_path() / typed; };
  return handle{text(names, take, help).option_->type_name("PATH")};
}

options::handle options::value(const std::string& names, std::size_t& target,
                               const std::string& help) {
  return count(names, [&target](std::size_t number) { target = number; }, help);
}

options::handle options::value(const std::string& names, std::optional<std::size_t>& target,
                               const std::string& help) {
  return count(names, [&target](std::size_t number) { target = number; }, help);
}

options::handle options::value(const std::string& names, std::optional<double>& target,
                               const std::string& help) {
  const auto take = [names, &target](const std::string& typed) {
    target = json::parse_or_null(typed.starts_with('.') ? '0' + typed : typed).number();
    if (target.value_or(-1) < 0)
      throw CLI::ValidationError{names, format("'{}' is not a number of at least 0", typed)};
  };
  return handle{text(names, take, help).option_->type_name("NUMBER")};
}

options::handle options::value(const std::string& names, strings& target, const std::string& help) {
  const auto take = [&target](const CLI::results_t& typed) {
    std::ranges::transform(typed, std::back_inserter(target), as_typed);
    return true;
  };
  auto* option = app_.add_option(names, take, help)->type_name("TEXT")->take_all();
  if (option->get_positional())
    option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
  return handle{option};
}

options::handle options::choice(const std::string& names, const strings& words,
                                const std::function<void(std::size_t)>& take,
                                const std::string& help) {
  const auto pick = [=](const std::string& typed) {
    const auto found = std::ranges::find(words, lower(typed));
    if (found == words.end())
      throw CLI::ValidationError{names, format("'{}' is not one of {}", typed, join(words, ", "))};
    take(static_cast<std::size_t>(found - words.begin()));
  };
  return handle{text(names, pick, help).option_->type_name(join(words, "|"))};
}

}  // namespace gitmem::cli
