#include "pipeline/proposals/review/outgoing_checks.hpp"

#include <algorithm>

#include "pipeline/proposals/modes.hpp"
#include "pipeline/redact/stored_secrets.hpp"
#include "pipeline/sync/private_texts.hpp"
#include "storage/codec/fact_line.hpp"

namespace gitmem::proposals::review {
namespace {

/// Of both repos, since a proposal to the user's quotes the project's sessions.
result<sync::file_redactor> finder_of_private_text(const workspace& where) {
  sync::private_texts all;
  for (const auto kind : all_of<repo_kind>()) {
    if (kind == repo_kind::project && !where.has_project())
      continue;
    GITMEM_TRY(auto found, sync::find_private_texts(where, kind));
    append_all(all.everywhere, std::move(found.everywhere));
    append_all(all.outside_sessions, std::move(found.outside_sessions));
  }
  append_all(all.everywhere, redact::stored_secrets(where.home));
  return sync::file_redactor::create({}, all);
}

bool holds_private_text(std::string_view text, const sync::file_redactor& finder) {
  return finder.hide(text) != text;
}

}  // namespace

result<private_parts> private_parts_of(const delta& changes, const workspace& where) {
  GITMEM_TRY(const auto finder, finder_of_private_text(where));
  private_parts found;
  for (const auto& edit : changes.facts.all())
    if (edit.after && (!edit.before || edit.before->text != edit.after->text) &&
        (holds_private_text(edit.after->text, finder) ||
         holds_private_text(storage::encode_fact(*edit.after), finder)))
      found.ids.push_back(edit.after->id);
  for (const auto& [path, edit] : changes.files)
    for (const auto line : lines_of(edit.after))
      if (holds_private_text(line, finder) && !contains(edit.before, line))
        add_once(found.paths, path);
  return found;
}

void withhold_quotations(std::vector<proposed_change>& lines, const workspace& where) {
  const auto finder = finder_of_private_text(where);
  for (auto& line : lines)
    if (!shares_sessions(where) || !finder || holds_private_text(line.quotation, *finder))
      line.quotation.clear();
}

}  // namespace gitmem::proposals::review
