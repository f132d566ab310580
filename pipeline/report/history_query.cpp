#include "pipeline/report/history_query.hpp"

#include <algorithm>

#include "pipeline/code_history/commit_status.hpp"
#include "pipeline/code_history/outline.hpp"
#include "pipeline/code_history/relevance.hpp"
#include "pipeline/code_history/sources.hpp"
#include "pipeline/recall/history_meaning.hpp"
#include "pipeline/recall/likely_files.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/recall/search.hpp"
#include "pipeline/recall/snippets.hpp"
#include "storage/index/reader.hpp"

namespace gitmem::report {
namespace {

using storage::history_corpus;

constexpr std::size_t candidates_of_a_kind = 60;
constexpr std::size_t nearest_of_a_kind = 25;
constexpr std::size_t longest_excerpt = 200;
constexpr std::size_t most_files_named = 8;
constexpr double least_share_of_best = 0.3;
constexpr double for_noise = 0.35;
constexpr double for_another_branch = 0.9;
constexpr double for_a_test = 0.75;

/// What each kind of answer is worth to each kind of question.
double worth_of(answer_kind kind, code_history::intent after) {
  // clang-format off
  constexpr std::array<std::array<double, names_of(answer_kind{}).size()>, names_of(code_history::intent{}).size()> worth{{
    // fact  note  decision anti  feature commit file
    {0.95, 0.80, 1.00, 1.00, 0.92, 0.85, 0.90},  // none
    {0.55, 0.45, 0.60, 0.55, 1.00, 1.00, 0.50},  // changed
    {0.80, 0.70, 1.00, 0.85, 0.62, 0.62, 0.62},  // why
    {0.90, 0.60, 1.00, 0.85, 0.60, 0.70, 0.55},  // fix
    {0.75, 0.55, 0.85, 1.00, 0.80, 0.70, 0.55},  // tried
    {0.75, 0.65, 0.75, 0.85, 1.00, 0.75, 0.85},  // built
    {0.75, 0.60, 0.60, 0.60, 0.65, 0.60, 1.00},  // where
    {1.00, 0.90, 0.90, 0.90, 0.70, 0.65, 0.95},  // how
  }};
  // clang-format on
  return worth.at(static_cast<std::size_t>(after)).at(static_cast<std::size_t>(kind));
}

struct weighed_answer {
  answer told;
  double match = 0;  ///< Its relevance before its kind is weighed.
  std::string body;  ///< What an excerpt is cut from.
};

class answer_search {
 public:
  answer_search(const question& asked, const workspace& where,
                const storage::history_index& history,
                std::span<const storage::index_reader> stores)
      : asked_{asked},
        where_{where},
        history_{history},
        stores_{stores},
        read_{code_history::read_intent(asked.text)} {
    if (asked.only == answer_kind::file)
      read_.after = code_history::intent::where;
    words_ = code_history::words_of(read_, where);
    for (auto& word : words_.words) {
      complete(word);
      for (const auto& form : word.forms)
        add_once(terms_, form.term);
    }
  }

  result<std::vector<answer>> run() {
    if (words_.words.empty()) {
      GITMEM_CHECK(list_without_words());
    } else {
      auto total = history_.count({}) + history_.file_count();
      for (const auto& store : stores_)
        total += store.entries_size().rows;
      const code_history::relevance_scale scale{
          words_, total, [this](const std::string& term) { return holders(term); }};
      const auto many = std::max(candidates_of_a_kind, 2 * asked_.limit);
      GITMEM_CHECK(search_memory(scale, many));
      // A question about features or a time rules most commits out, so it looks at more.
      const bool is_narrow = asked_.only == answer_kind::feature || words_.named_time;
      auto commits = candidates(&storage::history_index::best_commits, is_narrow ? 8 * many : many);
      add_nearest(commits, near_commits_, &storage::history_index::commit_at);
      add_commits(std::move(commits), scale);
      auto files = candidates(&storage::history_index::best_files, many);
      add_nearest(files, near_files_, &storage::history_index::file_at);
      for (const auto& file : files)
        add_file(file, scale);
      rank_files_for_work(files);
      add_named_commits();
    }
    GITMEM_CHECK(history_.status());
    return best();
  }

 private:
  std::size_t holders(const std::string& term) const {
    auto count = history_.holders(history_corpus::commits, term) +
                 history_.holders(history_corpus::files, term);
    for (const auto& store : stores_)
      count += store.postings(term).size();
    return count;
  }

  /// The index counts a rare synonym for more than the word itself, so the words also go alone.
  template <class Row>
  std::vector<Row> candidates(std::vector<Row> (storage::history_index::*best)(const strings&,
                                                                               std::size_t) const,
                              std::size_t many) const {
    strings own;
    for (const auto& word : words_.words)
      own.push_back(word.term());
    auto rows = (history_.*best)(own, many);
    for (auto& row : own == terms_ ? std::vector<Row>{} : (history_.*best)(terms_, many))
      if (!contains(rows, row.number, &Row::number))
        rows.push_back(std::move(row));
    return rows;
  }

  template <class Row>
  void add_nearest(std::vector<Row>& rows, const recall::history_nearness& nearness,
                   Row (storage::history_index::*row_at)(std::int64_t) const) const {
    for (const auto number : nearness.nearest(nearest_of_a_kind))
      if (!contains(rows, number, &Row::number))
        if (auto row = (history_.*row_at)(number); nearness.cosine_of(row) > 0)
          rows.push_back(std::move(row));
  }

  /// Meaning makes up a part of what the words leave unanswered. A phrase asks for exact words.
  double with_meaning(double match, double cosine) const {
    const double least = where_.settings.of<config::embedding_settings>().min_similarity;
    return cosine <= least || !words_.phrases.empty()
               ? match
               : match + ((1 - match) * (cosine - least) / (1 - least));
  }

  /// A word that nothing has may be the start of one: `auth` finds `authenticate`.
  void complete(text::query_word& word) const {
    constexpr std::size_t shortest = 4;
    constexpr std::size_t most_completions = 4;
    constexpr double completed_weight = 0.6;
    if (word.term().size() < shortest || word.term().back() <= '9' || holders(word.term()) > 0)
      return;
    for (const auto corpus : {history_corpus::files, history_corpus::commits})
      for (auto& term : history_.terms_starting(corpus, word.term(), most_completions))
        if (!contains(word.forms, term, &text::word_form::term))
          word.forms.push_back({std::move(term), completed_weight});
  }

  double measure(const code_history::relevance_scale& scale,
                 const storage::searchable& texts) const {
    return words_.phrases.empty() ||
                   words_.allows(format("{}\n{}\n{}", texts.title, texts.names, texts.body))
               ? scale(texts)
               : 0;
  }

  void add(answer told, double match, double worth, std::string body) {
    const bool is_wanted = !asked_.only || told.kind == asked_.only;
    if (!is_wanted || match <= 0)
      return;
    if (words_.named_time && told.time)
      worth *= 0.3 + (0.7 * text::closeness(*words_.named_time, *told.time));
    told.relevance = match * worth;
    found_.push_back({std::move(told), match, std::move(body)});
  }

  static answer_kind kind_of(const fact& item) {
    if (facts::is_anti_pattern(item))
      return answer_kind::anti_pattern;
    return item.kind == fact_kind::decision ? answer_kind::decision : answer_kind::fact;
  }

  void add_fact(const fact& item, double match, bool stale) {
    const auto kind = kind_of(item);
    const bool is_the_fix = read_.after == code_history::intent::fix && item.kind == fact_kind::fix;
    add({.kind = kind,
         .id = item.id,
         .text = item.text,
         .remark = stale ? "stale" : "",
         .time = item.created},
        match, is_the_fix ? 1 : worth_of(kind, read_.after), "");
  }

  result<void> search_memory(const code_history::relevance_scale& scale, std::size_t many) {
    if (asked_.only >= answer_kind::feature)
      return {};
    GITMEM_TRY(
        const auto hits,
        recall::search_entries({.text = read_.subject,
                                .limit = many,
                                .meaning = words_.phrases.empty() ? asked_.meaning : text_vector{}},
                               where_));
    for (const auto& hit : hits)
      if (const auto* item = std::get_if<fact>(&hit.item)) {
        add_fact(
            *item,
            with_meaning(scale({hit.text, storage::schema::context_text(hit.item)}), hit.cosine),
            hit.stale);
      } else {
        const auto& written = std::get<note>(hit.item);
        add({.kind = answer_kind::note,
             .id = hit.id,
             .text = one_line(written.title),
             .files = written.source.empty() ? strings{} : strings{written.source}},
            with_meaning(scale({written.title, "", written.body}), hit.cosine),
            worth_of(answer_kind::note, read_.after), written.body);
      }
    return {};
  }

  /// Of commits that answer as well, the newer is likelier to be meant, most of all as a change.
  void add_commits(std::vector<project_commit> commits,
                   const code_history::relevance_scale& scale) {
    constexpr double halfway = 8;
    const double for_age = read_.after == code_history::intent::changed ? 0.3 : 0.02;
    std::ranges::sort(commits, std::greater{}, [](const project_commit& each) {
      return std::pair{each.committed, each.number};
    });
    double newer = 0;
    for (const auto& commit : commits) {
      add_commit(commit, with_meaning(measure(scale, storage::searchable_of(commit)),
                                      near_commits_.cosine_of(commit)) *
                             (1 - (for_age * newer / (newer + halfway))));
      ++newer;
    }
  }

  void add_commit(const project_commit& commit, double match) {
    const bool as_commit = commit.feature.empty() || !commit.skipped.empty() ||
                           (asked_.only ? asked_.only == answer_kind::commit
                                        : read_.after == code_history::intent::changed);
    answer told{.kind = as_commit ? answer_kind::commit : answer_kind::feature,
                .id = commit.hash,
                .text = commit.subject,
                .remark = code_history::remark_on(commit, history_),
                .repo = commit.repo,
                .time = commit.authored};
    for (const auto& file : commit.files)
      if (told.files.size() < most_files_named)
        told.files.push_back(file.path);
    const bool was_undone =
        code_history::undoer_of(commit, undoing::reverted, history_).has_value();
    const bool is_the_point = (read_.after == code_history::intent::fix &&
                               commit.kind == observation::problem_solution) ||
                              (read_.after == code_history::intent::tried && was_undone);
    const bool gives_reasons = read_.after == code_history::intent::why &&
                               (commit.kind == observation::decision || !commit.body.empty());
    const double worth =
        is_the_point ? 1 : worth_of(gives_reasons ? answer_kind::fact : told.kind, read_.after);
    add(std::move(told), match,
        worth * (commit.skipped.empty() ? 1 : for_noise) *
            (commit.branch.empty() ? 1 : for_another_branch),
        commit.body);
  }

  /// A document answers with its best section.
  void add_file(const project_file& file, const code_history::relevance_scale& scale) {
    constexpr double for_the_other_sort = 0.8;
    constexpr double for_its_name = 0.5;
    const bool asks_for_tests = contains(terms_, "test") || contains(terms_, "benchmark");
    const bool is_document = code_history::is_of_kind(file.path, code_history::path_kind::document);
    // Code says where a thing is done, and documents say how and why.
    const bool wants_other_sort = is_document ? read_.after == code_history::intent::where
                                              : read_.after == code_history::intent::how ||
                                                    read_.after == code_history::intent::why;
    answer told{.kind = answer_kind::file,
                .id = file.path,
                .text = code_history::purpose_of(file),
                .repo = file.repo};
    double match = measure(scale, storage::searchable_of(file));
    std::string_view body = file.text;
    const auto topic = fs::path{file.path}.stem().native();
    for (const auto& [heading, text] : is_document ? code_history::sections_of(file.text)
                                                   : std::vector<code_history::document_section>{})
      if (const double own = measure(scale, {std::string{heading}, topic, std::string{text}});
          own > match) {
        match = own;
        body = text;
        told.remark = heading.empty() ? "" : "under " + one_line(heading);
      }
    if (match > 0)
      match += (1 - match) * for_its_name * scale.share_named_by(topic);
    add(std::move(told), with_meaning(match, near_files_.cosine_of(file)),
        worth_of(answer_kind::file, read_.after) * (wants_other_sort ? for_the_other_sort : 1) *
            (code_history::is_of_kind(file.path, code_history::path_kind::test) && !asks_for_tests
                 ? for_a_test
                 : 1),
        std::string{body});
  }

  /// A few words look a file up. The more they read like a request, the more it counts where work
  /// of that kind was done. The files keep the places that they had among the other answers.
  void rank_files_for_work(const std::vector<project_file>& candidates) {
    constexpr double words_of_a_lookup = 3;
    constexpr std::size_t most_likely_files = 10;
    const bool only_files = asked_.only == answer_kind::file;
    recall::request_context request{recall::request_in(asked_.text), where_};
    // In a long request, quotation marks ask for no phrase.
    const auto fewest_words = words_of_a_lookup * (words_.phrases.empty() ? 1 : 2);
    if ((asked_.only && !only_files) || static_cast<double>(request.terms.size()) <= fewest_words)
      return;
    if (request.episodes)
      request.near_work = recall::nearest_episodes(asked_.meaning, *request.episodes, where_);
    for (const auto& file : candidates)
      if (const double cosine = near_files_.cosine_of(file); cosine > 0 && file.repo.empty())
        request.near_files.push_back({{file.path}, cosine});
    const double by_words =
        std::pow(words_of_a_lookup / static_cast<double>(request.terms.size()), 2);
    const auto likely =
        recall::likely_files(request, history_, where_, std::max(most_likely_files, asked_.limit));
    for (const auto& file : likely)
      if (only_files &&
          !contains(found_, file.path, [](const weighed_answer& each) { return each.told.id; }))
        found_.push_back(
            {{.kind = answer_kind::file, .id = file.path, .text = history_.purpose_of(file.path)}});
    std::vector<std::pair<double, weighed_answer*>> files;
    std::vector<std::pair<double, double>> places;
    for (auto& each : found_)
      if (each.told.kind == answer_kind::file) {
        const auto known = std::ranges::find(likely, each.told.id, &recall::likely_file::path);
        const double chance = known == likely.end() || !each.told.repo.empty() ? 0 : known->chance;
        files.emplace_back((by_words * each.told.relevance) + ((1 - by_words) * chance), &each);
        places.emplace_back(std::max(each.told.relevance, chance),
                            only_files && chance > 0 ? 1 : std::max(each.match, chance));
      }
    std::ranges::stable_sort(files, std::greater{}, &decltype(files)::value_type::first);
    std::ranges::sort(places, std::greater{});
    for (std::size_t n = 0; n < files.size(); ++n)
      std::tie(files[n].second->told.relevance, files[n].second->match) = places[n];
  }

  void add_named_commits() {
    for (const auto& hash : facts::commits_named_by({.text = lower(asked_.text)}))
      if (auto commit = history_.find(hash))
        add_commit(*commit, 1);
  }

  /// "What changed last week" and "what should I avoid" name no subject, and get the newest.
  result<void> list_without_words() {
    constexpr double without_evidence = 0.5;
    if (read_.after == code_history::intent::tried || read_.after == code_history::intent::why) {
      GITMEM_TRY(const auto memory, storage::memory::open(where_));
      GITMEM_TRY(const auto facts, read_.after == code_history::intent::why
                                       ? facts::decisions(memory)
                                       : facts::anti_patterns(memory));
      for (const auto& item : facts)
        add_fact(item, without_evidence, false);
    } else if (read_.after != code_history::intent::none || words_.named_time) {
      storage::commit_query wanted{.skipped = false,
                                   .features = read_.after == code_history::intent::built,
                                   .limit = asked_.limit};
      if (words_.named_time) {
        wanted.authored_from = words_.named_time->from;
        wanted.authored_until = words_.named_time->until;
      }
      for (const auto& commit : history_.commits(wanted))
        add_commit(commit, without_evidence);
    }
    return {};
  }

  /// A document is there twice, as a file and as the notes made of it, and a commit may be too.
  /// Among other kinds of answers, a header and its source are one.
  bool repeats(const answer& next, const answer& earlier) const {
    const auto file_of = [&](const answer& each) {
      auto path = each.kind == answer_kind::file   ? each.id
                  : each.kind == answer_kind::note ? join(each.files, "")
                                                   : "";
      return asked_.only ? path : fs::path{path}.replace_extension().native();
    };
    const bool are_two_notes = next.kind == answer_kind::note && earlier.kind == answer_kind::note;
    return next.repo == earlier.repo &&
           (next.id == earlier.id ||
            (!are_two_notes && !file_of(next).empty() && file_of(next) == file_of(earlier)));
  }

  std::vector<answer> best() {
    std::ranges::stable_sort(found_, std::greater{},
                             [](const weighed_answer& each) { return each.told.relevance; });
    double best_match = 0;
    for (const auto& each : found_)
      best_match = std::max(best_match, each.match);
    std::vector<answer> answers;
    for (auto& each : found_) {
      if (each.match < least_share_of_best * best_match)
        continue;
      const auto same = std::ranges::find_if(
          answers, [&](const answer& earlier) { return repeats(each.told, earlier); });
      if (same != answers.end() && same->kind == answer_kind::file &&
          each.told.kind == answer_kind::file)
        same->files.push_back(each.told.id);
      if (same != answers.end() || answers.size() == asked_.limit)
        continue;
      const auto excerpt = recall::make_snippet(each.body, words_, longest_excerpt);
      if (std::ranges::any_of(excerpt.pieces, &recall::snippet::piece::matches) &&
          excerpt.text() != each.told.text)
        each.told.excerpt = excerpt.text();
      answers.push_back(std::move(each.told));
    }
    return answers;
  }

  const question& asked_;
  const workspace& where_;
  const storage::history_index& history_;
  std::span<const storage::index_reader> stores_;
  code_history::read_question read_;
  recall::history_nearness near_files_{asked_.meaning, embedded_kind::files, where_};
  recall::history_nearness near_commits_{asked_.meaning, embedded_kind::commits, where_};
  text::query words_;
  strings terms_;
  std::vector<weighed_answer> found_;
};

}  // namespace

std::string words_to_embed(const question& asked) {
  return std::string{recall::request_in(asked.text)};
}

result<std::vector<answer>> query(const question& asked, const workspace& where) {
  if (trim(asked.text).empty())
    return fail(errc::usage, "there is nothing to look for: the text is empty");
  GITMEM_TRY(const auto rules, code_history::policy::read(where));
  auto with_team = where;
  with_team.settings.synonyms = rules.synonyms();
  GITMEM_TRY(const auto history, code_history::open_history(where));
  GITMEM_TRY(const auto stores, storage::open_indexes(where));
  constexpr std::size_t most_answers = 1000;
  auto bounded = asked;
  bounded.limit = std::min(asked.limit, most_answers);
  return answer_search{bounded, with_team, history, stores}.run();
}

}  // namespace gitmem::report
