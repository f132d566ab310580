#pragma once

#include "messages/base/id.hpp"
#include "pipeline/dream/consolidate/consolidate.hpp"
#include "pipeline/facts/annotate.hpp"
#include "storage/index/memory.hpp"
#include "storage/indexer/update.hpp"
#include "storage/repo/writer.hpp"
#include "tests/support/conversation.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {

/// A store on disk that sessions are dreamed into, without actors.
class dream_store {
 public:
  dream_store() {
    dream.where = box.where();
    dream.where.project = {"shop", box.project};
  }

  /// Whether anything changed.
  bool learn(const conversation& talk) {
    const auto [edits, bookkeeping] = must(dream::consolidate::consolidate(
        {must(dream::extract::extract(talk.recorded(), dream))}, dream));
    for (const auto& step : bookkeeping)
      test::write(box.memory / std::get<put_file>(step).path,
                  std::get<std::string>(std::get<put_file>(step).content));
    must(storage::update_index({dream.where.repo()}));
    return write(edits);
  }
  bool hear(int day, const std::string& words) { return learn(conversation{day}.user(words)); }

  bool write(const facts::fact_edits& edits) {
    for (const auto& changes : edits.changesets(dream.where, "dream")) {
      must(must(storage::write_batch({changes.repo, {std::make_shared<changeset>(changes)}}))
               .receipts.front());
      must(storage::update_index({changes.repo}));
    }
    return !edits.empty();
  }

  void save_confirmed(const std::string& text) {
    const auto when = conversation{0}.recorded().meta.started;
    fact item{.id = new_id(), .text = text, .created = when};
    confirm(item, when);
    facts::annotate(item);
    facts::fact_edits edits;
    edits.add(item);
    write(edits);
  }

  std::vector<fact> facts(storage::standing state = storage::standing::active) const {
    return must(must(storage::memory::open(dream.where)).facts({.state = state}));
  }
  std::string texts() const {
    strings lines;
    for (const auto& item : facts())
      if (item.task != task_status::resolved)
        lines.push_back(item.text);
    return join(lines, " | ");
  }

  sandbox box;
  dream::gather::gathered dream;
};

}  // namespace gitmem::test
