#include "pipeline/capture/session_update.hpp"

#include <charconv>

#include "config/json.hpp"
#include "pipeline/capture/lines.hpp"
#include "storage/sessions/reading.hpp"
#include "storage/sessions/session_codec.hpp"

namespace gitmem::capture {
namespace {

constexpr auto purged_events = "local/capture/purged-events";

/// Leaves out the time, which some agents do not record.
std::uint64_t identity(const event& item) {
  return stable_hash(format("{} {} {} {} {:x}", name(item.role), item.tool, item.call_id,
                            item.exit_code.value_or(0), stable_hash(item.content)));
}

std::uint64_t timed_identity(const event& item) {
  return identity(item) ^ static_cast<std::uint64_t>(item.time.time_since_epoch().count());
}

}  // namespace

session_update::session_update(const repo_ref& repo, std::optional<session_file> stored,
                               bool dry_run)
    : repo_{repo}, stored_{std::move(stored)}, dry_run_{dry_run}, fresh_{repo}, whole_{repo} {}

result<void> session_update::compare_with_stored() {
  comparing_ = stored_.has_value();
  if (!comparing_)
    return {};
  const auto note_event = [&](std::size_t, const event& item) -> result<void> {
    if (item.sidechain)
      stored_sidechain_.insert(identity(item));
    else
      stored_main_.push_back(identity(item));
    return {};
  };
  GITMEM_CHECK(storage::visit_session(
      repo_, *stored_, {[&](session_meta meta) { stored_meta_ = std::move(meta); }, note_event}));
  return {};
}

result<void> session_update::leave_out(const session_file& original) {
  const auto note_event = [&](std::size_t, const event& item) -> result<void> {
    inherited_.insert(timed_identity(item));
    return {};
  };
  GITMEM_CHECK(storage::visit_session(repo_, original, {{}, note_event}));
  return {};
}

result<void> session_update::leave_out_purged() {
  GITMEM_TRY(const auto hashes, storage::read_file_or_empty(repo_.root / purged_events));
  for (const auto digits : split(hashes))
    if (std::uint64_t hash = 0;
        std::from_chars(digits.begin(), digits.end(), hash).ec == std::errc{})
      inherited_.insert(hash);
  return {};
}

append_line keep_out_of_forks(const std::vector<event>& events) {
  append_line hashes{purged_events};
  for (const auto& item : events)
    hashes.line += format("{} ", timed_identity(item));
  return hashes;
}

bool session_update::is_stored(const event& item) {
  // Subagents write files of their own, so their place in a session depends on when it was read.
  if (item.sidechain)
    return !stored_sidechain_.extract(identity(item)).empty();
  const auto number = main_events_++;
  if (number >= stored_main_.size())
    return false;
  contradicted_ = contradicted_ || stored_main_[number] != identity(item);
  return !contradicted_;
}

void session_update::write(storage::staged_writer& lines, std::string_view line) {
  if (written_ && !dry_run_)
    written_ = lines.write(line);
}

void session_update::add(const event& item) {
  if (!inherited_.empty() && inherited_.contains(timed_identity(item)))
    return;
  const auto line = storage::encode_event(item);
  if (comparing_)
    write(whole_, line);
  if (comparing_ && is_stored(item))
    return;
  write(fresh_, line);
  ++new_events_;
}

result<session_update::ending> session_update::finish(session_meta meta, bool may_shrink) && {
  GITMEM_CHECK(written_);
  const bool shrank = may_shrink && main_events_ < stored_main_.size();
  const bool is_live = stored_ && stored_->path == storage::session_path(meta.id);
  ending end{.new_events = new_events_, .session_size = is_live ? stored_->stamp.size : 0};
  const bool is_relabelled = stored_meta_ &&
                             ((is_live && stored_meta_->headless != meta.headless) ||
                              stored_meta_->by_others != meta.by_others) &&
                             main_events_ >= stored_main_.size();
  if (dry_run_ || (new_events_ == 0 && !shrank && !is_relabelled))
    return end;
  const bool replaces = comparing_ && (contradicted_ || shrank || is_relabelled || !is_live);
  auto& lines = replaces ? whole_ : fresh_;
  const auto decided_on = end.session_size;
  end.session_size =
      lines.size() + (is_live && !replaces ? decided_on : storage::encode_meta(meta).size());
  GITMEM_TRY(auto payload, std::move(lines).finish());
  end.write = {std::move(meta), std::move(payload), decided_on, replaces};
  return end;
}

std::string quarantine_path(std::string_view session_id, std::string_view extension) {
  return format("local/quarantine/{}{}", session_id, extension);
}

result<std::vector<operation>> quarantine(const append_events& session, const repo_ref& repo,
                                          const error& cause, timestamp now) {
  const auto& meta = session.meta;
  storage::staged_writer file{repo};
  auto written = file.write(storage::encode_meta(meta));
  const auto copy_line = [&](const line& each) {
    written = written.and_then([&] { return file.write(format("{}\n", each.text)); });
    return then::go_on;
  };
  GITMEM_CHECK(std::visit(
      overloaded{[&](const std::string& lines) { return file.write(lines); },
                 [&](const staged_file& lines) { return for_each_line(*lines, 0, copy_line); }},
      session.lines));
  GITMEM_CHECK(written);
  GITMEM_TRY(auto content, std::move(file).finish());
  const auto about = json::object({{"kind", "session"},
                                   {"session_id", meta.id},
                                   {"quarantined_at", iso_time(now)},
                                   {"reason", cause.message},
                                   {"tool", meta.tool},
                                   {"started", iso_time(meta.started)}});
  return std::vector<operation>{put_file{quarantine_path(meta.id), std::move(content)},
                                put_file{quarantine_path(meta.id, ".meta.json"), about.pretty()}};
}

}  // namespace gitmem::capture
