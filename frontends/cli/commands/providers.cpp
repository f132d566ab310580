#include "frontends/cli/parser/command.hpp"
#include "frontends/common/setup_shapes.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "pipeline/providers/catalogue.hpp"
#include "pipeline/providers/spend.hpp"

namespace gitmem::cli {
namespace {

class providers_list_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto targets, providers::endpoints_for({}, where));
    const auto& settings = where.settings.of<config::model_settings>();
    for (const auto& problem : settings.ignored)
      here.out.note("Ignored: " + problem);
    const auto spent = providers::read_spend(where.home);
    const auto today = spent.on(iso_date(where.now), providers::purpose::memory);
    if (here.prints_json()) {
      here.out.print(encoded(providers_view{targets, spent, today, settings}));
      return {};
    }
    std::vector<row> rows;
    for (const auto& target : targets) {
      const auto state = provider_view{target, spent}.problem();
      rows.push_back({name(target.who),
                      target.model.empty() ? "its own choice" : target.model,
                      {target.address, style::dim},
                      state.empty() ? cell{"ready", style::green} : cell{state, style::yellow}});
    }
    if (rows.empty())
      here.out.line(
          "No model is used. To choose one: gitmem config set dream.provider_rotation claude-cli");
    else
      here.out.table({"Provider", "Model", "Address", ""}, rows);
    here.out.line(format("Today: {} of {} calls, {} of {} tokens", today.calls,
                         settings.daily_calls, today.tokens(), settings.daily_tokens),
                  style::dim);
    return {};
  }
};

class providers_check_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("PROVIDER", whom_.provider, "Any provider; by default, each that is configured");
    flags.value("--model", whom_.model, "In place of its configured model");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto targets, providers::endpoints_for(whom_, where));
    if (targets.empty())
      return fail(errc::invalid,
                  "no provider is configured; name one, as in `gitmem providers check claude-cli`");
    const engine_client::interruption guard;
    const providers::question greeting{.instructions = "Answer with one word.",
                                       .text = "Say OK.",
                                       .longest_answer = 16,
                                       .is_cancelled = engine_client::interruption::happened};
    std::vector<provider_check_view> outcomes;
    for (const auto& target : targets) {
      const auto given =
          providers::ask(greeting, where, {std::string{name(target.who)}, whom_.model});
      here.failed = here.failed || !given;
      outcomes.push_back({name(target.who), given ? given->model : target.model,
                          given.map([](const auto& said) { return said.text; })});
      if (here.prints_json())
        continue;
      if (given)
        here.out.line(format("{}: {} says \"{}\"", name(target.who),
                             given->model.empty() ? "its model" : given->model,
                             shorten(one_line(given->text), 60)),
                      style::green);
      else
        here.out.line(given.error().message, style::red);
    }
    if (here.prints_json())
      here.out.print(encoded(outcomes));
    return {};
  }

 private:
  providers::choice whom_;
};

}  // namespace

void add_providers_commands(command_table& table) {
  using enum command_group;
  table.add<providers_list_command>(
      {"providers", store, "Show the models in use, and today's spend", "gitmem providers"});
  table.add<providers_check_command>({"providers check", store,
                                      "Ask a provider for one word, to see that it works",
                                      "gitmem providers check claude-cli"});
}

}  // namespace gitmem::cli
