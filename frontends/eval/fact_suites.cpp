// The suites whose documents are stored as facts: inject, retrieval and BEIR.

#include <charconv>
#include <cmath>
#include <set>

#include "frontends/eval/suites.hpp"
#include "pipeline/recall/injection.hpp"
#include "pipeline/recall/search.hpp"
#include "storage/os/files.hpp"

namespace gitmem::eval {
namespace {

constexpr std::size_t documents_per_file = 50;
constexpr std::size_t ranks_of_ndcg = 10;

struct fact_question {
  std::string id;
  std::string group;
  std::string text;
  std::vector<given_fact> facts;
  strings wanted;
};

haystack stack_of(std::vector<given_fact> facts, std::vector<trial> trials) {
  return {[facts = std::move(facts)](scratch_home& home) { return home.store(facts); },
          std::move(trials)};
}

result<strings> search_facts(const scratch_home& home, const std::string& text, std::size_t top) {
  GITMEM_TRY(const auto where, home.where());
  GITMEM_TRY(const auto request, home.search_for(text, top, embedded_kind::entries));
  GITMEM_TRY(const auto hits, recall::search_entries(request, where));
  strings found;
  for (const auto& hit : hits)
    found.push_back(home.name_of(hit.id));
  return found;
}

std::string wanted_and_found(const strings& wanted, const strings& found) {
  return format("wanted [{}], found [{}]", join(wanted, ", "), join(found, ", "));
}

result<given_fact> read_given_fact(const record& item) {
  given_fact given;
  GITMEM_TRY(given.name, item.text("fact_id"));
  GITMEM_TRY(given.text, item.text("text"));
  const auto scope = item["scope"].is_null() ? fact_scope::project
                                             : from_name<fact_scope>(lower(item["scope"].text()));
  if (!scope)
    return item.wrong(format("has a fact of the unknown scope {}", item["scope"].dump()));
  given.place.scope = *scope;
  if (scope == fact_scope::user || scope == fact_scope::tool || scope == fact_scope::machine)
    given.place.repo = repo_kind::user;
  if (const auto topic = item["topic"].text(); !topic.empty())
    given.place.topic = is_path_scope(*scope) ? encode_scope_path(topic) : topic_name(topic);
  return given;
}

result<fact_question> read_fact_question(const record& item, std::string_view text_key,
                                         std::string_view wanted_key) {
  fact_question asked;
  GITMEM_TRY(asked.id, item.text("id"));
  GITMEM_TRY(asked.text, item.text(text_key));
  GITMEM_TRY(asked.wanted, item.texts(wanted_key));
  GITMEM_TRY(const auto facts, item.list("facts"));
  std::set<std::string> names;
  for (const auto& each : facts) {
    GITMEM_TRY(asked.facts.emplace_back(), read_given_fact(each));
    if (!names.insert(asked.facts.back().name).second)
      return item.wrong(format("has two facts with the id '{}'", asked.facts.back().name));
  }
  for (const auto& name : asked.wanted)
    if (!names.contains(name))
      return item.wrong(format("wants '{}', which is none of its facts", name));
  return asked;
}

/// Each sentence becomes a fact, under its article's title as the topic.
result<fact_question> read_hotpot_question(const record& item) {
  fact_question asked{.group = item["type"].text()};
  GITMEM_TRY(asked.id, item.text(item["_id"].is_null() ? "id" : "_id"));
  GITMEM_TRY(asked.text, item.text("question"));
  std::erase(asked.text, '"');  // They mark titles here, and to search would demand a phrase.
  GITMEM_TRY(const auto articles, item.list("context"));
  GITMEM_TRY(const auto supports, item.list("supporting_facts"));
  for (const auto& article : articles) {
    const auto parts = article.value().items();
    if (parts.size() != 2 || !parts[1].is_array())
      return item.wrong("has a context that is not [title, [sentences]]");
    const auto title = parts[0].text();
    for (std::size_t n = 0; const auto& sentence : parts[1].texts())
      asked.facts.push_back({format("{}#{}", title, n++), sentence, {.topic = topic_name(title)}});
  }
  for (const auto& support : supports) {
    const auto parts = support.value().items();
    if (parts.size() != 2)
      return item.wrong("has a supporting fact that is not [title, number]");
    asked.wanted.push_back(format("{}#{}", parts[0].text(), as_text(parts[1])));
  }
  return asked;
}

/// The grade of each relevant document.
using judgements = std::map<std::string, double>;

result<std::map<std::string, judgements>> read_qrels(const data_file& file) {
  std::map<std::string, judgements> by_query;
  std::size_t number = 0;
  for (const auto line : lines_of(file.content)) {
    const auto fields = split(line, "\t \"");
    ++number;
    if (fields.empty() || lower(fields.front()) == "query-id")
      continue;
    int grade = 0;
    if (fields.size() != 3 ||
        std::from_chars(fields[2].begin(), fields[2].end(), grade).ec != std::errc{})
      return fail(errc::invalid, "{}, line {}: expected query-id, corpus-id and score", file.name,
                  number);
    if (grade > 0)
      by_query[std::string{fields[0]}][std::string{fields[1]}] = grade;
  }
  if (by_query.empty())
    return fail(errc::invalid,
                "{} judges no document relevant; expected lines of query-id, corpus-id and score",
                file.name);
  return by_query;
}

/// As `trec_eval` has it, which BEIR uses: the gain is the grade.
double ndcg_at_10(const strings& found, const judgements& grades) {
  const auto discounted = [](const std::vector<double>& gains) {
    double sum = 0;
    for (std::size_t rank = 0; rank < std::min(gains.size(), ranks_of_ndcg); ++rank)
      sum += gains[rank] / std::log2(static_cast<double>(rank) + 2);
    return sum;
  };
  std::vector<double> gained;
  for (const auto& name : found)
    gained.push_back(grades.contains(name) ? grades.at(name) : 0);
  std::vector<double> ideal;
  for (const auto& [name, grade] : grades)
    ideal.push_back(grade);
  std::ranges::sort(ideal, std::greater{});
  return discounted(gained) / discounted(ideal);
}

result<outcome> ask_corpus(const scratch_home& home, const std::string& query,
                           const judgements& grades, std::size_t top) {
  GITMEM_TRY(auto found, search_facts(home, query, std::max(top, ranks_of_ndcg)));
  const auto ndcg = ndcg_at_10(found, grades);
  keep_first(found, top);
  strings wanted;
  for (const auto& [name, grade] : grades)
    wanted.push_back(name);
  const auto recalled = recall_of(found, wanted);
  return outcome{recalled > 0,
                 {{"ndcg_at_10", ndcg}, {format("recall_at_{}", top), recalled}},
                 wanted_and_found(wanted, found)};
}

result<data_file> read_beir_file(const fs::path& folder, const std::string& name) {
  for (const auto& file : {folder / name, folder / (name + ".gz")})
    if (storage::stamp_of(file))
      return read_data_file(file);
  return fail(errc::not_found,
              "there is no {}; expected a BEIR folder with corpus.jsonl, queries.jsonl and "
              "qrels/test.tsv",
              (folder / name).string());
}

result<std::vector<given_fact>> read_corpus(const data_file& file) {
  GITMEM_TRY(const auto documents, records_of(file, "a BEIR corpus: {_id, title, text} a line"));
  std::vector<given_fact> facts;
  for (const auto& each : documents) {
    GITMEM_TRY(const auto name, each.text("_id"));
    GITMEM_TRY(const auto text, each.text("text"));
    facts.push_back({name,
                     format("{} {}", each["title"].text(), text),
                     {.topic = format("part{}", facts.size() / documents_per_file)}});
  }
  return facts;
}

}  // namespace

result<suite> inject_suite(const data_path& cases, double slack) {
  if (slack >= 1)
    return fail(errc::usage, "--disclosure-slack-pct is a share below 1, such as 0.2");
  GITMEM_TRY(const auto files, read_data(cases, "inject.json"));
  GITMEM_TRY(const auto items,
             records_of(files, "a list of {id, prompt, max_tokens, expected_top_ids, facts}"));
  suite made{.name = "inject", .method = {{"slack", slack}}};
  made.note_data(files);
  for (const auto& item : items) {
    GITMEM_TRY(auto asked, read_fact_question(item, "prompt", "expected_top_ids"));
    cue prompt{.prompt = asked.text};
    if (const auto budget = item["max_tokens"].number(); budget > 0)
      prompt.max_tokens = static_cast<std::size_t>(std::min(*budget, 1e9) * (1 - slack));
    const auto run = [prompt, wanted = asked.wanted](scratch_home& home) -> result<outcome> {
      GITMEM_TRY(const auto where, home.where());
      GITMEM_TRY(const auto block,
                 recall::inject(prompt, where, {}, recall::injection_mode::rehearse));
      strings said;
      for (const auto& each : block.said)
        said.push_back(home.name_of(each.id));
      auto first = said;
      first.resize(std::min(said.size(), std::max<std::size_t>(wanted.size(), 1)));
      return outcome{
          std::ranges::is_permutation(first, wanted), {}, wanted_and_found(wanted, said)};
    };
    made.haystacks.push_back(stack_of(std::move(asked.facts), {{asked.id, "", run}}));
  }
  return made;
}

result<suite> retrieval_suite(const data_path& cases, std::size_t top) {
  GITMEM_TRY(const auto files, read_data(cases, "retrieval.json"));
  GITMEM_TRY(const auto items,
             records_of(files,
                        "HotpotQA's {_id, question, context, supporting_facts}, or "
                        "{id, question, supporting_fact_ids, facts}"));
  suite made{.name = "retrieval", .method = {{"top_k", top}}};
  made.note_data(files);
  for (const auto& item : items) {
    GITMEM_TRY(auto asked, item["facts"].is_null()
                               ? read_hotpot_question(item)
                               : read_fact_question(item, "question", "supporting_fact_ids"));
    if (asked.wanted.empty())
      return item.wrong("has no supporting fact");
    const auto run = [text = asked.text, wanted = asked.wanted,
                      top](scratch_home& home) -> result<outcome> {
      GITMEM_TRY(const auto found, search_facts(home, text, top));
      const auto recalled = recall_of(found, wanted);
      return outcome{recalled == 1,
                     {{format("recall_at_{}", top), recalled}},
                     wanted_and_found(wanted, found)};
    };
    made.haystacks.push_back(stack_of(std::move(asked.facts), {{asked.id, asked.group, run}}));
  }
  return made;
}

result<suite> beir_suite(const data_path& folder, std::size_t top) {
  if (!folder)
    return fail(errc::usage, "name a BEIR folder with --cases PATH; gitmem ships none");
  std::vector<data_file> files;
  for (const auto* name : {"corpus.jsonl", "queries.jsonl", "qrels/test.tsv"}) {
    GITMEM_TRY(files.emplace_back(), read_beir_file(*folder, name));
  }
  GITMEM_TRY(auto corpus, read_corpus(files[0]));
  GITMEM_TRY(const auto queries, records_of(files[1], "BEIR queries: {_id, text} a line"));
  GITMEM_TRY(auto unasked, read_qrels(files[2]));
  std::vector<trial> trials;
  for (const auto& query : queries) {
    GITMEM_TRY(const auto id, query.text("_id"));
    GITMEM_TRY(const auto text, query.text("text"));
    if (const auto judged = unasked.extract(id))
      trials.push_back({id, "", [text, grades = judged.mapped(), top](scratch_home& home) {
                          return ask_corpus(home, text, grades, top);
                        }});
  }
  if (!unasked.empty())
    return fail(errc::invalid, "{} judges the query '{}', which {} does not have", files[2].name,
                unasked.begin()->first, files[1].name);
  suite made{.name = "beir", .method = {{"top_k", top}}};
  made.note_data(files);
  made.haystacks.push_back(stack_of(std::move(corpus), std::move(trials)));
  return made;
}

}  // namespace gitmem::eval
