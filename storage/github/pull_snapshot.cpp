#include "storage/github/pull_snapshot.hpp"

#include <re2/re2.h>

#include "storage/github/api.hpp"

namespace gitmem::storage::github {
namespace {

constexpr std::size_t most_items_of_a_pull = 500;

struct pull_address {
  repository repo;
  std::size_t number = 0;
};

result<pull_address> parse_pull_address(std::string_view typed, const environment& env) {
  static const RE2 form{
      R"((?i)(?:github-pr:)?(?:(?:https?://)?(?:www\.)?([\w-]+\.[\w.:-]+)/)?(\w[\w-]*)/([\w.-]*\w[\w.-]*))"
      R"((?:/pulls?/|#)0*([1-9]\d{0,8})(?:[/?#].*|\.diff|\.patch)?)"};
  pull_address address;
  auto& [host, owner, name] = address.repo;
  if (!RE2::FullMatch(std::string{trim(typed, " \t\r\n<>")}, form, &host, &owner, &name,
                      &address.number))
    return fail(errc::invalid,
                "'{}' is no pull request; give https://github.com/OWNER/NAME/pull/NUMBER",
                shorten(one_line(typed), 120));
  host = host.empty() ? default_host(env) : lower(host);
  // `gh` would hand its token to whatever host a link names.
  if (host != "github.com" && host != lower(default_host(env)))
    return fail(errc::invalid, "{} is not GitHub; for GitHub Enterprise, set GH_HOST to it", host);
  return address;
}

/// `gh` spells the escape of a colour code as `^[`, under which it would be kept.
std::string body_of(const json& item) {
  static const RE2 colour_code{R"(\^\[\[[\d;]*[mK])"};
  auto body = item["body"].text();
  RE2::GlobalReplace(&body, colour_code, "");
  return body;
}

pull_request_remark remark_in(const json& item) {
  return {item["user"]["login"].text(), item["state"].text(), item["path"].text(), body_of(item)};
}

}  // namespace

result<pull_request_snapshot> read_pull_snapshot(std::string_view address, const environment& env) {
  GITMEM_TRY(const auto pull, parse_pull_address(address, env));
  const api hub{env, pull.repo.host};
  const auto endpoint = [&](std::string_view group, std::string_view rest) {
    return format("{}/{}/{}{}", pull.repo.endpoint(), group, pull.number, rest);
  };
  GITMEM_TRY(const auto about, hub.get(endpoint("pulls", "")));
  pull_request_snapshot seen{
      .repository = lower(pull.repo.full_name()),
      .number = pull.number,
      .url = format("https://{}/{}/pull/{}", pull.repo.host, lower(pull.repo.full_name()),
                    pull.number),
      .title = about["title"].text(),
      .description = body_of(about),
      .author = about["user"]["login"].text(),
      .merged = about["merged"].boolean().value_or(about["merged_at"].is_text()),
      .closed = about["state"].text() == "closed"};
  if (seen.title.empty())
    return fail(errc::io, "GitHub's answer for {} is no pull request", seen.url);
  for (const auto& label : about["labels"].items())
    seen.labels.push_back(label["name"].text());
  GITMEM_TRY(const auto files, hub.list(endpoint("pulls", "/files"), most_items_of_a_pull));
  for (const auto& file : files)
    seen.files.push_back(file["filename"].text());
  GITMEM_TRY(const auto reviews, hub.list(endpoint("pulls", "/reviews")));
  std::ranges::transform(reviews, std::back_inserter(seen.reviews), remark_in);
  // The conversation belongs to the pull request's issue, and the comments on lines to itself.
  for (const auto* group : {"issues", "pulls"}) {
    GITMEM_TRY(const auto comments, hub.list(endpoint(group, "/comments"), most_items_of_a_pull));
    std::ranges::transform(comments, std::back_inserter(seen.comments), remark_in);
  }
  return seen;
}

}  // namespace gitmem::storage::github
