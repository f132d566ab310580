#include "pipeline/notes/pending.hpp"

#include "pipeline/notes/learning.hpp"

namespace gitmem::notes {
namespace {

constexpr std::string_view own_format = "gitmem-pending";

json::members fact_members(const remember_request& request) {
  return {{"text", request.text},
          {"topic", request.topic},
          {"kind", request.kind ? name(*request.kind) : ""},
          {"scope", name(request.scope)},
          {"target", request.target},
          {"tags", request.tags},
          {"client", request.client}};
}

remember_request take_fact(fields& from) {
  remember_request request{.text = from.text("text"),
                           .topic = from.text("topic"),
                           .kind = from_name<fact_kind>(lower(from.text("kind"))),
                           .target = from.text("target"),
                           .tags = from.list("tags"),
                           .client = from.text("client")};
  const auto scope = from_name<fact_scope>(lower(from.text("scope")));
  if (!scope || scope == fact_scope::project_secret)
    from.reject("scope", "names no scope that a fact can be saved for");
  request.scope = scope.value_or(fact_scope::project);
  return request;
}

/// Texts, or objects that have one under one of these keys.
strings take_loose_list(fields& from, std::string_view key, const strings& inner_keys) {
  const auto value = from.take(key);
  strings texts;
  for (const auto& item : value.as_list()) {
    auto text = item.text();
    for (const auto& inner : inner_keys)
      if (text.empty())
        text = item[inner].text();
    if (text.empty() && !item.is_text() && !item.is_null())
      text = item.dump();
    if (!trim(text).empty())
      texts.emplace_back(trim(text));
  }
  return texts;
}

/// MemoryOS's record, and the older form of it that is marked `codex-work`.
learning take_memoryos_work(fields& from, bool is_older_form) {
  learning work{
      .goal = from.text(is_older_form ? "title" : "task"),
      .changed_files = take_loose_list(from, "artifacts", {"path", "file", "name", "uri"}),
      .test_results = take_loose_list(from, "verification", {"result", "summary"}),
      .findings = take_loose_list(from, "learning", {"text", "summary"}),
      .tags = {"pending-import"},
      .links = take_loose_list(from, "sources", {"url", "uri", "path", "name"}),
      .actor = from.text("actor"),
      .source = from.text("source"),
      .status = from.text("status"),
      .time = from.time("created_at")};
  if (const auto summary = from.text("summary"); work.goal.empty() && is_older_form)
    work.goal = summary;
  else if (!summary.empty())
    work.findings.push_back(summary);
  for (const auto& outcome : take_loose_list(from, "outcome", {"outcome", "status", "summary"}))
    if (contains(outcome, " "))
      work.findings.push_back(outcome);  // A sentence is no status.
    else
      work.outcome = outcome;
  if (work.goal.empty())
    from.reject(is_older_form ? "title" : "task", "is missing or empty");
  return work;
}

}  // namespace

std::string encode_pending(const pending_content& content) {
  const auto* work = std::get_if<learning>(&content);
  auto members =
      work != nullptr ? learning_members(*work) : fact_members(std::get<remember_request>(content));
  members.insert(members.begin(), {{"format", own_format},
                                   {"version", 1},
                                   {"command", work != nullptr ? "learn" : "remember"}});
  return json::object(members).pretty() + '\n';
}

result<pending_record> decode_pending(std::string_view text) {
  auto from = fields::parse(text);
  const auto form = lower(from.text(from.has("format") ? "format" : "schema"));
  const bool is_own = form == own_format;
  const bool is_older_form = form == "codex-work" && !from.has("schema_version");
  const auto* version = is_own || is_older_form ? "version" : "schema_version";
  if (const auto given = from.text(version); given != "1" && given != "1.0")
    from.reject(version, given.empty() ? "is missing" : "must be 1");
  pending_record record{.project = from.text("project"), .skill = from.text("skill")};
  if (!is_own)
    record.content = take_memoryos_work(from, is_older_form);
  else if (from.text("command") == "remember")
    record.content = take_fact(from);
  else
    record.content = take_learning(from);
  if (is_own)
    from.refuse_rest();
  GITMEM_CHECK(from.status());
  return record;
}

}  // namespace gitmem::notes
