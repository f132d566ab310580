#include "pipeline/text/documents.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "config/json.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::dream::lint {
namespace {

constexpr double trusted_confidence = 0.8;

struct authored_document : text::document {
  std::string path;  ///< Relative to the repo.
  timestamp modified;
};

std::vector<authored_document> read_authored(const repo_ref& repo, std::string_view folder) {
  std::vector<authored_document> documents;
  for (const auto& file : storage::list_files(repo.root / folder, ".md")) {
    const auto path = format("{}/{}", folder, file);
    const auto stamp = storage::stamp_of(repo.root / path).value_or(file_stamp{});
    documents.push_back(
        {text::document::parse(text::read_document(repo.root / path)), path, stamp.modified()});
  }
  return documents;
}

lint_finding about_document(const authored_document& document, lint_kind kind,
                            std::string_view remark) {
  return {kind, one_line(format("{} {}", document.path, remark))};
}

void check_triggers(const authored_document& procedure, findings& found) {
  bool has_trigger = false;
  for (const auto& [key, value] : procedure.entries("triggers")) {
    const bool is_pattern = key == "command" || key == "pattern";
    if (value.empty() || !(is_pattern || key == "file" || key == "task_class"))
      continue;
    has_trigger = true;
    if (const RE2 pattern{value, RE2::Quiet}; is_pattern && !pattern.ok())
      found.push_back(
          about_document(procedure, lint_kind::procedure_trigger,
                         format("has a {} trigger that never matches: {}", key, pattern.error())));
  }
  if (!has_trigger)
    found.push_back(
        about_document(procedure, lint_kind::procedure_trigger,
                       "has no trigger; list a command, file or pattern under '## Triggers'"));
}

bool may_load(const std::string& target) {
  const auto place =
      storage::place_of(repo_kind::project, fs::path{target}.lexically_normal().string());
  return place && place->scope != fact_scope::project_secret && is_active({.place = *place});
}

void check_directives(const authored_document& skill, findings& found) {
  for (const auto& [key, value] : skill.entries("retrieval"))
    if (key == "load" && !may_load(value))
      found.push_back(
          about_document(skill, lint_kind::skill_portability,
                         format("loads {}, which is no fact file that a skill may load", value)));
    else if (key != "load" && key != "search" && key != "hint")
      found.push_back(about_document(
          skill, lint_kind::skill_directive,
          format("has the unsupported directive '{}'; use load, search or hint", key)));
}

double number_of(const authored_document& document, const std::string& key) {
  return json::parse_or_null(document.value(key)).number().value_or(0);
}

void check_entrenchment(const authored_document& document, const survey& memory, findings& found) {
  const auto id = document.value("id") + document.value("route_card_id");
  const bool is_trusted = std::max(number_of(document, "conf"),
                                   number_of(document, "confidence")) >= trusted_confidence ||
                          number_of(document, "encoding_strength") >= strength::supported;
  const bool is_used = !id.empty() && memory.usage.of(id).sessions >= sessions_that_entrench;
  const auto sources = std::max(document.lines("evidence").size(),
                                split(document.value("promoted_from"), ", []").size());
  if ((is_trusted || is_used) && sources <= 1 && !document.value("src").starts_with("human") &&
      days_between(document.modified, memory.where.now) > days_to_entrench)
    found.push_back(
        about_document(document, lint_kind::entrenchment,
                       format("is {} but rests on one source, from {}",
                              is_trusted ? "trusted" : "often used", iso_date(document.modified))));
}

}  // namespace

void check_documents(const survey& memory, findings& found) {
  const auto repo = memory.where.repo();
  for (const auto& procedure : read_authored(repo, "procedures")) {
    check_triggers(procedure, found);
    check_entrenchment(procedure, memory, found);
  }
  for (const auto& skill : read_authored(repo, "skills"))
    check_directives(skill, found);
  for (const auto& card : read_authored(repo, "routing"))
    check_entrenchment(card, memory, found);
}

}  // namespace gitmem::dream::lint
