#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/setup/packages.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

class plugins_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("FOLDER", folder_, "The marketplace's folder; made if it is missing").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto files, setup::package_files());
    packages_view written{*folder_};
    for (const auto& [path, text] : files) {
      GITMEM_CHECK(storage::replace_file(*folder_ / path, text));
      written.files.push_back(path);
    }
    if (here.prints_json())
      here.out.print(encoded(written));
    else
      here.out.line(format("Wrote {} to {}.", counted(files.size(), "file"), folder_->string()));
    return {};
  }

 private:
  std::optional<fs::path> folder_;
};

}  // namespace

void add_plugins_commands(command_table& table) {
  table.add<plugins_command>({"plugins", command_group::agents,
                              "Write the plugins for Claude Code, Codex and Gemini CLI",
                              "gitmem plugins ~/gitmem-plugins"});
}

}  // namespace gitmem::cli
