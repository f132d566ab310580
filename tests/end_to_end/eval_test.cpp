#include <cmath>

#include "frontends/eval/scoring.hpp"
#include "storage/os/gzip.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/scripted_server.hpp"

namespace gitmem::test {
namespace {

using eval::locomo_category;

struct eval_sandbox : sandbox {
  std::string data(const std::string& name, std::string_view content) const {
    write(root / "data" / name, content);
    return root / "data" / name;
  }

  void use(const scripted_server& model) {
    env.variables["OPENAI_API_KEY"] = "key-for-tests";
    run({"config", "set", "providers.openai.api_base", model.url()});
  }

  std::string refusal(const strings& arguments) const {
    const auto ended = call(arguments);
    CHECK(ended.exit_code != 0);
    return ended.err;
  }
};

double figure(const json& report, std::string_view name) {
  return report[name].number().value_or(-1);
}

constexpr std::string_view locomo = R"([{"sample_id": "c", "conversation": {
  "session_1_date_time": "1:56 pm on 8 May, 2023",
  "session_1": [{"speaker": "A", "text": "I adopted a greyhound."}, {"speaker": "B", "text": "Nice."}],
  "session_2_date_time": "10:04 am on 19 June, 2023",
  "session_2": [{"speaker": "B", "text": "My kiln is finished."}]},
  "qa": [{"question": "What was adopted?", "answer": "a grey greyhound", "evidence": ["D1:1"], "category": 4},
         {"question": "Where is the volcano?", "answer": 7, "evidence": ["D2:1"], "category": 4},
         {"question": "Who sold the kiln?", "adversarial_answer": "B", "evidence": ["D2:1"], "category": 5}]}])";

TEST_CASE("answers are scored as each data set's authors score them") {
  using eval::locomo_score;
  CHECK(locomo_score(locomo_category::single_hop, "The painted Lakes!", "painting a lake") == 1);
  CHECK(locomo_score(locomo_category::temporal, "May 2023", "7 May 2023") == doctest::Approx(0.8));
  CHECK(locomo_score(locomo_category::multi_hop, "pottery, chess", "camping, pottery") == 0.5);
  CHECK(locomo_score(locomo_category::open_domain, "no", "No; she dislikes it") == 1);
  CHECK(locomo_score(locomo_category::adversarial, "That is not mentioned.", "Paris") == 1);
  CHECK(locomo_score(locomo_category::adversarial, "Paris", "Paris") == 0);

  CHECK(eval::chosen_letter("A is out. The correct answer is **(C)**") == 'C');
  CHECK(!eval::chosen_letter("Probably B"));
  CHECK(eval::ruler_score(eval::ruler_match::all, "12 and 345", {"12", "34"}) == 0.5);
  CHECK(eval::ruler_score(eval::ruler_match::any, "in FRANCE.", {"France", "Gaul"}) == 1);
}

TEST_CASE("the release gate holds on the built-in sets, and leaves the user's home alone") {
  const eval_sandbox box;
  const auto gate = box.run_json({"eval", "release-gate", "--out-dir", box.root / "out"});
  CHECK(gate["status"].text() == "ok");
  CHECK(gate["checks"].entries().size() == 4);
  CHECK(figure(gate["checks"]["dream"], "recall") == 1);
  CHECK(read(box.root / "out/retrieval.json") == has{"recall_at_5"});
  CHECK(!fs::exists(box.umx));
}

TEST_CASE("BEIR is scored by graded nDCG, from files as people have them") {
  const eval_sandbox box;
  box.data("corpus.jsonl.gz", storage::gzip(R"({"_id": "a", "title": "Red", "text": "kites nest"}
{"_id": "b", "title": "", "text": "kites glide"}
{"_id": 3, "text": "owls hunt"})"));
  box.data("queries.jsonl",
           "\xEF\xBB\xBF{\"_id\": \"q\", \"text\": \"red kites\"}\r\n\r\n"
           "{\"_id\": \"unjudged\", \"text\": \"owls\"}\r\n");
  const strings command{"eval", "beir", "--cases", box.root / "data"};
  CHECK(box.refusal(command) == has{"qrels/test.tsv"});

  box.data("qrels/test.tsv", "query-id\tcorpus-id\tscore\r\nq\ta\t1\r\nq\tb\t2\r\nq\t3\t0\r\n");
  const auto report = box.run_json(command);
  CHECK(figure(report, "total") == 1);
  const auto second = 1 / std::log2(3);
  CHECK(figure(report, "ndcg_at_10") == doctest::Approx((1 + (2 * second)) / (2 + second)));
  const auto first_only =
      box.run_json({"eval", "beir", "--cases", box.root / "data", "--top-k", "1"});
  CHECK(figure(first_only, "ndcg_at_10") == figure(report, "ndcg_at_10"));
  CHECK(figure(first_only, "recall_at_1") == 0.5);
  CHECK(box.call({"eval", "beir", "--cases", box.root / "data", "--min-ndcg-at-10", "0.9"})
            .exit_code == 1);
}

TEST_CASE("a wrong file is named, with what was expected") {
  const eval_sandbox box;
  const auto file = box.data("locomo.json", locomo);
  const auto message = box.refusal({"eval", "longmemeval", "--cases", file});
  CHECK(message == has{file + ", item 1, has no text under \"question_id\"; expected LongMemEval"});
  CHECK(box.refusal({"eval", "locomo", "--cases", box.data("cut.json", locomo.substr(0, 40))}) ==
        has{"cut.json is not JSON"});
  CHECK(box.refusal({"eval", "locomo", "--cases", file, "--case", "x"}) == has{"no case 'x'"});
  CHECK(box.refusal({"eval", "inject", "--cases", box.root, "--out-dir", box.root / "out"}) ==
        has{"inside --cases"});
  CHECK(box.refusal({"eval", "ruler", "--cases", file}) == has{"--provider"});
  CHECK(box.refusal({"eval", "dream", "--cases", box.data("a.yaml", "files: {../x: y}\n")}) ==
        has{"no file of the project"});
}

TEST_CASE("a case that would measure nothing, or something else, is refused") {
  eval_sandbox box;
  const auto retrieval = [&](std::string_view wanted, std::string_view second_id) {
    return box.refusal({"eval", "retrieval", "--cases",
                        box.data("a.json", format(R"([{{"id": "q", "question": "kites",
      "supporting_fact_ids": [{}], "facts": [{{"fact_id": 1, "text": "Kites nest."}},
      {{"fact_id": {}, "text": "Owls hunt."}}]}}])",
                                                  wanted, second_id))});
  };
  CHECK(retrieval("", "2") == has{"no supporting fact"});
  CHECK(retrieval("9", "2") == has{"wants '9'"});
  CHECK(retrieval("1", "1") == has{"two facts with the id '1'"});
  for (const auto* story : {"steps: []\nlern: [[x]]", "steps: [{event: [{user: x}]}]",
                            "steps: []\nprobes: [{prompt: x, expects: [[x]]}]"})
    CHECK(box.refusal({"eval", "dream", "--cases", box.data("a.yaml", story)}) ==
          has{"has a list under"});
  box.env.variables["TMPDIR"] = box.root / "missing";
  CHECK(box.refusal({"eval", "inject"}) == has{"TMPDIR is no folder"});
}

TEST_CASE("a dream case counts its misses") {
  const eval_sandbox box;
  const auto report = box.run_json({"eval", "dream", "--cases", box.data("a.yaml", R"(
steps: [{day: 9, events: [{user: "Never commit generated files."}]}]
learn: [{match: [generated]}, {match: [signed]}]
probes: [{start: true, silent: true}]
)")});
  CHECK(figure(report, "recall") == 0.5);
  CHECK(figure(report, "precision") == 1);
  CHECK(figure(report, "silence") == 0);
}

TEST_CASE("reports are compared by their figures") {
  const eval_sandbox box;
  const auto before = box.data("a.json", R"({"suite": "beir", "total": 9, "ndcg_at_10": 0.71})");
  const auto after = box.data("b.json", R"({"suite": "beir", "total": 3, "ndcg_at_10": 0.70})");
  CHECK(box.call({"eval", "compare", before, after}).exit_code == 1);
  CHECK(box.run_json({"eval", "compare", before, after, "--tolerance", "0.01"})["status"].text() ==
        "ok");
  CHECK(box.refusal({"eval", "compare", before, after, "--metric", "f1"}) == has{"no figure 'f1'"});
}

TEST_CASE("LoCoMo asks no model unless one is named, and a broken run resumes") {
  eval_sandbox box;
  int calls = 0;
  const scripted_server model{[&](const heard_request& request) {
    if (++calls == 2)
      return scripted_reply{.status = 400, .body = R"({"error": {"message": "no"}})"};
    return model_says(request, contains(request.body, "sold") ? "Not mentioned" : "greyhounds");
  }};
  box.use(model);
  strings command{"eval",      "locomo",        "--cases", box.data("locomo.json", locomo),
                  "--out-dir", box.root / "out"};
  const auto retrieval = box.run_json(command);
  CHECK(figure(retrieval, "total") == 2);
  CHECK(figure(retrieval, "turn_recall_at_10") == 0.5);
  CHECK(model.heard().empty());

  command.insert(command.end(), {"--provider", "openai", "--model", "m"});
  CHECK(box.refusal(command) == has{"1 of 3 cases are done"});
  CHECK(figure(box.run_json(command), "average_f1") == doctest::Approx((2.0 / 3 + 0 + 1) / 3));
  CHECK(model.heard().size() == 4);
  CHECK(model.heard().front().body == has{"adopted a greyhound"});
}

TEST_CASE("a judge grades answers by the kind of question") {
  eval_sandbox box;
  const scripted_server model{[](const heard_request& request) {
    if (!contains(request.body, "Reference:"))
      return model_says(request, "I cannot tell.");
    return model_says(request, contains(request.body, "cannot be answered") ? "Yes." : "No, eyes.");
  }};
  box.use(model);
  const auto* person = R"({"evidence_items": [{"question": "Which bike?", "answer": "A red one",
    "conversations": [{"messages": [{"speaker": "User", "text": "I like my bike."}]}]}]})";
  box.data("convomem/abstention_evidence/1.json", person);
  box.data("convomem/user_evidence/1.json", person);
  const auto report = box.run_json({"eval", "convomem", "--cases", box.root / "data/convomem",
                                    "--provider", "openai", "--model", "m"});
  CHECK(figure(report["by_group"]["abstention_evidence"], "accuracy") == 1);
  CHECK(figure(report["by_group"]["user_evidence"], "accuracy") == 0);

  const auto file = box.data("lme.json", R"([{"question_id": "q_abs", "question": "Which bike?",
    "answer": 2, "answer_session_ids": ["s"], "haystack_session_ids": ["s"],
    "haystack_dates": ["2023/05/20 (Sat) 02:21"],
    "haystack_sessions": [[{"role": "user", "content": "I like my bike."}]]}])");
  CHECK(figure(box.run_json({"eval", "longmemeval", "--cases", file, "--provider", "openai",
                             "--model", "m"}),
               "accuracy") == 1);
}

TEST_CASE("of a long text the model reads the passages that search finds") {
  eval_sandbox box;
  const scripted_server model{[](const heard_request& request) {
    return model_says(request, contains(request.body, "is 4471") && request.body.size() < 9000
                                   ? "4471. The correct answer is (B)"
                                   : "unknown");
  }};
  box.use(model);
  std::string hay;
  for (int n = 0; n < 2000; ++n)
    hay += n == 1500 ? "The code for the boathouse is 4471. " : "Rain fell on a field. ";
  const auto run = [&](const std::string& suite, const std::string& file, const strings& more) {
    strings command{"eval", suite, "--cases", file, "--provider", "openai", "--model", "m"};
    command.insert(command.end(), more.begin(), more.end());
    return box.run_json(command);
  };
  const auto ruler = box.data(
      "4096/data/niah/validation.jsonl",
      json::object({{"input", "Read on.\n" + hay + "\nWhat is the code for the boathouse?"},
                    {"outputs", strings{"4471"}}})
          .dump());
  CHECK(figure(run("ruler", ruler, {"--task", "niah", "--context-length", "4096"}),
               "average_score") == 1);
  CHECK(figure(run("ruler", ruler, {"--whole"}), "average_score") == 0);

  json::members item{
      {"_id", "x"}, {"context", hay}, {"question", "Boathouse code?"}, {"answer", "B"}};
  for (const auto* key : {"choice_A", "choice_B", "choice_C", "choice_D"})
    item.emplace_back(key, "one");
  CHECK(figure(run("longbench-v2", box.data("data.json", json::array({json::object(item)}).dump()),
                   {}),
               "accuracy") == 1);
}

TEST_CASE("search follows a hit to the topic that it names") {
  const sandbox box;
  box.remember("Receipts are sent through Postbox.", {"--topic", "checkout"});
  box.remember("Postbox is the mail relay on port 2525.", {"--topic", "postbox"});
  box.remember("Images resizes uploads.", {"--topic", "images"});
  const auto hits = box.run_json({"search", "--json", "receipts"}).items();
  REQUIRE(hits.size() == 2);
  CHECK(hits[0]["text"].text() == has{"Receipts"});
  CHECK(hits[1]["text"].text() == has{"2525"});
  CHECK(box.run_json({"search", "--json", "\"receipts are\""}).items().size() == 1);
}

}  // namespace
}  // namespace gitmem::test
