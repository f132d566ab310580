#include "pipeline/providers/embed.hpp"

#include <algorithm>
#include <cmath>

#include "config/model_settings.hpp"
#include "pipeline/encoder/models.hpp"
#include "pipeline/providers/call.hpp"
#include "pipeline/providers/catalogue.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/os/files.hpp"

namespace gitmem::providers {
namespace {

using config::embedder;
using vectors = std::vector<std::vector<float>>;

constexpr std::size_t most_dimensions = 16'384;
/// A server that hangs costs one search its timeout, and not each of a series.
constexpr std::chrono::seconds rest_after_a_timeout{30};
constexpr auto timeout_marker = "embedder-timed-out";

struct embedding_server {
  std::string url;
  std::string key;
};

result<embedding_server> embedding_server_of(const workspace& where) {
  const auto& settings = where.settings.of<config::embedding_settings>();
  const auto [address, variables] =
      settings.source == embedder::openai
          ? std::pair{"https://api.openai.com/v1", "UMX_OPENAI_API_KEY OPENAI_API_KEY"}
      : settings.source == embedder::voyage
          ? std::pair{"https://api.voyageai.com/v1", "UMX_VOYAGE_API_KEY VOYAGE_API_KEY"}
          : std::pair{"http://127.0.0.1:11434/v1", "UMX_EMBEDDING_API_KEY"};
  embedding_server server{
      route(settings.api_base.empty() ? address : settings.api_base, "/embeddings"),
      key_among(variables, where.env)};
  if (server.key.empty() && settings.api_base.empty() && settings.source != embedder::local)
    return fail(errc::refused, "{} has no key; set {}", name(settings.source),
                replace_all(variables, " ", " or "));
  return server;
}

/// Each item names the text that it is for, and they may come in any order.
attempt read_vectors(const json& body, vectors& found) {
  const auto items = body["data"].items();
  for (std::size_t n = 0; n < items.size(); ++n) {
    const auto position = static_cast<std::size_t>(
        items[n]["index"].integer().value_or(static_cast<std::int64_t>(n)));
    if (position >= found.size())
      continue;
    found[position].clear();
    for (const auto& number : items[n]["embedding"].items())
      found[position].push_back(static_cast<float>(number.number().value_or(NAN)));
  }
  const auto is_sound = [&](const std::vector<float>& vector) {
    return !vector.empty() && vector.size() <= most_dimensions &&
           vector.size() == found.front().size() &&
           std::ranges::all_of(vector, [](float value) { return std::isfinite(value); });
  };
  attempt ended;
  if (const auto tokens = reported_count(body["usage"]["total_tokens"]); tokens > 0)
    ended.used = usage{.input_tokens = tokens};
  if (!std::ranges::all_of(found, is_sound))
    ended.failure = error{errc::io, "the answer does not hold a vector for each text"};
  return ended;
}

result<vectors> ask_server(const embedding_order& order, const workspace& where) {
  const auto& settings = where.settings.of<config::embedding_settings>();
  const auto& of_models = where.settings.of<config::model_settings>();
  GITMEM_TRY(const auto server, embedding_server_of(where));
  const auto marker = where.home.state() / timeout_marker;
  if (const auto last = parse_time(config::read_small_file(marker));
      order.is_query && last && std::chrono::abs(now() - *last) < rest_after_a_timeout)
    return fail(errc::timeout,
                "{} embeddings: no answer a moment ago, so it is left alone for {} s",
                name(settings.source), rest_after_a_timeout.count());
  GITMEM_TRY(const auto redact, redact::redactor::unconditional(where));
  call_terms terms{.payer = {.use = purpose::embedding,
                             .provider = std::string{name(settings.source)},
                             .model = settings.chosen_model()},
                   .daily_tokens = static_cast<std::size_t>(settings.daily_tokens),
                   .retries = order.is_awaited ? 0 : of_models.retries,
                   .is_cancelled = order.is_cancelled};
  strings texts;
  for (const auto& text : order.texts)
    terms.estimate.input_tokens +=
        estimate_tokens(texts.emplace_back(head_bytes(redact(text), bytes_embedded)));

  json::members body{{"model", terms.payer.model}, {"input", texts}};
  if (settings.source == embedder::voyage)
    body.emplace_back("input_type", order.is_query ? "query" : "document");
  const storage::http_request request{
      server.url, server.key.empty() ? strings{} : strings{"Authorization: Bearer " + server.key},
      json::object(body).dump(),
      std::chrono::seconds{order.is_awaited ? settings.timeout_seconds : of_models.timeout_seconds},
      order.is_cancelled};
  vectors found(texts.size());
  const auto called = call(terms, where.home, [&] {
    return exchange(request, server.key,
                    [&](const json& answer) { return read_vectors(answer, found); });
  });
  if (!called && order.is_query && called.error().code == errc::timeout)
    std::ignore = storage::replace_file(marker, iso_time(now()));
  if (!called)
    return fail(called.error().code, "{} embeddings: {}", terms.payer.provider,
                called.error().message);
  return found;
}

}  // namespace

result<std::string> vector_space(const workspace& where) {
  const auto& settings = where.settings.of<config::embedding_settings>();
  auto model = settings.chosen_model();
  if (settings.runs_in_engine()) {
    GITMEM_TRY(const auto checksum, encoder::checksum_of_chosen(where));
    model = format("{:08x}", checksum);
  } else {
    GITMEM_CHECK(embedding_server_of(where));
  }
  return format("{} {} {}", name(settings.source), model, settings.model_version);
}

result<vectors> embed(const embedding_order& order, const workspace& where) {
  if (!where.settings.of<config::embedding_settings>().runs_in_engine())
    return ask_server(order, where);
  if (order.is_cancelled())
    return fail(errc::cancelled, "cancelled");
  GITMEM_TRY(const auto model, encoder::chosen_encoder(where));
  return model->encode(order.texts);
}

}  // namespace gitmem::providers
