#include "pipeline/recall/other_projects.hpp"

#include "config/settings.hpp"
#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/cross_project_lessons.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/notes.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

constexpr ranking_effort effort_abroad{.entries = 6, .rows_per_term = 100};
constexpr int most_read_abroad = 24;
/// Each costs the opening of its project's index.
constexpr int most_checked_abroad = 6;

// Many projects have many lessons, so that one or two shared words are chance. The unit is that of
// `evidence_of`.
constexpr double least_evidence_abroad = 2.0;
constexpr double evidence_abroad_per_length = 0.95;

std::size_t count_telling(const text::query& asked) {
  return static_cast<std::size_t>(std::ranges::count_if(
      asked.words, [](const text::query_word& word) { return !word.plain && !word.compound; }));
}

std::size_t count_telling(const std::vector<word_match>& matches, const text::query& asked) {
  return static_cast<std::size_t>(std::ranges::count_if(matches, [&](const word_match& match) {
    const auto& word = asked.words[match.word];
    return match.in_text && !word.plain && !word.compound;
  }));
}

bool matches_strongly(const ranked_entry& found, const text::query& asked) {
  double said = 0;
  for (const auto& word : asked.words)
    said += word.compound ? 0 : word.weight;
  return count_telling(found.matches, asked) >= 2 &&
         evidence_of(found.matches, asked) >=
             std::max(least_evidence_abroad, evidence_abroad_per_length * std::sqrt(said));
}

/// A fix that a person wrote has no signature. It is for this error if it quotes the error or,
/// quoting none, has nearly all its words.
bool is_written_for(const ranked_entry& found, const text::query& error, const strings& printed) {
  const auto& text = std::get<fact>(found.item).text;
  const auto opens = text.find('"');
  if (opens != std::string::npos && opens != text.rfind('"')) {
    const auto quoted = storage::terms_of(text.substr(opens, text.find('"', opens + 1) - opens));
    return !quoted.empty() &&
           std::ranges::all_of(quoted, [&](auto& term) { return contains(printed, term); });
  }
  const auto telling = count_telling(error);
  return telling >= 2 && count_telling(found.matches, error) >= telling - (telling / 6);
}

bool is_only_project(const workspace& where) {
  std::error_code missing;
  const fs::directory_iterator projects{where.home.projects(), missing};
  return std::all_of(begin(projects), end(projects), [&](const fs::directory_entry& each) {
    return each.path().filename() == where.project.slug;
  });
}

/// One block's look at the crossing index.
class visit_abroad {
 public:
  visit_abroad(selection& block, storage::index_reader index)
      : block_{block},
        index_{std::move(index)},
        places_left_{block.where.settings.of<config::sharing_settings>().most_lines} {
    index_.freeze();
  }

  void offer_fix(std::string_view output) {
    constexpr std::size_t most_per_signature = 16;
    constexpr std::size_t most_signatures = 2;
    auto signatures = shell::error_signatures(output);
    for (const auto& signature : signatures)
      for (const auto& found : keyed_facts(stores(), storage::schema::key_type::error, signature,
                                           reason::error, most_per_signature))
        if (found.item && offer(*found.item, reason::error, 0))
          return;
    keep_first(signatures, most_signatures);
    const auto printed = storage::terms_of(join(shell::error_lines(output), "\n"));
    const auto is_by_hand = [](const fact& copy) {
      return copy.kind == fact_kind::fix && copy.cues.errors.empty();
    };
    for (const auto& signature : signatures) {
      const auto error = parse_cue(signature, block_.where);
      for (const auto& found : rank(error, is_by_hand))
        if (is_written_for(found, error, printed) &&
            offer(std::get<fact>(found.item), reason::error, found.score))
          return;
    }
  }

  void offer_lessons(const text::query& asked) {
    // Only its error makes a fix relevant, unless a person wrote it as a sentence.
    const auto is_prose = [](const fact& copy) {
      return copy.cues.errors.empty() && !copy.text.starts_with(text::error_met);
    };
    for (const auto& found : rank(asked, is_prose))
      if (matches_strongly(found, asked))
        offer(std::get<fact>(found.item), reason::words, found.score);
  }

 private:
  text::indexes stores() const { return {&index_, 1}; }

  bool is_anothers(const fact& copy) const {
    return source::of(copy).project != block_.where.project.slug;
  }

  std::vector<ranked_entry> rank(const text::query& asked, bool (*wanted)(const fact&)) const {
    const auto fits = [&](const storage::entry& item) {
      const auto* copy = std::get_if<fact>(&item);
      return copy != nullptr && is_anothers(*copy) && wanted(*copy);
    };
    // A strong match is among the first. Taking whatever comes after those ends the reading.
    int read = 0;
    auto ranked = rank_entries(stores(), asked, effort_abroad, [&](const storage::entry& item) {
      return ++read > most_read_abroad || fits(item);
    });
    std::erase_if(ranked, [&](const ranked_entry& each) { return !fits(each.item); });
    return ranked;
  }

  bool has_its_files(const fact& copy) const {
    std::error_code missing;
    return std::ranges::all_of(copy.cues.paths, [&](const std::string& path) {
      return fs::exists(block_.where.project.checkout / path, missing);
    });
  }

  /// The original, if its project still has it and still gives it.
  std::optional<fact> original_of(const fact& copy) const {
    const auto [project, note_file] = source::of(copy);
    const auto theirs = workspace_of(project, block_.where);
    if (!theirs || keeps_to_itself(theirs->settings))
      return std::nullopt;
    if (!note_file.empty()) {
      const auto written = storage::read_note(theirs->repo(), note_file);
      if (!written ||
          !contains(text::paragraphs_of(text::quotable_text(*written), copy.text.size()),
                    copy.text))
        return std::nullopt;
      return fact{.id = copy.id, .text = copy.text, .kind = copy.kind};
    }
    const auto index = storage::index_reader::open(theirs->repo());
    auto found = index ? active_fact({&*index, 1}, copy.id, reason::words) : std::nullopt;
    if (!found || !found->item || found->text != copy.text || !may_travel(*found->item) ||
        vetting{block_.asked, *theirs}.objection(*found))
      return std::nullopt;
    return std::move(found->item);
  }

  bool offer(const fact& copy, reason why, double score) {
    if (places_left_ == 0 || !is_anothers(copy) || !has_its_files(copy) || checks_left_-- <= 0)
      return false;
    auto original = original_of(copy);
    if (!original)
      return false;
    const auto project = source::of(copy).project;
    // It is logged here, where it is said.
    const bool has_memory =
        !block_.stores.empty() && block_.stores.front().repo().kind == repo_kind::project;
    const bool placed = block_.offer({.why = why,
                                      .id = copy.id,
                                      .text = copy.text,
                                      .source = format("projects/{}", project),
                                      .repo = has_memory ? repo_kind::project : repo_kind::user,
                                      .project = project,
                                      .item = std::move(original),
                                      .score = score});
    places_left_ -= placed ? 1 : 0;
    return placed;
  }

  selection& block_;
  storage::index_reader index_;
  int places_left_;
  int checks_left_ = most_checked_abroad;
};

}  // namespace

void offer_from_other_projects(selection& block, std::string_view unfixed) {
  const auto& where = block.where;
  const auto& sharing = where.settings.of<config::sharing_settings>();
  if (sharing.sealed || sharing.most_lines == 0 || block.is_full() ||
      (unfixed.empty() && block.asked.prompt.empty()) || is_only_project(where))
    return;
  auto index = storage::index_reader::open(storage::cross_project_index(where.home));
  if (!index)
    return;
  visit_abroad visit{block, *index};
  if (!unfixed.empty())
    visit.offer_fix(unfixed);
  if (const auto asked = parse_cue(request_in(block.asked.prompt), where);
      count_telling(asked) >= 2)
    visit.offer_lessons(asked);
  std::ignore = index->status();  // Flags damage for the next update.
}

}  // namespace gitmem::recall
