#include "frontends/common/pending.hpp"

#include "frontends/common/note_shapes.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/notes/curator.hpp"
#include "pipeline/notes/pending.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/state/pending_files.hpp"

namespace gitmem::inline common {
namespace {

result<workspace> workspace_if_sandboxed(const error& cause, const context& here) {
  auto where = here.find_workspace();
  const bool is_the_askers = cause.code == errc::usage || cause.code == errc::invalid ||
                             cause.code == errc::refused || cause.code == errc::cancelled;
  if (is_the_askers || !where || storage::can_write_home(*where))
    return fail(cause);
  where->asked_by = here.asked_by;
  return where;
}

result<fs::path> leave_record(const notes::pending_content& content, const error& cause,
                              const workspace& where) {
  return storage::leave_pending(where, notes::encode_pending(content)).map_error([&](error second) {
    second.message = format("nothing was saved: {}, and {}", cause.message, second.message);
    return second;
  });
}

}  // namespace

result<fs::path> leave_pending(const learn_request& request, const error& cause,
                               const context& here) {
  if (request.dry_run || request.allow_credentials)
    return fail(cause);
  GITMEM_TRY(const auto where, workspace_if_sandboxed(cause, here));
  GITMEM_TRY(const auto checked, notes::check_learning(request, where));
  return leave_record(checked.work, cause, where);
}

result<fs::path> leave_pending(remember_request request, const error& cause, const context& here) {
  if (!request.guard.empty())
    return fail(cause);  // A record cannot show that a person wrote it.
  GITMEM_TRY(const auto where, workspace_if_sandboxed(cause, here));
  GITMEM_CHECK(edit::check_remembered(request, where));
  GITMEM_TRY(const auto redact, redact::redactor::of(where));
  request.text = redact(request.text);
  request.topic = redact(request.topic);
  if (is_path_scope(request.scope))
    request.target =
        (where.cwd / request.target).lexically_normal().lexically_relative(where.project.checkout);
  return leave_record(request, cause, where);
}

std::string pending_notice(const fs::path& file) {
  return format(
      "The memory's home cannot be written from here, so this is pending in {}. "
      "`gitmem import-pending`, outside the sandbox, takes it in.",
      file.string());
}

void show_pending(const fs::path& file, const context& here) {
  if (here.wants_json)
    here.out.print(encoded(pending_view{file, pending_notice(file)}));
  else
    here.out.line(pending_notice(file), style::yellow);
}

}  // namespace gitmem::inline common
