#include "storage/index/schema.hpp"

#include <algorithm>
#include <cmath>

#include "config/paths.hpp"
#include "messages/model/fact.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline index::schema {
namespace {

// Every hook parses these statements, so they are few. The term table is handed text that
// `visit_tokens` has already split.
constexpr auto tables = R"(
CREATE TABLE state(searchable, terms, folders, graveyard, next_expiry, head);
CREATE TABLE files(number INTEGER PRIMARY KEY, path UNIQUE, fingerprint,
  facts, active, fragile, strength, newest);
CREATE TABLE problems(path, line, reason);
CREATE TABLE entries(row INTEGER PRIMARY KEY, file, digest, id, standing, local, strength, rank,
  created, scope, kind, agents, body);
CREATE INDEX entries_by_file ON entries(file, digest);
CREATE INDEX entries_by_age ON entries(standing, created, strength, scope, kind, agents);
CREATE TABLE keys(key, rank, row, PRIMARY KEY(key, rank, row)) WITHOUT ROWID;
CREATE VIRTUAL TABLE entry_terms USING fts5(terms, content='', columnsize=0,
  tokenize="ascii tokenchars '+#'");
INSERT INTO state VALUES(0, 0, 0, 0, 0, '');
)";

constexpr double steps_per_doubling = 16;

constexpr row_id length_mask = (row_id{1} << length_bits) - 1;

std::string_view program_of(std::string_view command) {
  for (const auto word : split(command))
    if (!contains(word, "="))
      return word.substr(word.rfind('/') + 1);
  return {};
}

/// The words between backticks, any of which may name a program.
std::vector<std::string_view> quoted_words(std::string_view text) {
  constexpr std::size_t most = 16;
  std::vector<std::string_view> words;
  const auto pieces = split(text, "`");
  for (std::size_t n = text.starts_with('`') ? 0 : 1; n < pieces.size(); n += 2)
    for (const auto word : split(pieces[n]))
      if (words.size() < most && !word.starts_with('-'))
        words.push_back(word);
  return words;
}

void add_trigger_keys(const fact& item, std::vector<std::int64_t>& keys) {
  if (!item.guard.empty())
    keys.push_back(key(key_type::guard));
  for (const auto& command : item.cues.commands)
    keys.push_back(key(key_type::program, program_of(command)));
  if (item.cues.commands.empty())
    for (const auto word : quoted_words(item.text))
      keys.push_back(key(key_type::program, program_of(word)));
  for (const auto& signature : item.cues.errors)
    keys.push_back(key(key_type::error, signature));
  auto paths = item.cues.paths;
  if (is_path_scope(item.place.scope))
    paths.push_back(decode_scope_path(item.place.topic));
  for (const auto& path : paths)
    keys.push_back(path.find_first_of("*?") == std::string::npos
                       ? key(key_type::path, trim(path, "/"))
                       : key(key_type::glob));
}

std::vector<std::int64_t> fact_keys(const fact& item, shelf standing) {
  std::vector keys{key(key_type::id, item.id), key(key_type::wording, wording_key(item.text)),
                   key(key_type::topic, item.place.topic),
                   key(key_type::session, item.from.session)};
  const auto add_if = [&](bool holds, key_type type, std::string_view value = {}) {
    if (holds)
      keys.push_back(key(type, value));
  };
  add_if(standing == shelf::active, key_type::active);
  add_if(!item.subject.empty(), key_type::subject, item.subject);
  add_if(item.kind.has_value(), key_type::kind, name(item.kind.value_or(fact_kind{})));
  add_if(item.kind ? item.kind == fact_kind::rule : !item.task && reads_as_a_rule(item.text),
         key_type::rule);
  add_if(is_open_task(item), key_type::open_task);
  add_if(contains(item.tags, tag::work_in_progress), key_type::work_in_progress);
  add_if(item.anchor.has_value(), key_type::anchored);
  add_if(item.hand_edited, key_type::hand_edited);
  add_if(!item.conflicts_with.empty(), key_type::in_conflict);
  for (const auto& session : item.from.sessions)
    keys.push_back(key(key_type::session, session));
  for (const auto& seen : item.support)
    keys.push_back(key(key_type::session, seen.session));
  if (standing == shelf::active)
    add_trigger_keys(item, keys);
  return keys;
}

std::string names_of_note(const note& item) {
  return format("{} {} {} {}", join(item.tags, " "), join(item.aliases, " "), join(item.links, " "),
                quotes_a_file(item.kind) ? "" : item.key);
}

}  // namespace

void create(const database& index) {
  index.execute(tables);
  index.execute(format("PRAGMA user_version = {}", version).c_str());
}

result<database> open(const repo_ref& repo, database::access mode) {
  const auto file = repo.root / config::layout::index;
  if (!stamp_of(file))
    return fail(errc::damaged, "the index {} is missing; run `gitmem rebuild-index`",
                file.string());
  if (stamp_of(repo.root / damage_flag))
    return fail(errc::damaged, "the index {} is damaged; run `gitmem rebuild-index`",
                file.string());
  GITMEM_TRY(auto index, database::open(file, mode));
  if (index.integer("PRAGMA user_version") != version)
    index.mark_damaged("it is empty or of another version");
  GITMEM_CHECK(index.status());
  return index;
}

std::int64_t key(key_type type, std::string_view value) {
  return static_cast<std::int64_t>(stable_hash(value) +
                                   static_cast<std::uint64_t>(type) * 0x9E3779B97F4A7C15U);
}

std::vector<std::int64_t> keys_of(const entry& item, shelf standing) {
  if (const auto* held = std::get_if<fact>(&item))
    return fact_keys(*held, standing);
  return {key(key_type::note), key(key_type::note, name(std::get<note>(item).kind))};
}

std::int64_t rank_of(const fact& item) {
  constexpr std::size_t most_backing = 63;
  constexpr int time_bits = 36;
  const auto backing = item.corroborating_tools.size() + item.corroborating_facts.size() +
                       static_cast<std::size_t>(item.verified) +
                       (item.status == consolidation::stable ? 1 : 0);
  const auto level = static_cast<std::size_t>(std::clamp(item.strength, 0, strength::confirmed));
  const auto seconds = std::chrono::floor<std::chrono::seconds>(last_supported(item));
  const auto standing = (level * (most_backing + 1)) + std::min(backing, most_backing);
  return static_cast<std::int64_t>(standing << time_bits) +
         std::clamp<std::int64_t>(seconds.time_since_epoch().count(), 0, (1LL << time_bits) - 1);
}

std::string own_text(const entry& item) {
  return std::visit(
      overloaded{[](const fact& held) { return held.text; },
                 [](const note& held) { return format("{}\n{}", held.title, held.body); }},
      item);
}

std::string context_text(const entry& item) {
  const auto* held = std::get_if<fact>(&item);
  if (held == nullptr)
    return names_of_note(std::get<note>(item));
  auto words = held->cues.words;
  for (const auto* more : {&held->cues.commands, &held->cues.errors, &held->cues.paths})
    words.insert(words.end(), more->begin(), more->end());
  for (const auto& label : held->tags)
    if (label != tag::untrusted)
      words.push_back(label);
  if (held->place.topic != fact_place{}.topic)
    words.push_back(decode_scope_path(held->place.topic));
  return join(words, " ");
}

row_id length_code(std::size_t length) {
  const auto steps = std::lround(steps_per_doubling * std::log2(static_cast<double>(length) + 1));
  return std::min<row_id>(steps, length_mask);
}

double length_of(row_id row) {
  return std::exp2(static_cast<double>(row & length_mask) / steps_per_doubling) - 1;
}

row_id entry_row(row_id previous, std::size_t length) {
  return (previous | length_mask) + 1 + length_code(length);
}

}  // namespace gitmem::storage::inline index::schema
