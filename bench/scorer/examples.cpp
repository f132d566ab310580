#include "bench/scorer/examples.hpp"

#include <map>
#include <set>

#include "config/paths.hpp"
#include "pipeline/episodes/story.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"
#include "storage/os/files.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::scorer {
namespace {

struct labelled_span {
  std::size_t begin = 0;
  std::size_t end = 0;
  category label = category::none;
};
using spans_by_message = std::map<std::string, std::vector<labelled_span>>;

result<category> category_named(std::string_view word, const fs::path& file) {
  if (const auto label = from_name<category>(word))
    return *label;
  return fail(errc::invalid, "{} has the unknown category '{}'", file.string(), word);
}

/// Nothing where the words and a span overlap only in part, which would teach both ways.
std::optional<category> label_of(std::string_view words, std::string_view message,
                                 const std::vector<labelled_span>& spans) {
  const auto terms = storage::terms_of(words);
  std::optional<category> label = category::none;
  for (const auto& [begin, end, kind] : spans) {
    const auto marked = storage::terms_of(message.substr(begin, end - begin));
    const auto shared = std::min(text::count_shared(terms, marked), marked.size());
    if (2 * shared >= terms.size() && 2 * shared >= marked.size())
      return kind;
    if (5 * shared >= 4 * std::min(terms.size(), marked.size()))
      label.reset();
  }
  return label;
}

void add_examples(const episodes::story& told, const std::string& project, spans_by_message& spans,
                  std::set<std::string>& seen, examples& all) {
  for (const auto& current : told.turns) {
    const auto hash = hex_hash(current.prompt);
    if (current.is_brief || !seen.insert(hash).second)
      continue;
    for (const auto& said : current.said) {
      auto pieces = text::clauses_of(said.words);
      if (pieces.size() != 1 || pieces.front().text() != said.typed.text())
        pieces.push_back(said.typed);
      for (const auto& words : pieces)
        if (const auto label = label_of(words.text(), current.prompt, spans[hash]))
          all.push_back({project, words.text(),
                         features_of(words.text(), told.context_of(words, said, current)), *label});
    }
  }
}

}  // namespace

result<examples> invented_examples(const fs::path& file) {
  GITMEM_TRY(const auto content, storage::read_file(file));
  examples all;
  for (const auto line : lines_of(content)) {
    const auto fields = split(line, "\t");
    GITMEM_TRY(const auto label, category_named(fields.size() == 2 ? fields[0] : line, file));
    // The real sessions show this sign too seldom for it to be learned from them alone.
    const context around{.written_down = label != category::none && all.size() % 10 == 0};
    all.push_back({"", std::string{fields[1]}, features_of(fields[1], around), label});
  }
  return all;
}

result<examples> real_examples(const fs::path& labels, const fs::path& home) {
  GITMEM_TRY(const auto content, storage::read_file(labels));
  std::map<std::string, spans_by_message> projects;
  for (const auto line : lines_of(content)) {
    const auto fields = split(line, "\t");
    GITMEM_TRY(const auto label, category_named(fields.size() == 5 ? fields[4] : line, labels));
    projects[std::string{fields[0]}][std::string{fields[1]}].push_back(
        {std::stoul(std::string{fields[2]}), std::stoul(std::string{fields[3]}), label});
  }
  examples all;
  for (auto& [project, spans] : projects) {
    const auto repo = config::home::of({{{"UMX_HOME", home.string()}}}).project_repo(project);
    const auto files = storage::list_sessions(repo);
    if (files.empty())
      return fail(errc::not_found, "{} has no sessions of {}", home.string(), project);
    std::set<std::string> seen;
    for (const auto& file : files) {
      GITMEM_TRY(const auto source, storage::read_session(repo, file));
      add_examples(episodes::read_story(source, {}), project, spans, seen, all);
    }
  }
  return all;
}

}  // namespace gitmem::scorer
