#include <algorithm>
#include <set>

#include "pipeline/edit/importers/stores.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit::importers {
namespace {

constexpr std::size_t longest_crossmem_fact = 2 * longest_fact;
constexpr std::size_t most_topic_words = 3;

struct crossmem_memory {
  std::string content;
  std::string project;
  std::string section;
  std::string description;
  std::string scope;
  std::string type;
  std::string why;
  std::string how_to_apply;
  std::optional<timestamp> created;
  bool is_quotation = false;  ///< crossmem cut it from a document, and nobody saved it as a fact.
};

crossmem_memory memory_in_row(table_row row) {
  const auto& source = row["source_file"];
  return {row["content"],
          row["project"],
          row["section"],
          row["description"],
          lower(row["scope"]),
          lower(row["type"]),
          row["why"],
          row["how_to_apply"],
          parse_time(row["created_at"]),
          source.ends_with(".md") && !contains(source, "crossmem/memories/")};
}

/// Its front matter is `key: value` lines, which need not be YAML.
result<crossmem_memory> memory_in_file(const fs::path& file) {
  GITMEM_TRY(const auto text, read_markdown(file));
  const auto parts = storage::split_front_matter(text);
  if (!parts && text.starts_with("---"))
    return fail(errc::invalid, "{}: its front matter has no closing ---", file.string());
  const auto front = text::document::parse(parts ? parts->first : "");
  const auto value = [&](const std::string& key) {
    return std::string{trim(front.value(key), "\"' ")};
  };
  return crossmem_memory{std::string{trim(parts ? parts->second : text)},
                         file.parent_path().filename(),
                         value("name").empty() ? value("section") : value("name"),
                         value("description"),
                         lower(value("scope")),
                         lower(value("type")),
                         value("why"),
                         value("how_to_apply")};
}

std::optional<fact_kind> kind_for(const crossmem_memory& memory) {
  const auto section = lower(memory.section);
  if (memory.type == "feedback")
    return fact_kind::rule;
  if (section.starts_with("decision"))
    return fact_kind::decision;
  return section.starts_with("gotcha") ? std::optional{fact_kind::finding} : std::nullopt;
}

void take_memory(const crossmem_memory& memory, foreign_store& store) {
  const bool is_global = memory.scope.empty() ? memory.type == "user" || memory.type == "feedback"
                                              : memory.scope == "global";
  auto text = memory.content;
  for (const auto& [label, words] :
       {std::pair{"Why", memory.why}, {"How to apply", memory.how_to_apply}})
    if (!contains(text, words))
      text += format("\n\n{}: {}", label, words);
  auto& part = store.parts[is_global ? the_user : memory.project];
  const auto created = memory.created.value_or(timestamp{});
  if (!memory.is_quotation && !contains(memory.content, "\n") &&
      text.size() <= longest_crossmem_fact) {
    part.facts.push_back(
        {{.text = text,
          .topic = split(memory.section).size() <= most_topic_words ? memory.section : "",
          .kind = kind_for(memory)},
         created});
    return;
  }
  strings titles;
  for (const auto& each : {memory.description, memory.section, std::string{lines_of(text).front()}})
    add_once(titles, trim(each, "# "));
  auto& made = part.notes.emplace_back(memo_of("crossmem", memory.project + memory.content,
                                               titles.empty() ? "" : titles.front(), text));
  made.created = made.updated = created;
  add_once(made.tags, memory.section);
}

}  // namespace

result<foreign_store> read_crossmem(const std::optional<fs::path>& path, const workspace& where) {
  foreign_store store{path.value_or(fs::path{where.env["HOME"]} / ".crossmem")};
  const bool names_the_database = storage::stamp_of(store.location).has_value();
  const auto database = names_the_database ? store.location : store.location / "crossmem.db";
  const auto saved = database.parent_path() / "memories";
  if (!storage::stamp_of(database) && !storage::is_folder(saved))
    return fail(errc::not_found,
                "{} holds neither crossmem.db nor memories/; name crossmem's folder with --path",
                store.location.string());
  std::vector<crossmem_memory> memories;
  if (storage::stamp_of(database)) {
    GITMEM_TRY(const auto rows,
               read_table(database, "memories",
                          {"content", "project", "section", "description", "scope", "type", "why",
                           "how_to_apply", "created_at", "source_file"}));
    std::ranges::transform(rows, std::back_inserter(memories), memory_in_row);
  }
  for (const auto& file : storage::list_files(saved, ".md", storage::depth::recursive))
    if (auto memory = memory_in_file(saved / file))
      memories.push_back(std::move(*memory));
    else
      store.failures.push_back(memory.error().message);
  // The database also has what the files have, and knows of later changes of scope.
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& memory : memories)
    if (!memory.content.empty() && seen.emplace(memory.project, one_line(memory.content)).second)
      take_memory(memory, store);
  return store;
}

}  // namespace gitmem::edit::importers
