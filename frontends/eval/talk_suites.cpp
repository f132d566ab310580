// The suites whose haystacks are conversations: LongMemEval, LoCoMo and ConvoMem.

#include <ctime>

#include <re2/re2.h>

#include "frontends/eval/scoring.hpp"
#include "frontends/eval/suites.hpp"
#include "frontends/eval/talks.hpp"

namespace gitmem::eval {
namespace {

using shared_talks = std::shared_ptr<const talks>;

constexpr std::size_t turns_scored = 10;

result<timestamp> read_date(const record& item, const std::string& text, const char* pattern) {
  if (std::tm parts{}; ::strptime(text.c_str(), pattern, &parts) != nullptr)
    return timestamp{std::chrono::seconds{::timegm(&parts)}};
  if (const auto time = parse_time(text))
    return *time;
  return item.wrong(format("has the unreadable date '{}'", text));
}

event_role speaker_role(const json& speaker) {
  return lower(speaker.text()) == "user" ? event_role::user : event_role::assistant;
}

suite talk_suite(std::string name, const std::vector<data_file>& files,
                 const question_options& how) {
  suite made{.name = std::move(name)};
  if (how.model)
    made.method = how.model->method();
  made.method.emplace_back("search_limit", how.search_limit);
  made.note_data(files);
  return made;
}

/// A question whose answer another model judges.
struct judged_question {
  std::string text;
  std::string date;
  std::string reference;
  std::string_view criterion;  ///< The judge's prompt.
  strings sessions;            ///< Those that hold the evidence.
};

result<outcome> ask_and_judge(const scratch_home& home, const talks& sessions,
                              const judged_question& asked, const question_options& how) {
  GITMEM_TRY(const auto found, sessions.search_sessions(home, asked.text, how.search_limit));
  const auto recalled = recall_of(names_of_talks(found), asked.sessions);
  outcome scored{recalled == 1,
                 {{format("session_recall_at_{}", how.search_limit), recalled}},
                 format("wanted [{}], found [{}]", join(asked.sessions, ", "),
                        join(names_of_talks(found), ", "))};
  if (!how.model)
    return scored;
  const auto today = asked.date.empty() ? "" : format("Today is {}.\n", asked.date);
  GITMEM_TRY(scored.detail,
             how.model->answer("answer from history",
                               format("{}{}Question: {}", history_of(found, how.model->shown_as),
                                      today, asked.text)));
  GITMEM_TRY(scored.passed,
             how.model->judge(asked.criterion, asked.text, asked.reference, scored.detail));
  scored.shares.push_back({"accuracy", scored.passed ? 1.0 : 0.0});
  return scored;
}

// -- LongMemEval ----------------------------------------------------------------------------------

std::string_view longmemeval_criterion(std::string_view id, std::string_view type) {
  if (contains(id, "_abs"))
    return "judge an abstention";
  if (type == "temporal-reasoning")
    return "judge a time";
  if (type == "knowledge-update")
    return "judge an update";
  return type == "single-session-preference" ? "judge by a rubric" : "judge a fact";
}

result<shared_talks> read_longmemeval_haystack(const record& item) {
  GITMEM_TRY(const auto names, item.texts("haystack_session_ids"));
  GITMEM_TRY(const auto dates, item.texts("haystack_dates"));
  GITMEM_TRY(const auto contents, item.list("haystack_sessions"));
  if (dates.size() != names.size() || contents.size() != names.size())
    return item.wrong("has haystack lists of different lengths");
  auto sessions = std::make_shared<talks>();
  for (std::size_t n = 0; n < names.size(); ++n) {
    talk next{names[n]};
    GITMEM_TRY(next.started, read_date(item, dates[n], "%Y/%m/%d (%a) %H:%M"));
    for (const auto& turn : contents[n].value().items())
      next.turns.emplace_back(speaker_role(turn["role"]), turn["content"].text());
    sessions->add(std::move(next));
  }
  return sessions;
}

result<suite> read_longmemeval(std::string name, const std::vector<data_file>& files,
                               const question_options& how) {
  GITMEM_TRY(const auto items,
             records_of(files,
                        "LongMemEval's {question_id, question, answer, answer_session_ids, "
                        "haystack_session_ids, haystack_dates, haystack_sessions}"));
  auto made = talk_suite(std::move(name), files, how);
  for (const auto& item : items) {
    GITMEM_TRY(const auto id, item.text("question_id"));
    const auto type = item["question_type"].text();
    judged_question asked{.date = item["question_date"].text(),
                          .reference = as_text(item["answer"]),
                          .criterion = longmemeval_criterion(id, type)};
    GITMEM_TRY(asked.text, item.text("question"));
    GITMEM_TRY(asked.sessions, item.texts("answer_session_ids"));
    GITMEM_TRY(const auto sessions, read_longmemeval_haystack(item));
    const auto run = [=](scratch_home& home) { return ask_and_judge(home, *sessions, asked, how); };
    made.haystacks.push_back(stack_of_talks(sessions, {{id, type, run}}));
  }
  return made;
}

// -- LoCoMo ---------------------------------------------------------------------------------------

constexpr auto locomo_groups =
    names("multi-hop", "temporal", "open-domain", "single-hop", "adversarial");

struct locomo_question {
  std::string text;
  locomo_category kind = locomo_category::single_hop;
  std::string reference;  ///< Of an adversarial question, the tempting wrong answer.
  strings sessions;
  strings turns;  ///< As `session:turn`, both from 1.
};

result<shared_talks> read_locomo_conversation(const record& sample) {
  static const RE2 session_key{R"(session_(\d+))"};
  const auto conversation = sample.part(sample["conversation"]);
  if (!conversation.value().is_object())
    return sample.wrong("has no \"conversation\"");
  auto sessions = std::make_shared<talks>();
  for (const auto& [key, turns] : conversation.value().entries()) {
    talk next;
    if (!RE2::FullMatch(key, session_key, &next.name))
      continue;
    GITMEM_TRY(const auto date, conversation.text(key + "_date_time"));
    GITMEM_TRY(next.started, read_date(sample, date, "%I:%M %p on %d %B, %Y"));
    for (const auto& turn : turns.items())
      next.turns.emplace_back(event_role::user,
                              trim(format("{}: {} {}", turn["speaker"].text(), turn["text"].text(),
                                          turn["blip_caption"].text())));
    sessions->add(std::move(next));
  }
  return sessions;
}

result<locomo_question> read_locomo_question(const record& item) {
  locomo_question asked;
  GITMEM_TRY(asked.text, item.text("question"));
  const auto category = item["category"].integer().value_or(0);
  if (category < 1 || std::cmp_greater(category, locomo_groups.size()))
    return item.wrong("has a question whose category is not 1 to 5");
  asked.kind = static_cast<locomo_category>(category);
  GITMEM_TRY(asked.reference,
             item.text(item["adversarial_answer"].is_null() ? "answer" : "adversarial_answer"));
  static const RE2 turn_id{R"(D:?(\d+):(\d+))"};
  const auto evidence = join(item["evidence"].texts(), " ");
  re2::StringPiece rest{evidence};
  for (int session = 0, turn = 0; RE2::FindAndConsume(&rest, turn_id, &session, &turn);) {
    asked.sessions.push_back(format("{}", session));
    asked.turns.push_back(format("{}:{}", session, turn));
  }
  return asked;
}

bool has_evidence(const locomo_question& asked) {
  return asked.kind != locomo_category::adversarial && !asked.turns.empty();
}

/// An adversarial question offers both answers, in an order that is the same in every run.
std::string as_put_to_model(const locomo_question& asked) {
  if (asked.kind == locomo_category::temporal)
    return asked.text + " Work out the date, roughly, from the date of the session.";
  if (asked.kind != locomo_category::adversarial)
    return asked.text;
  strings offered{asked.reference, "Not mentioned in the conversation"};
  if (stable_hash(asked.text) % 2 == 0)
    std::ranges::reverse(offered);
  return format("{} Reply with one of these, in full: {}", asked.text, join(offered, " | "));
}

result<outcome> ask_locomo(const scratch_home& home, const talks& sessions,
                           const locomo_question& asked, const question_options& how) {
  GITMEM_TRY(const auto found, sessions.search_sessions(home, asked.text, how.search_limit));
  outcome scored;
  if (has_evidence(asked)) {
    GITMEM_TRY(const auto hits, sessions.search_turns(home, asked.text, turns_scored));
    strings turns;
    for (const auto& [in, turn] : hits)
      turns.push_back(format("{}:{}", in->name, turn + 1));
    const auto recalled = recall_of(names_of_talks(found), asked.sessions);
    scored = {recalled == 1,
              {{format("session_recall_at_{}", how.search_limit), recalled},
               {format("turn_recall_at_{}", turns_scored), recall_of(turns, asked.turns)}},
              format("wanted [{}], found [{}]", join(asked.turns, ", "), join(turns, ", "))};
  }
  if (!how.model)
    return scored;
  GITMEM_TRY(scored.detail,
             how.model->answer("answer in a phrase",
                               format("{}Question: {}", history_of(found, how.model->shown_as),
                                      as_put_to_model(asked))));
  const auto f1 = locomo_score(asked.kind, scored.detail, asked.reference);
  scored.shares.push_back({"average_f1", f1});
  scored.passed = f1 == 1;
  return scored;
}

// -- ConvoMem -------------------------------------------------------------------------------------

/// The published files lie in a folder for each kind of evidence.
struct convomem_kind {
  std::string_view folder;
  std::string_view criterion;
};
constexpr auto convomem_kinds =
    std::to_array<convomem_kind>({{"user_evidence", "judge a fact"},
                                  {"assistant_facts_evidence", "judge a fact"},
                                  {"changing_evidence", "judge an update"},
                                  {"abstention_evidence", "judge an abstention"},
                                  {"preference_evidence", "judge by a rubric"},
                                  {"implicit_connection_evidence", "judge by a rubric"}});

/// Conversations carry no dates, and their order matters, so each gets a day of its own.
result<void> add_convomem_item(const record& item, talks& sessions, std::size_t& days,
                               judged_question& asked) {
  GITMEM_TRY(asked.text, item.text("question"));
  GITMEM_TRY(asked.reference, item.text("answer"));
  GITMEM_TRY(const auto conversations, item.list("conversations"));
  for (const auto& conversation : conversations) {
    GITMEM_TRY(const auto messages, conversation.list("messages"));
    talk next{format("{}", ++days), *parse_time("2024-01-01") + std::chrono::days{days}};
    for (const auto& message : messages)
      next.turns.emplace_back(speaker_role(message["speaker"]), message["text"].text());
    asked.sessions.push_back(next.name);
    sessions.add(std::move(next));
  }
  return {};
}

/// A file is one person's life, so its conversations are the haystack of all its questions.
result<haystack> read_convomem_file(const data_file& file, std::size_t number,
                                    const question_options& how) {
  GITMEM_TRY(const auto records,
             records_of(file, "ConvoMem's {evidence_items: [{question, answer, conversations}]}"));
  convomem_kind kind{"", "judge a fact"};
  for (const auto& known : convomem_kinds)
    if (contains(file.name, known.folder))
      kind = known;
  const auto sessions = std::make_shared<talks>();
  std::vector<trial> trials;
  std::size_t days = 0;
  for (const auto& whole : records) {
    GITMEM_TRY(const auto items, whole.list("evidence_items"));
    for (const auto& item : items) {
      judged_question asked{.criterion = kind.criterion};
      GITMEM_CHECK(add_convomem_item(item, *sessions, days, asked));
      trials.push_back(
          {format("{}-{}", number, trials.size() + 1), std::string{kind.folder},
           [=](scratch_home& home) { return ask_and_judge(home, *sessions, asked, how); }});
    }
  }
  return stack_of_talks(sessions, std::move(trials));
}

}  // namespace

result<suite> longmemeval_suite(const data_path& cases, const question_options& how) {
  GITMEM_TRY(const auto files, read_data(cases));
  return read_longmemeval("longmemeval", files, how);
}

result<suite> long_memory_suite(const data_path& cases, const question_options& how) {
  GITMEM_TRY(const auto files, read_data(cases, "long-memory.json"));
  return read_longmemeval("long-memory", files, how);
}

result<suite> locomo_suite(const data_path& cases, const question_options& how) {
  GITMEM_TRY(const auto files, read_data(cases));
  GITMEM_TRY(const auto samples, records_of(files, "LoCoMo's {sample_id, conversation, qa}"));
  auto made = talk_suite("locomo", files, how);
  for (const auto& sample : samples) {
    GITMEM_TRY(const auto id, sample.text("sample_id"));
    GITMEM_TRY(const auto sessions, read_locomo_conversation(sample));
    GITMEM_TRY(const auto questions, sample.list("qa"));
    std::vector<trial> trials;
    for (std::size_t number = 0; const auto& item : questions) {
      ++number;
      GITMEM_TRY(const auto asked, read_locomo_question(item));
      if (how.model || has_evidence(asked))
        trials.push_back(
            {format("{}-{}", id, number),
             std::string{locomo_groups.at(static_cast<std::size_t>(asked.kind) - 1)},
             [=](scratch_home& home) { return ask_locomo(home, *sessions, asked, how); }});
    }
    made.haystacks.push_back(stack_of_talks(sessions, std::move(trials)));
  }
  return made;
}

result<suite> convomem_suite(const data_path& cases, const question_options& how) {
  GITMEM_TRY(const auto files, read_data(cases));
  auto made = talk_suite("convomem", files, how);
  for (const auto& file : files) {
    GITMEM_TRY(auto stack, read_convomem_file(file, made.haystacks.size() + 1, how));
    made.haystacks.push_back(std::move(stack));
  }
  return made;
}

}  // namespace gitmem::eval
