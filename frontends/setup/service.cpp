#include "frontends/setup/service.hpp"

#include "frontends/engine_client/address.hpp"

namespace gitmem::setup {

fs::path service_path(const environment& env) {
  return own_service_manager().file(env);
}

result<fs::path> install_service(const environment& env) {
  auto passed_on = env;
  // launchd's own `PATH` has neither Homebrew's git nor its gh.
  std::erase_if(passed_on.variables, [](const auto& variable) {
    const auto& name = variable.first;
    return !name.ends_with("_HOME") && !name.ends_with("_CONFIG_DIR") &&
           !(config::is_macos && name == "PATH");
  });
  GITMEM_CHECK(storage::replace_file(
      service_path(env), own_service_manager().text(engine_client::engine_program(), passed_on)));
  return service_path(env);
}

std::string with_this_program(std::string text) {
  return own_service_manager().with_engine(std::move(text), engine_client::engine_program());
}

}  // namespace gitmem::setup
