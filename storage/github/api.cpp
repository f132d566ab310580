#include "storage/github/api.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include <re2/re2.h>

#include "config/checkout.hpp"
#include "messages/base/text.hpp"
#include "messages/base/time.hpp"
#include "storage/os/process.hpp"

namespace gitmem::storage::github {
namespace {

using pause = std::chrono::duration<double>;

constexpr std::string_view public_host = "github.com";
constexpr std::size_t page_size = 100;
constexpr int gh_needs_login = 4;  // gh's exit status
/// A person is waiting, so a longer limit is reported and the work stays queued.
constexpr pause longest_pause{10};

double number_in(std::string_view text, double otherwise) {
  return json::parse_or_null(text).number().value_or(otherwise);
}

std::string explanation_in(const json& body) {
  auto words = body["message"].text();
  for (const auto& detail : body["errors"].items())
    words += format(" ({})", detail.is_text()              ? detail.text()
                             : detail["message"].is_text() ? detail["message"].text()
                                                           : detail["code"].text());
  return shorten(one_line(words), 300);
}

/// `gh` 2.23 adds a backslash where a text itself holds `\u00`, which can leave the JSON invalid.
json body_printed_by_gh(std::string printed) {
  static const RE2 one_too_many{R"(([^\\](?:\\\\)+)\\u00)"};
  RE2::GlobalReplace(&printed, one_too_many, R"(\1u00)");
  return json::parse_or_null(printed);
}

errc code_of(int status) {
  switch (status) {
    case 404:
      return errc::not_found;
    case 409:
      return errc::conflict;
    case 422:
      return errc::invalid;
    default:
      return status < 500 ? errc::refused : errc::io;
  }
}

}  // namespace

struct api::response {
  int status = 0;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  json body;

  /// What `gh api --include` prints: the status line, headers, a blank line and the body.
  static response parse(std::string_view text) {
    response read;
    const auto lines = lines_of(text);
    if (const auto words = split(lines.front()); words.size() > 1)
      read.status = static_cast<int>(number_in(words[1], 0));
    auto line = lines.begin() + 1;
    for (; line != lines.end() && !line->empty(); ++line)
      if (const auto colon = line->find(':'); colon != std::string_view::npos)
        read.headers[lower(line->substr(0, colon))] = trim(line->substr(colon + 1));
    if (line != lines.end())
      read.body = body_printed_by_gh({line->data(), text.data() + text.size()});
    return read;
  }

  std::string header(const std::string& key) const {
    const auto found = headers.find(key);
    return found == headers.end() ? "" : found->second;
  }

  /// How long GitHub asks to be left alone, if it does.
  std::optional<pause> rate_limit(pause unstated) const {
    if (status != 403 && status != 429)
      return std::nullopt;
    if (headers.contains("retry-after"))
      return pause{number_in(header("retry-after"), unstated.count())};
    if (header("x-ratelimit-remaining") == "0")
      return pause{number_in(header("x-ratelimit-reset"), 0)} - system_time().time_since_epoch();
    if (status == 429 || contains(lower(body["message"].text()), "rate limit"))
      return unstated;
    return std::nullopt;
  }
};

std::string repository::endpoint(std::string_view rest) const {
  return format("repos/{}/{}{}", percent_encoded(owner), percent_encoded(name), rest);
}

std::string default_host(const environment& env) {
  return lower(env["GH_HOST"].empty() ? public_host : env["GH_HOST"]);
}

std::optional<repository> repository_at(std::string_view url, const environment& env) {
  const auto normal = config::normalise_remote(url);
  auto parts = split(normal, "/");
  // The first is GitHub's address for SSH over the HTTPS port.
  if (!parts.empty() && (parts[0] == "ssh.github.com" || parts[0] == "www.github.com"))
    parts[0] = public_host;
  if (parts.size() != 3 || (parts[0] != public_host && parts[0] != default_host(env)))
    return std::nullopt;
  return repository{std::string{parts[0]}, std::string{parts[1]}, std::string{parts[2]}};
}

result<api::response> api::exchange(std::string_view method, const std::string& endpoint,
                                    const json& body) const {
  program_call call{
      .arguments = {"gh", "api", "--include", "--hostname", host_, "--method", std::string{method},
                    "--header", "Accept: application/vnd.github+json"},
      .env = env_};
  call.env->variables.insert({{"GH_NO_UPDATE_NOTIFIER", "1"}, {"GH_PROMPT_DISABLED", "1"}});
  if (!body.is_null()) {
    call.arguments.insert(call.arguments.end(), {"--input", "-"});
    call.input = body.dump();
  }
  call.arguments.insert(call.arguments.end(), {"--", endpoint});
  const auto ran = run_program(call);
  if (!ran && ran.error().code == errc::not_found)
    return fail(errc::refused,
                "gitmem reaches GitHub through 'gh', which is not installed; get it from "
                "https://cli.github.com and run 'gh auth login'");
  if (!ran)
    return fail(ran.error());
  if (ran->out.starts_with("HTTP/"))
    return response::parse(ran->out);
  if (ran->exit_code == gh_needs_login)
    return fail(errc::refused, "gh is not logged in to {}; run 'gh auth login'", host_);
  return fail(errc::io, "cannot reach {}: {}", host_, shorten(one_line(ran->err), 300));
}

result<api::response> api::persist(std::string_view method, const std::string& endpoint,
                                   const json& body) const {
  const auto most_attempts = number_in(env_["UMX_GH_RETRY_MAX_ATTEMPTS"], 3);
  const pause unstated{number_in(env_["UMX_GH_RATE_LIMIT_DELAY_SECONDS"], 60)};
  pause backoff{number_in(env_["UMX_GH_RETRY_BACKOFF_BASE_SECONDS"], 0.5)};
  for (int attempt = 1;; ++attempt, backoff *= 2) {
    GITMEM_TRY(auto answer, exchange(method, endpoint, body));
    if (answer.status >= 200 && answer.status < 300)
      return answer;
    const bool is_last = attempt >= most_attempts;
    if (const auto wait = answer.rate_limit(unstated)) {
      if (is_last || *wait > longest_pause)
        return fail(errc::timeout, "GitHub's rate limit is used up; try again after {}",
                    iso_time(std::chrono::ceil<std::chrono::seconds>(now() + *wait)));
      std::this_thread::sleep_for(*wait);
    } else if (answer.status >= 500 && method != "POST" && !is_last) {
      std::this_thread::sleep_for(backoff);
    } else if (answer.status == 401) {
      return fail(errc::refused, "{} does not accept gh's login ({}); run 'gh auth login'", host_,
                  explanation_in(answer.body));
    } else {
      return fail(code_of(answer.status), "GitHub answered {} to {} {}: {}", answer.status, method,
                  endpoint.substr(0, endpoint.find('?')), explanation_in(answer.body));
    }
  }
}

result<json> api::send(std::string_view method, const std::string& endpoint,
                       const json& body) const {
  return persist(method, endpoint, body).map([](const response& answer) { return answer.body; });
}

result<std::vector<json>> api::list(const std::string& endpoint, std::size_t enough) const {
  std::vector<json> items;
  for (std::size_t page = 1; items.size() < enough; ++page) {
    const auto address = format("{}{}per_page={}&page={}", endpoint,
                                contains(endpoint, "?") ? '&' : '?', page_size, page);
    GITMEM_TRY(const auto answer, persist("GET", address, {}));
    if (!answer.body.is_array())
      return fail(errc::io, "GitHub's answer to GET {} is no list", endpoint);
    append_all(items, answer.body.items());
    if (!contains(answer.header("link"), R"(rel="next")"))
      break;
  }
  return items;
}

}  // namespace gitmem::storage::github
