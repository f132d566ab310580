#include "pipeline/report/provider_checks.hpp"

#include "pipeline/providers/catalogue.hpp"
#include "pipeline/providers/embed.hpp"
#include "pipeline/providers/spend.hpp"
#include "pipeline/recall/meaning.hpp"

namespace gitmem::report {

void check_providers(const workspace& where, problems& found) {
  const auto hint = [&](std::string area, std::string message, std::string next_step) {
    found.push_back(
        {std::move(area), std::move(message), std::move(next_step), remedy::none, true});
  };
  for (const auto& ignored : where.settings.of<config::model_settings>().ignored)
    hint("settings", ignored, "correct it; until then it is ignored");
  const auto spent = providers::read_spend(where.home);
  for (const auto& target :
       providers::endpoints_for({}, where).value_or(std::vector<providers::endpoint>{}))
    if (const auto trouble =
            target.obstacle.empty() ? spent.last_failure(name(target.who)) : target.obstacle;
        !trouble.empty())
      hint("models", format("{}: {}", name(target.who), trouble),
           "`gitmem providers check` tries it");
  if (!recall::is_hybrid(where))
    return;
  const auto usable = providers::vector_space(where);
  const providers::account payer{
      .use = providers::purpose::embedding,
      .provider = std::string{name(where.settings.of<config::embedding_settings>().source)}};
  if (const auto trouble =
          usable ? spent.last_failure(providers::trouble_key(payer)) : usable.error().message;
      !trouble.empty())
    hint("embeddings", trouble, "search is lexical meanwhile");
}

}  // namespace gitmem::report
