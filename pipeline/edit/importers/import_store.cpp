#include <set>

#include "messages/base/id.hpp"
#include "pipeline/edit/importers/decide.hpp"
#include "pipeline/edit/importers/stores.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/facts/lessons.hpp"
#include "pipeline/notes/shelves.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/codec/notes.hpp"
#include "storage/index/memory.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit::importers {
namespace {

/// The digests of what was imported, so that what a person has changed or thrown out stays so.
constexpr auto carried_ledger = "local/carried.txt";
constexpr std::size_t longest_carried_fact = 2000;
constexpr std::size_t longest_carried_title = 120;

/// Takes another tool's entries into one repo, through the checks that all input passes.
class arrival {
 public:
  arrival(const import_store_request& request, const workspace& where)
      : request_{request}, where_{where}, repo_{where.repo(request.repo)} {}

  result<decision<import_store_report>> run() {
    GITMEM_CHECK(read_repo());
    for (const auto& each : request_.facts)
      GITMEM_CHECK(take(each));
    for (const auto& each : request_.notes)
      take(each);
    decision<import_store_report> decided{.report = report_};
    if (request_.dry_run || new_digests_.empty())
      return decided;
    append_all(writes_, edits_.operations(request_.repo));
    writes_.emplace_back(put_file{carried_ledger, ledger_ + new_digests_, ledger_});
    decided.changes.push_back({repo_, "umx: import from " + request_.tool, std::move(writes_)});
    return decided;
  }

 private:
  result<void> read_repo() {
    GITMEM_TRY(redact_, redact::redactor::of(where_));
    GITMEM_TRY(memory_, storage::memory::open(where_));
    GITMEM_TRY(rules_, facts::read_conventions(repo_));
    GITMEM_TRY(kept_out_, storage::graveyard::read(repo_, where_.now));
    GITMEM_TRY(ledger_, storage::read_file_or_empty(repo_.root / carried_ledger));
    for (const auto digest : lines_of(ledger_))
      known_.emplace(digest);
    return {};
  }

  bool is_new(std::string_view content) {
    const auto digest = hex_hash(content);
    if (!known_.insert(digest).second)
      return false;
    new_digests_ += digest + '\n';
    return true;
  }

  timestamp or_now(timestamp time) const {
    return time == timestamp{} ? where_.now : std::min(time, where_.now);
  }

  fact fact_of(const carried_fact& carried, std::string text) const {
    const auto& said = carried.said;
    const bool is_users = request_.repo == repo_kind::user;
    fact item{.id = derived_id(carried.created, repo_.root.filename().string() + wording_key(text)),
              .text = std::move(text),
              .place = {request_.repo, is_users ? fact_scope::user : fact_scope::project},
              .kind = said.kind,
              .source = source_type::tool_output,
              .from = {.tool = request_.tool, .extracted_by = "import"},
              .created = or_now(carried.created)};
    for (const auto& label : said.tags)
      add_once(item.tags, redact_(label));
    item.place.topic = said.topic.empty() ? facts::choose_topic(rules_, item.text, item.kind)
                                          : topic_name(redact_(said.topic));
    facts::arm(item);
    facts::annotate(item);
    if (const auto threat = redact::screen(item.text)) {
      item.place.shelf = fact_shelf::quarantine;
      item.tags.push_back(tag::for_reason(name(*threat)));
    }
    return item;
  }

  result<void> take(const carried_fact& carried) {
    const auto& whole = carried.said.text;
    if (count_characters(whole) > longest_carried_fact) {
      take(memo_of(request_.tool, whole, whole, whole));
      return {};
    }
    auto item = fact_of(carried, fact_text(redact_(whole)));
    if (item.text.empty())
      return {};
    const auto wording = wording_key(item.text);
    GITMEM_TRY(const auto alike,
               memory_.facts({.state = storage::standing::any, .wording = wording}, request_.repo));
    GITMEM_TRY(const auto reworded,
               memory_.facts({.state = storage::standing::any, .id = item.id}, request_.repo));
    if (!is_new(wording) || !alike.empty() || !reworded.empty() || kept_out_.holds(item)) {
      ++report_.unchanged;
      return {};
    }
    ++(is_active(item) ? report_.facts : report_.quarantined);
    edits_.add(std::move(item));
    return {};
  }

  void take(note item) {
    item.body = trim(redact_(item.body));
    for (auto* text : {&item.title, &item.source, &item.status})
      *text = shorten(one_line(redact_(*text)), longest_carried_title);
    for (auto* names : {&item.tags, &item.aliases, &item.links})
      for (auto& each : *names)
        each = one_line(redact_(each));
    std::erase_if(item.foreign, [&](const auto& field) {
      const auto line = format("{}: {}", field.first, field.second);
      return redact_(line) != line || redact::screen(line);
    });
    if (!is_new(storage::encode_note(item))) {
      ++report_.unchanged;
      return;
    }
    item.created = or_now(item.created);
    item.updated = std::max(item.created, std::min(item.updated, where_.now));
    ++(notes::hold_if_unsafe(item) ? report_.quarantined : report_.notes);
    writes_.emplace_back(put_note{std::move(item)});
  }

  const import_store_request& request_;
  const workspace& where_;
  repo_ref repo_;
  redact::redactor redact_;
  storage::memory memory_;
  facts::conventions rules_;
  storage::graveyard kept_out_;
  std::string ledger_;
  std::set<std::string> known_;

  std::string new_digests_;
  facts::fact_edits edits_;
  std::vector<operation> writes_;
  import_store_report report_;
};

}  // namespace
result<decision<import_store_report>> decide(const import_store_request& request,
                                             const workspace& where) {
  return arrival{request, where}.run();
}

}  // namespace gitmem::edit::importers
