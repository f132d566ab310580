#include <cstdio>

#include <unistd.h>

#include "config/limits.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/simple_shapes.hpp"
#include "messages/requests/store.hpp"
#include "pipeline/edit/secrets.hpp"
#include "pipeline/redact/stored_secrets.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

void print_key(const context& here, const std::string& key) {
  if (here.wants_json)
    here.out.print(encoded(key_view{key}));
  else
    here.out.line(key);
}

bool reads_as_words(std::string_view value) {
  return lower(value).find_first_not_of("abcdefghijklmnopqrstuvwxyz -_") == std::string::npos;
}

class secret_set_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("KEY", key_, "Its name").required();
    flags.value("VALUE", value_, "Without it, or as -, standard input, which no history keeps");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto value, value_ == "-" ? read_value() : value_);
    GITMEM_CHECK(here.submit(secret_request{key_, value}));
    print_key(here, key_);
    tell_what_follows(here, trim(value));
    return {};
  }

 private:
  void tell_what_follows(const context& here, std::string_view value) const {
    if (value.size() < redact::shortest_stored_secret) {
      here.out.note(format("A value of fewer than {} bytes is kept, but not redacted elsewhere.",
                           redact::shortest_stored_secret));
      return;
    }
    if (reads_as_words(value))
      here.out.note(
          format("The value reads as ordinary words, and is now redacted wherever they stand; "
                 "`gitmem secret remove {}` ends that.",
                 key_));
    if (const auto repos = edit::repos_holding(here.home(), value); !repos.empty())
      here.out.note(
          format("Memory holds the value already ({}). It is no longer said or pushed, but a "
                 "remote keeps what it has; `gitmem purge --session ID` erases a session.",
                 shorten(join(repos, ", "), 200)));
  }

  /// The line end that `echo` or an editor adds is no part of it.
  static result<std::string> read_value() {
    if (::isatty(STDIN_FILENO) != 0) {
      const char* typed = ::getpass("Value: ");
      return typed != nullptr ? typed : "";
    }
    GITMEM_TRY(const auto piped, storage::read_all(STDIN_FILENO, "standard input", limits::secret));
    auto value = without_bom(piped);
    value.remove_suffix(value.ends_with("\r\n") ? 2 : value.ends_with('\n') ? 1 : 0);
    return std::string{value};
  }

  std::string key_;
  std::string value_ = "-";
};

class secret_get_command final : public command {
 public:
  void declare(options& flags) override { flags.value("KEY", key_, "Its name").required(); }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto value, edit::read_secret(here.home(), key_));
    if (!value)
      here.out.note(format("No secret has the key '{}'.", key_));
    if (here.wants_json) {
      here.out.print(encoded(secret_view{key_, value}));
    } else if (value && here.out.is_terminal()) {
      here.out.line(*value);
    } else if (value) {
      const auto line = *value + '\n';
      if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size())
        return storage::system_failure("write", "standard output");
    }
    return {};
  }

 private:
  std::string key_;
};

class secret_list_command final : public command {
 public:
  result<void> run(context& here) override {
    const auto keys = redact::secret_keys(here.home());
    if (here.wants_json)
      here.out.print(encoded(keys_view{keys}));
    else
      for (const auto& key : keys)
        here.out.line(key);
    return {};
  }
};

class secret_remove_command final : public command {
 public:
  void declare(options& flags) override { flags.value("KEY", key_, "Its name").required(); }

  result<void> run(context& here) override {
    GITMEM_CHECK(here.submit(secret_request{key_, std::nullopt}));
    print_key(here, key_);
    return {};
  }

 private:
  std::string key_;
};

}  // namespace

void add_secret_commands(command_table& table) {
  constexpr auto group = command_group::curating;
  table.add_parent({"secret", group, "Values that are never committed, searched or said",
                    "gitmem secret get staging-token"});
  table.add<secret_set_command>({"secret set", group, "Store a value, unencrypted, on this machine",
                                 "gitmem secret set staging-token < token.txt"});
  table.add<secret_get_command>(
      {"secret get", group, "Print a value", "gitmem secret get staging-token"});
  table.add<secret_list_command>(
      {"secret list", group, "Print the keys, without their values", "gitmem secret list"});
  table.add<secret_remove_command>({"secret remove", group,
                                    "Delete a value, which is then no longer redacted",
                                    "gitmem secret remove staging-token"});
}

}  // namespace gitmem::cli
