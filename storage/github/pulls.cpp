#include "storage/github/pulls.hpp"

#include <algorithm>

#include "messages/base/text.hpp"
#include "storage/os/process.hpp"

namespace gitmem::storage::github {
namespace {

strings names_in(const std::vector<json>& labels) {
  strings found;
  for (const auto& each : labels)
    found.push_back(each["name"].text());
  return found;
}

pull_request decode_pull(const json& pull) {
  const auto head = pull["head"];
  const auto base = pull["base"];
  return {.number = pull["number"].count(),
          .url = pull["html_url"].text(),
          .title = pull["title"].text(),
          .body = pull["body"].text(),
          .branch = head["ref"].text(),
          .head = head["sha"].text(),
          .labels = names_in(pull["labels"].items()),
          .is_open = pull["state"].text() == "open",
          // Before a merge, this field holds the commit of a trial merge.
          .merge_commit = pull["merged_at"].is_null() ? "" : pull["merge_commit_sha"].text(),
          .is_internal = base["ref"].text() == "main" &&
                         head["repo"]["full_name"].text() == base["repo"]["full_name"].text()};
}

void discard(const json& /*reply*/) {}

}  // namespace

std::string hub::at(std::string_view kind, std::size_t number, std::string_view rest) const {
  return place_.endpoint(format("/{}/{}{}", kind, number, rest));
}

result<std::string> hub::login() const {
  return api_.get("user").map([](const json& user) { return user["login"].text(); });
}

result<bool> hub::ensure_repository() const {
  const auto existing = api_.get(place_.endpoint());
  if (existing && !(*existing)["private"].boolean().value_or(false))
    return fail(errc::refused,
                "{} exists and is public; make it private, or give the memory another name",
                place_.full_name());
  if (existing)
    return false;
  if (existing.error().code != errc::not_found)
    return fail(existing.error());
  GITMEM_TRY(const auto user, login());
  GITMEM_CHECK(api_.send("POST",
                         lower(user) == lower(place_.owner)
                             ? "user/repos"
                             : format("orgs/{}/repos", percent_encoded(place_.owner)),
                         json::object({{"name", place_.name},
                                       {"description", "Memory of coding agents, kept by gitmem"},
                                       {"private", true},
                                       {"has_wiki", false}})));
  return true;
}

result<strings> hub::top_level_names() const {
  const auto listed = api_.get(place_.endpoint("/contents"));
  if (!listed && listed.error().code == errc::not_found)
    return strings{};
  return listed.map([](const json& entries) { return names_in(entries.items()); });
}

result<strings> hub::label_names() const {
  return api_.list(place_.endpoint("/labels")).map(names_in);
}

result<void> hub::ensure_labels(const std::vector<label>& wanted) const {
  GITMEM_TRY(const auto present, label_names());
  for (const auto& each : wanted)
    if (!contains(present, each.name, lower))
      GITMEM_CHECK(api_.send(
          "POST", place_.endpoint("/labels"),
          json::object(
              {{"name", each.name}, {"color", each.colour}, {"description", each.description}})));
  return {};
}

result<void> hub::protect_main() const {
  const auto endpoint = place_.endpoint("/branches/main/protection");
  if (const auto rules = api_.get(endpoint); rules || rules.error().code != errc::not_found)
    return rules.map(discard);
  // A required check or review would also stop the sessions, which go straight to main.
  return api_
      .send("PUT", endpoint,
            json::object({{"required_status_checks", json{}},
                          {"required_pull_request_reviews", json{}},
                          {"restrictions", json{}},
                          {"enforce_admins", true},
                          {"allow_force_pushes", false},
                          {"allow_deletions", false}}))
      .map(discard);
}

result<std::vector<pull_request>> hub::current_pulls() const {
  constexpr std::size_t recent = 100;
  GITMEM_TRY(auto listed,
             api_.list(place_.endpoint("/pulls?state=all&sort=updated&direction=desc"), recent));
  if (listed.size() >= recent) {
    GITMEM_TRY(auto still_open, api_.list(place_.endpoint("/pulls?state=open")));
    append_all(listed, std::move(still_open));
  }
  std::map<std::size_t, pull_request, std::greater<>> by_number;
  for (const auto& each : listed)
    if (const auto pull = decode_pull(each); pull.is_internal)
      by_number[pull.number] = pull;
  std::vector<pull_request> found;
  found.reserve(by_number.size());
  for (auto& [number, pull] : by_number)
    found.push_back(std::move(pull));
  return found;
}

result<pull_request> hub::pull(std::size_t number) const {
  const auto found = api_.get(at("pulls", number));
  if (!found && found.error().code == errc::not_found)
    return fail(errc::not_found, "{} has no pull request #{}", place_.full_name(), number);
  return found.map(decode_pull);
}

result<std::vector<pull_event>> hub::events(std::size_t number) const {
  GITMEM_TRY(const auto timeline, api_.list(at("issues", number, "/timeline")));
  std::vector<pull_event> found;
  for (const auto& entry : timeline)
    if (contains(strings{"labeled", "committed", "head_ref_force_pushed"}, entry["event"].text()))
      found.push_back(
          {entry["label"]["name"].text(), entry["actor"]["login"].text(), entry["message"].text()});
  return found;
}

result<pull_request> hub::open(const std::string& branch, const std::string& title,
                               const std::string& body) const {
  return api_
      .send("POST", place_.endpoint("/pulls"),
            json::object({{"head", branch}, {"base", "main"}, {"title", title}, {"body", body}}))
      .map(decode_pull);
}

result<pull_request> hub::rewrite(std::size_t number, const std::string& title,
                                  const std::string& body) const {
  return api_.send("PATCH", at("pulls", number), json::object({{"title", title}, {"body", body}}))
      .map(decode_pull);
}

result<void> hub::set_labels(std::size_t number, const strings& labels) const {
  return api_.send("PUT", at("issues", number, "/labels"), json::object({{"labels", labels}}))
      .map(discard);
}

result<void> hub::comment(std::size_t number, const std::string& text) const {
  return api_.send("POST", at("issues", number, "/comments"), json::object({{"body", text}}))
      .map(discard);
}

result<void> hub::close(std::size_t number) const {
  return api_.send("PATCH", at("pulls", number), json::object({{"state", "closed"}})).map(discard);
}

result<void> hub::squash(std::size_t number, const std::string& head, const std::string& title,
                         const std::string& message) const {
  return api_
      .send("PUT", at("pulls", number, "/merge"),
            json::object({{"sha", head},
                          {"merge_method", "squash"},
                          {"commit_title", title},
                          {"commit_message", message}}))
      .map(discard);
}

std::string clone_url(const repository& place, const environment& env) {
  const auto chosen = run_program(
      {.arguments = {"gh", "config", "get", "git_protocol", "--host", place.host}, .env = env});
  return chosen && trim(chosen->out) == "ssh"
             ? format("git@{}:{}.git", place.host, place.full_name())
             : format("https://{}/{}.git", place.host, place.full_name());
}

}  // namespace gitmem::storage::github
