#include <cstdio>

#include <unistd.h>

#include "config/limits.hpp"
#include "frontends/cli/command.hpp"
#include "messages/store_job.hpp"
#include "pipeline/lifecycle/secrets.hpp"
#include "pipeline/review/relations.hpp"
#include "storage/files.hpp"

namespace gitmem::cli {
namespace {

class secret_set_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("KEY", key_, "Its name").required();
    flags.value("VALUE", value_, "Without it, or as -, standard input, which no history keeps");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(auto value, value_ == "-" ? read_value() : value_);
    GITMEM_CHECK(here.submit(secret_request{key_, std::move(value)}));
    if (here.wants_json)
      here.out.print(json::object({{"key", key_}}));
    else
      here.out.line(key_);
    return {};
  }

 private:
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
    GITMEM_TRY(const auto value, lifecycle::read_secret(here.home(), key_));
    if (!value)
      here.out.note(format("No secret has the key '{}'.", key_));
    if (here.wants_json) {
      here.out.print(json::object({{"key", key_}, {"value", value}}));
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

}  // namespace

void add_secret_commands(command_table& table) {
  constexpr auto group = command_group::curating;
  table.add_parent({"secret", group, "Values that are never committed, searched or said",
                    "gitmem secret get staging-token"});
  table.add<secret_set_command>({"secret set", group, "Store a value, unencrypted, on this machine",
                                 "gitmem secret set staging-token < token.txt"});
  table.add<secret_get_command>(
      {"secret get", group, "Print a value", "gitmem secret get staging-token"});
}

}  // namespace gitmem::cli
