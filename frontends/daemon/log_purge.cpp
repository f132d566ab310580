#include "frontends/daemon/log_purge.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include "frontends/daemon/failed_inputs.hpp"
#include "frontends/engine_client/address.hpp"
#include "frontends/hooks/hook_log.hpp"
#include "pipeline/recall/session_log.hpp"
#include "storage/os/files.hpp"
#include "storage/state/purged.hpp"

namespace gitmem::daemon {
namespace {

/// Rewrites the file in place, since a running daemon holds it open.
result<void> drop_lines(const fs::path& log, const RE2& mention) {
  GITMEM_TRY(const auto content, storage::read_file_or_empty(log));
  if (!RE2::PartialMatch(content, mention))
    return {};
  std::string kept;
  for (const auto line : lines_of(content))
    if (!RE2::PartialMatch(line, mention))
      kept.append(line).push_back('\n');
  GITMEM_TRY(const auto file, storage::open_file(log, O_WRONLY | O_TRUNC | O_APPEND));
  return storage::write_all(file, kept, log);
}

}  // namespace

result<void> purge_logs(const std::string& session, const workspace& where) {
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(where.repo()));
  strings ids{session};
  add_once(ids, purged.source_id_of(session));
  for (const auto& id : ids) {
    recall::remove_session_log(id, where);
    const RE2 mention{format(R"((?m)(?:^|[^[:alnum:]]){}(?:[^[:alnum:]]|$))", RE2::QuoteMeta(id)),
                      RE2::Latin1};
    GITMEM_CHECK(forget_failed_inputs(id, where.home));
    for (const auto& log :
         {engine_client::log_path(where.home), hooks::hook_log{where.home}.failures_file()})
      for (const auto& file : storage::list_files(log.parent_path(), ""))
        if (file.starts_with(log.stem().native() + '.') &&  // also the rotated ones
            contains(file, log.extension().native()))
          GITMEM_CHECK(drop_lines(log.parent_path() / file, mention));
  }
  return {};
}

}  // namespace gitmem::daemon
