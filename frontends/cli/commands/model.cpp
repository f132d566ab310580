#include "config/access.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "frontends/invocation/hybrid.hpp"
#include "messages/requests/home.hpp"
#include "pipeline/encoder/conversion.hpp"
#include "pipeline/encoder/models.hpp"

namespace gitmem::cli {
namespace {

class model_get_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("MODEL", wanted_,
                "english (91 MB, the default), multilingual (476 MB), or a model's folder");
  }

  result<void> run(context& here) override {
    if (config::may_be_agent(here.asked_by, here.env))
      GITMEM_CHECK(config::check_agent_may_set("search.backend", "hybrid"));
    const auto* published = encoder::find_published(wanted_);
    GITMEM_TRY(const auto name,
               published != nullptr ? download(*published, here) : take_folder(here));
    GITMEM_CHECK(choose(name, here));
    if (here.wants_json)
      here.out.print(encoded(encoder_view{name, encoder::model_path(here.home(), name).string()}));
    else
      here.out.line(format("Search now goes by meaning too, with {}.", name));
    return embed_this_project(here);
  }

 private:
  static result<std::string> download(const encoder::published_model& model, context& here) {
    constexpr std::size_t megabyte = 1'000'000;
    if (encoder::sentence_encoder::open(encoder::model_path(here.home(), model.name)))
      return std::string{model.name};
    const auto total = (model.size() + (megabyte / 2)) / megabyte;
    here.out.note(
        format("Downloading {} ({} MB) from {}", model.name, total, encoder::hub_address()));
    const engine_client::interruption guard;
    std::size_t shown = 0;
    const auto done = encoder::download_model(
        model, here.home(), {engine_client::interruption::happened, [&](std::size_t bytes) {
                               if (std::exchange(shown, bytes / megabyte) != bytes / megabyte)
                                 here.out.status(format("{}: {}/{} MB", model.name, shown, total));
                             }});
    here.out.status("");
    GITMEM_CHECK(done);
    return std::string{model.name};
  }

  result<std::string> take_folder(const context& here) const {
    std::error_code missing;
    const auto folder = fs::canonical(here.cwd / wanted_, missing);
    if (!storage::is_folder(folder))
      return fail(errc::not_found,
                  "'{}' is no folder, and no model that gitmem downloads; those are english ({}) "
                  "and multilingual ({})",
                  one_line(wanted_), encoder::published_models().front().name,
                  encoder::published_models().back().name);
    const auto name = folder.filename().string();
    GITMEM_CHECK(encoder::convert_model(folder, encoder::model_path(here.home(), name)));
    return name;
  }

  static result<void> choose(const std::string& model, context& here) {
    const bool is_default = model == config::embedding_settings{}.chosen_model();
    for (const auto& setting : std::vector<configure_request>{
             {"search.embedding.model", is_default ? std::nullopt : std::optional{model}},
             {"search.embedding.provider", "sentence-transformers"},
             {"search.backend", "hybrid"}})
      GITMEM_CHECK(here.submit(setting));
    return {};
  }

  /// The others follow in the background.
  static result<void> embed_this_project(context& here) {
    GITMEM_TRY(const auto where, here.find_workspace());
    if (!where.has_project() || !where.settings.enabled)
      return {};
    GITMEM_CHECK(read_with_history(here));
    return embed_everything(here);
  }

  std::string wanted_ = "english";
};

}  // namespace

void add_model_commands(command_table& table) {
  table.add_parent(
      {"model", command_group::store, "Search by meaning, on this machine", "gitmem model get"});
  table.add<model_get_command>({"model get", command_group::store,
                                "Download a sentence encoder, and search with it from now on",
                                "gitmem model get multilingual"});
}

}  // namespace gitmem::cli
