// Random sessions across projects, worktrees, seals and opt-outs, with syncs, exports and kills in
// between, all through the real program. Each text has a word of its own, which must turn up where
// it belongs and nowhere else. GITMEM_SEED picks another run.

#include <cstdlib>
#include <random>

#include "config/access.hpp"
#include "config/projects.hpp"
#include "tests/support/traveller.hpp"

namespace gitmem::test {
namespace {

using config::access;

struct modelled_project {
  std::string slug;
  access privacy = access::open;
  std::vector<fs::path> folders;  ///< Its checkout, and then its worktrees.
  fs::path remote;
  fs::path backup;
  strings backed_up;  ///< The words that an export has acknowledged.
  strings pushed;     ///< And those that a sync has.

  bool is_closed() const { return privacy != access::open; }
};

enum class carrier { turn, shared_fact, private_fact };

struct marked_word {
  std::string text;
  const modelled_project* owner = nullptr;  ///< None if it may be stored nowhere.
  carrier kind = carrier::turn;
  bool is_acknowledged = false;
};

struct modelled_session {
  journey log;
  modelled_project* home = nullptr;  ///< Where a person put it.
  modelled_project* here = nullptr;  ///< Where the agent is.
};

class world : public traveller {
 public:
  explicit world(unsigned seed) : random_{seed} {
    for (const auto& [slug, privacy] : {std::pair{"atlas", access::open},
                                        {"bazaar", access::open},
                                        {"vault", access::sealed},
                                        {"crypt", access::sealed},
                                        {"lawsuit", access::off}}) {
      const auto checkout = privacy == access::open     ? add_project(slug)
                            : privacy == access::sealed ? sealed(slug)
                                                        : opted_out(slug);
      projects_.push_back(
          {slug, privacy, {checkout}, root / format("{}.git", slug), root / "backups" / slug});
      git(root, {"init", "-q", "--bare", "-b", "main", projects_.back().remote});
      if (privacy != access::off)
        run({"setup-remote", projects_.back().remote}, "", checkout);
    }
    git(root, {"init", "-q", "--bare", "-b", "main", "user.git"});
    run({"setup-remote", "--user", root / "user.git"}, "", root);
  }

  void step() {
    static constexpr std::array deeds{
        &world::take_turn,       &world::take_turn, &world::take_turn,  &world::take_turn,
        &world::take_turn,       &world::save_fact, &world::save_fact,  &world::look_up,
        &world::change_worktree, &world::sync,      &world::export_one, &world::kill_one};
    (this->*pick(deeds))();
  }

  void check_all() {
    run({"capture", "--all-projects"}, "", root);
    run({"dream", "--all", "--force"}, "", root);
    run({"sync", "--all"}, "", root);
    for (auto& word : words_)
      word.is_acknowledged = word.is_acknowledged || word.kind == carrier::turn;
    for (const auto& each : projects_)
      check(each);
    const auto elsewhere = bytes_in(umx / "user") + bytes_in(root / "user.git");
    const auto machine = bytes_in(umx / "state");
    for (const auto& word : words_) {
      CAPTURE(word.text);
      CHECK_FALSE(contains(elsewhere, word.text));
      if (word.owner == nullptr)
        CHECK_FALSE(contains(machine, word.text));
    }
    CHECK(join(config::list_slugs({umx}), " ") == "atlas bazaar crypt shop vault");
  }

 private:
  bool one_in(unsigned times) { return random_() % times == 0; }
  template <class List>
  auto pick(List& list) -> decltype(list.at(0)) {
    return list.at(random_() % list.size());
  }

  std::string mark(const modelled_project* owner, carrier kind = carrier::turn) {
    const auto letter = [&](std::size_t place) {
      return static_cast<char>('a' + (words_.size() / place % 26));
    };
    const bool is_stored = owner != nullptr && owner->privacy != access::off;
    words_.push_back({format("zq{}{}{}qz", letter(676), letter(26), letter(1)),
                      is_stored ? owner : nullptr, kind});
    return words_.back().text;
  }

  modelled_session& some_session() {
    auto& place = pick(projects_);
    if (sessions_.empty() || one_in(3)) {
      sessions_.push_back(
          {{*this, format("s{}", sessions_.size()), pick(place.folders)}, &place, &place});
      return sessions_.back();
    }
    auto& session = pick(sessions_);
    if (const auto& folder = pick(place.folders);
        folder != session.log.folder() && (one_in(3) || !fs::exists(session.log.folder()))) {
      session.log.resume_in(folder);
      session.home = session.here = &place;
    }
    return session;
  }

  void take_turn() {
    auto& [log, base, here] = some_session();
    const modelled_project* owner = base->is_closed() ? base : here;
    const auto touch = [&](const modelled_project& other) {
      if (other.is_closed() && owner != &other)
        owner = owner != nullptr && !owner->is_closed() ? &other : nullptr;
    };
    touch(*here);
    log.ask(one_in(2) ? format("Look into the {} report.", mark(owner))
                      : format("Look into it, and tell me about {}.", mark(owner)));
    if (auto& other = pick(projects_); one_in(4)) {
      touch(other);
      log.use("Read", {{"file_path", (pick(other.folders) / "notes.md").string()}}, mark(owner));
      touch(*here);
    } else if (one_in(4)) {
      log.cd(pick(other.folders));
      touch(*(here = &other));
    }
    log.reply(format("It is about {}.", mark(owner)));
    if (!one_in(3))
      fire(one_in(3) ? "session-end" : "stop", log);
  }

  void save_fact() {
    const auto& place = pick(projects_);
    const auto& from = one_in(3) ? pick(projects_) : place;
    const bool is_allowed =
        &from == &place ? place.privacy != access::off : !from.is_closed() && !place.is_closed();
    const bool is_private = one_in(3);
    const auto word = mark(is_allowed ? &place : nullptr,
                           is_private ? carrier::private_fact : carrier::shared_fact);
    const auto done = as_agent({"remember", format("Deliveries of {} are retried", word), "--scope",
                                is_private ? "private" : "project", "--cwd", pick(place.folders)},
                               from);
    INFO(done.err);
    CHECK((done.exit_code == 0) == is_allowed);
    words_.back().is_acknowledged = done.exit_code == 0;
  }

  void look_up() {
    const auto& from = pick(projects_);
    const auto& other = pick(projects_);
    const auto asked = tool_call("search_memory", {{"query", "deliveries retried report"},
                                                   {"cwd", other.folders.front().string()}});
    const auto said =
        as_agent({"search", "deliveries retried", "--all-projects"}, from).out +
        as_agent({"search", "report", "--raw", "--all-projects"}, from).out +
        (from.is_closed() || other.is_closed() ? as_agent({"mcp"}, from, asked).out : "");
    for (const auto& word : words_)
      if (word.owner != &from &&
          (word.owner == nullptr || word.owner->is_closed() || from.privacy == access::sealed ||
           word.kind == carrier::private_fact)) {
        INFO(word.text, " is said in ", from.slug);
        CHECK_FALSE(contains(said, word.text));
      }
  }

  void change_worktree() {
    auto& place = pick(projects_);
    auto& folders = place.folders;
    if (folders.size() > 1 && !one_in(3)) {
      // A session cannot go on in it, so its last hook comes after the removal.
      git(folders.front(), {"worktree", "remove", folders.back()});
      for (const auto& session : sessions_)
        if (session.log.folder() == folders.back())
          fire("session-end", session.log);
      folders.pop_back();
      return;
    }
    folders.push_back(root / format("tree-{}", ++worktrees_));
    git(folders.front(), {"worktree", "add", "-q", folders.back()});
    fire("session-start", journey{*this, "idle", folders.back()});
  }

  strings acknowledged(const modelled_project& place, bool only_shared) const {
    strings found;
    for (const auto& word : words_)
      if (word.owner == &place && word.is_acknowledged &&
          (!only_shared || word.kind == carrier::shared_fact))
        found.push_back(word.text);
    return found;
  }

  modelled_project& some_kept_project() { return projects_.at(random_() % (projects_.size() - 1)); }

  void sync() {
    auto& place = some_kept_project();
    run({"sync"}, "", pick(place.folders));
    place.pushed = acknowledged(place, true);
  }

  void export_one() {
    auto& place = some_kept_project();
    run({"export", "--out", place.backup}, "", pick(place.folders));
    place.backed_up = acknowledged(place, false);
  }

  void kill_one() {
    auto& place = some_kept_project();
    std::vector<strings> commands{{"capture", "--all-projects"},
                                  {"dream", "--force"},
                                  {"sync"},
                                  {"export", "--out", place.backup},
                                  {"remember"}};
    auto command = pick(commands);
    const bool saves = command.front() == "remember";
    if (saves)
      command.push_back(format("Parcels of {} are weighed", mark(&place, carrier::shared_fact)));
    append_all(command, {"--cwd", place.folders.front()});
    // The remotes' own git is spared, as a server's would be.
    const auto done = call_under(
        {"timeout", "--foreground", "-s", "KILL", format("0.{:03}", 10 + (random_() % 150))},
        command);
    if (saves)
      words_.back().is_acknowledged = done.exit_code == 0;
    settle();
  }

  storage::program_result as_agent(const strings& arguments, const modelled_project& from,
                                   const std::string& input = {}) {
    become_agent();
    auto done = call(arguments, input, pick(from.folders));
    env.variables.erase("CLAUDECODE");
    return done;
  }

  void check(const modelled_project& place) const {
    const auto repo = umx / "projects" / place.slug;
    const auto stored = bytes_in(repo);
    const auto sessions = bytes_in(repo / "sessions");
    const auto facts = call({"view", "--list"}, "", place.folders.front()).out;
    const auto pushed = bytes_in(place.remote);
    const auto exported = bytes_in(place.backup);
    for (const auto& word : words_) {
      INFO(word.text, " in ", place.slug);
      const bool is_own = word.owner == &place;
      if (!is_own)
        CHECK_FALSE((contains(stored, word.text) || contains(exported, word.text)));
      if (!is_own || word.kind != carrier::shared_fact)
        CHECK_FALSE(contains(pushed, word.text));
      if (is_own && word.is_acknowledged)
        CHECK(contains(word.kind == carrier::turn ? sessions : facts, word.text));
      if (contains(place.pushed, word.text))
        CHECK(contains(pushed, word.text));
      if (contains(place.backed_up, word.text))
        CHECK(contains(exported, word.text));
    }
  }

  std::mt19937 random_;
  std::vector<modelled_project> projects_;  ///< The one that has opted out comes last.
  std::vector<modelled_session> sessions_;
  std::vector<marked_word> words_;
  int worktrees_ = 0;
};

TEST_CASE("no marked word is where it may not be, and none that was acknowledged is missing") {
  const char* chosen = std::getenv("GITMEM_SEED");
  const auto seed = chosen != nullptr ? static_cast<unsigned>(std::stoul(chosen)) : 1U;
  INFO("GITMEM_SEED=", seed);
  world machine{seed};
  for (int steps = 0; steps < 120; ++steps)
    machine.step();
  machine.check_all();
}

}  // namespace
}  // namespace gitmem::test
