#include "frontends/setup/former_state.hpp"

#include "frontends/setup/json_text.hpp"

namespace gitmem::setup {
namespace {

json_text::path path_of(const strings& keys) {
  return {keys.begin(), keys.end()};
}

/// Follows only the keys under which the two texts differ.
void find_filled(const json_text& before, const json_text& after, const strings& keys,
                 std::map<strings, std::string>& found) {
  const auto old = before.at(path_of(keys));
  const auto now = after.at(path_of(keys));
  if (!keys.empty() && contains({"[]", "{}", "null"}, old.dump()))
    found.emplace(keys, before.text_at(path_of(keys)));
  for (const auto& [key, value] : old.entries())
    if (value.dump() != now[key].dump()) {
      auto below = keys;
      below.push_back(key);
      find_filled(before, after, below, found);
    }
}

}  // namespace

former_state former_state::of(const std::string& text, const rewrite& add, const rewrite& remove) {
  former_state former;
  const auto before = json_text::parse(text);
  const auto installed = add(text).and_then(json_text::parse);
  const auto left = add(text).and_then(remove).and_then(json_text::parse);
  if (!before || !installed || !left)
    return former;
  find_filled(*before, *installed, {}, former.empty_sections_);
  json::members added;
  for (auto& member : left->at({}).entries())
    if (before->text_at({member.first}).empty())
      added.push_back(std::move(member));
  former.added_ = json::object(added);
  return former;
}

former_state former_state::decode(const json& stored) {
  former_state former;
  for (const auto& section : stored["empty"].items())
    former.empty_sections_.emplace(section["keys"].texts(), section["text"].text());
  former.added_ = json::object(stored["added"].entries());
  return former;
}

json former_state::encode() const {
  const auto encode_section = [](const auto& section) {
    return json::object({{"keys", section.first}, {"text", section.second}});
  };
  return json::object({{"empty", json::array(empty_sections_, encode_section)}, {"added", added_}});
}

result<std::string> former_state::undo(const std::string& text, const rewrite& remove) const {
  GITMEM_TRY(auto removed, remove(text));
  auto settings = json_text::parse(text);
  const auto left = json_text::parse(removed);
  if (removed == text || !settings || !left)
    return removed;
  // A section that would go holds nothing but our entries.
  for (const auto& [keys, written] : empty_sections_)
    if (left->text_at(path_of(keys)).empty())
      settings->replace(path_of(keys), written);
  for (const auto& [key, value] : added_.entries())
    if (settings->at({key}).dump() == value.dump())
      settings->erase({key});
  return remove(settings->text());
}

}  // namespace gitmem::setup
