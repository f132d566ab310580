#include "storage/codec/fact_metadata.hpp"

#include <algorithm>
#include <cmath>

#include "messages/base/lists.hpp"

namespace gitmem::storage::inline codec {
namespace {

constexpr auto known_keys =
    names("id", "conf", "cort", "corf", "pr", "src", "xby", "aby", "ss", "st", "cr", "v", "cs",
          "at", "ca", "cw", "ex", "ps", "sby", "sup", "tg", "tier", "ts", "kind", "subj", "val",
          "snip", "cues", "guard", "ev", "lv", "rev");

/// Collects members, leaving out those that say nothing.
class sparse_object {
 public:
  void always(std::string_view key, const json& value) { members_.emplace_back(key, value); }
  void add(std::string_view key, const std::string& text) {
    if (!text.empty())
      always(key, text);
  }
  void add(std::string_view key, const strings& list) {
    if (!list.empty())
      always(key, list);
  }
  void add(std::string_view key, const std::optional<timestamp>& time) {
    if (time)
      always(key, iso_time(*time));
  }
  template <named_enum Enum>
  void add(std::string_view key, const std::optional<Enum>& value) {
    if (value)
      always(key, name(*value));
  }
  json finish() const { return json::object(members_); }

 private:
  json::members members_;
};

json encode(const conditions& where) {
  return json::object(
      {{"env", where.env}, {"os", where.os}, {"machine", where.machine}, {"branch", where.branch}});
}

json encode(const code_anchor& anchor) {
  sparse_object out;
  out.always("repo", anchor.repo);
  out.always("path", anchor.path);
  out.add("git_sha", anchor.git_sha);
  if (anchor.line_range)
    out.always("line_range", json::array({anchor.line_range->first, anchor.line_range->second}));
  return out.finish();
}

json encode(const triggers& cues) {
  sparse_object out;
  out.add("run", cues.commands);
  out.add("ok", cues.complies);
  out.add("path", cues.paths);
  out.add("err", cues.errors);
  out.add("word", cues.words);
  out.add("need", cues.needs);
  return out.finish();
}

json encode(const evidence& seen) {
  return json::array({seen.session, seen.event, iso_time(seen.time), seen.tool});
}

void add_own_keys(const fact& item, sparse_object& out) {
  out.add("kind", item.kind);
  out.add("subj", item.subject);
  out.add("val", item.value);
  if (item.anchor)
    out.add("snip", item.anchor->snippet);
  if (item.cues != triggers{})
    out.always("cues", encode(item.cues));
  out.add("guard", item.guard);
  if (!item.support.empty())
    out.always("ev", json::array(item.support, [](const evidence& seen) { return encode(seen); }));
  out.add("lv", item.last_verified);
  if (item.revised)
    out.always("rev", strings{iso_time(item.revised->time), item.revised->machine});
}

std::string text_or(const json& value, std::string_view otherwise) {
  return value.is_text() ? value.text() : std::string{otherwise};
}

/// Leaves the field as it is if the key is absent.
template <named_enum Enum, class Field>
result<void> read_enum(const json& metadata, std::string_view key, Field& field) {
  const auto value = metadata[key];
  if (value.is_null())
    return {};
  const auto known = from_name<Enum>(lower(value.text()));
  if (!known)
    return fail(errc::invalid, "'{}' has the unknown value {}", key, value.dump());
  field = *known;
  return {};
}

template <class Field>
result<void> read_time(const json& metadata, std::string_view key, Field& field) {
  const auto value = metadata[key];
  if (value.is_null())
    return {};
  const auto time = value.time();
  if (!time)
    return fail(errc::invalid, "'{}' is {}, which is no ISO 8601 time", key, value.dump());
  field = *time;
  return {};
}

std::optional<code_anchor> read_anchor(const json& metadata) {
  const auto stored = metadata["ca"];
  if (!stored.is_object())
    return std::nullopt;
  code_anchor anchor{.repo = stored["repo"].text(),
                     .path = stored["path"].text(),
                     .git_sha = stored["git_sha"].text(),
                     .snippet = metadata["snip"].text()};
  if (const auto range = stored["line_range"].items(); range.size() == 2)
    anchor.line_range.emplace(range[0].integer().value_or(0), range[1].integer().value_or(0));
  return anchor;
}

provenance read_provenance(const json& metadata) {
  provenance from{.tool = text_or(metadata["src"], "manual"),
                  .extracted_by = text_or(metadata["xby"], "manual"),
                  .session = text_or(metadata["ss"], "manual"),
                  .sessions = metadata["ps"].texts(),
                  .pull_request = metadata["pr"].text(),
                  .approved_by = metadata["aby"].text(),
                  .approval_tier = metadata["tier"].text()};
  if (from.sessions == strings{from.session})
    from.sessions.clear();
  return from;
}

void read_own_keys(const json& metadata, fact& item) {
  item.subject = metadata["subj"].text();
  item.value = metadata["val"].text();
  item.guard = metadata["guard"].text();
  const auto cues = metadata["cues"];
  item.cues = {cues["run"].texts(), cues["ok"].texts(),   cues["path"].texts(),
               cues["err"].texts(), cues["word"].texts(), cues["need"].texts()};
  for (const auto& entry : metadata["ev"].items())
    if (const auto parts = entry.items(); parts.size() >= 4)
      item.support.push_back({parts[0].text(), parts[1].count(),
                              parts[2].time().value_or(item.created), parts[3].text()});
  if (const auto parts = metadata["rev"].texts(); parts.size() >= 2)
    item.revised = {parse_time(parts[0]).value_or(item.created), parts[1]};
}

}  // namespace

json encode_metadata(const fact& item) {
  constexpr double four_decimals = 10'000;
  sparse_object out;
  out.always("id", item.id);
  out.always("conf", std::round(item.confidence * four_decimals) / four_decimals);
  out.always("cort", item.corroborating_tools);
  out.always("corf", item.corroborating_facts);
  out.add("pr", item.from.pull_request);
  out.always("src", item.from.tool);
  out.always("xby", item.from.extracted_by);
  out.add("aby", item.from.approved_by);
  out.always("ss", item.from.session);
  out.always("st", name(item.source));
  out.always("cr", iso_time(item.created));
  out.always("v", name(item.verified));
  out.always("cs", name(item.status));
  if (item.applies_to != conditions{})
    out.always("at", encode(item.applies_to));
  if (item.anchor)
    out.always("ca", encode(*item.anchor));
  out.add("cw", item.conflicts_with);
  out.add("ex", item.expires);
  if (item.from.sessions != strings{item.from.session})
    out.add("ps", item.from.sessions);
  out.add("sby", item.superseded_by);
  out.add("sup", item.supersedes);
  out.add("tg", item.tags);
  out.add("tier", item.from.approval_tier);
  out.add("ts", item.task);
  add_own_keys(item, out);
  for (const auto& [key, value] : item.foreign)
    out.always(key, json::parse_or_null(value));
  return out.finish();
}

result<void> decode_metadata(const json& metadata, fact& item) {
  item.status = is_confirmed(item) ? consolidation::stable : consolidation::fragile;
  GITMEM_CHECK(read_enum<source_type>(metadata, "st", item.source));
  GITMEM_CHECK(read_enum<verification>(metadata, "v", item.verified));
  GITMEM_CHECK(read_enum<consolidation>(metadata, "cs", item.status));
  GITMEM_CHECK(read_enum<task_status>(metadata, "ts", item.task));
  GITMEM_CHECK(read_enum<fact_kind>(metadata, "kind", item.kind));
  GITMEM_CHECK(read_time(metadata, "cr", item.created));
  GITMEM_CHECK(read_time(metadata, "ex", item.expires));
  GITMEM_CHECK(read_time(metadata, "lv", item.last_verified));

  item.id = metadata["id"].text();
  item.confidence = std::clamp(metadata["conf"].number().value_or(1.0), 0.0, 1.0);
  item.corroborating_tools = metadata["cort"].texts();
  item.corroborating_facts = metadata["corf"].texts();
  item.conflicts_with = metadata["cw"].texts();
  item.superseded_by = metadata["sby"].text();
  item.supersedes = metadata["sup"].text();
  item.tags = metadata["tg"].texts();
  item.from = read_provenance(metadata);
  item.anchor = read_anchor(metadata);
  const auto where = metadata["at"];
  item.applies_to = {text_or(where["env"], "*"), text_or(where["os"], "*"),
                     text_or(where["machine"], "*"), text_or(where["branch"], "*")};
  read_own_keys(metadata, item);
  for (const auto& [key, value] : metadata.entries())
    if (!contains(known_keys, key))
      item.foreign.emplace_back(key, value.dump());
  return {};
}

}  // namespace gitmem::storage::inline codec
