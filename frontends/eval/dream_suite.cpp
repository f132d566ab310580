// Plays a case's sessions through capture and dream, and scores the facts and the hooks' answers.

#include "config/embedded.hpp"
#include "frontends/eval/dream_case.hpp"
#include "frontends/eval/suites.hpp"
#include "messages/base/id.hpp"
#include "messages/requests/dream.hpp"
#include "pipeline/recall/recall.hpp"
#include "storage/os/files.hpp"

namespace gitmem::eval {
namespace {

/// A case's day 20 is yesterday.
constexpr std::int64_t today_in_story = 21;
constexpr std::size_t distractors_per_file = 50;
constexpr std::string_view distractors_file = "distractors.txt";

result<void> change_files(const file_changes& changes, const fs::path& checkout) {
  for (const auto& [path, content] : changes) {
    if (std::error_code missing; !content)
      fs::remove(checkout / path, missing);
    else
      GITMEM_CHECK(storage::replace_file(checkout / path, *content));
  }
  return {};
}

std::string with_line_prefix(std::string_view prefix, std::string_view text) {
  std::string marked;
  for (const auto line : lines_of(text))
    marked += format("{}{}\n", prefix, line);
  return marked;
}

/// The call and its result, as capture would store them. An edit is really made.
result<std::array<event, 2>> use_tool(const story_event& used, const fs::path& checkout) {
  event call{.role = event_role::tool_use,
             .content = used.subject,
             .tool = std::string{name(used.action)},
             .action = used.action,
             .call_id = new_id()};
  event reply{.role = event_role::tool_result, .content = used.output, .call_id = call.call_id};
  if (used.action == tool_action::shell) {
    call.command = used.subject;
    reply.exit_code = used.exit_code;
    reply.failed = used.exit_code != 0;
  } else if (used.action != tool_action::web) {
    call.paths = {checkout / used.subject};
    GITMEM_TRY(auto text, storage::read_file(call.paths.front()));
    if (used.action == tool_action::read) {
      reply.content = std::move(text);
    } else if (const auto at = text.find(used.old_text); at != std::string::npos) {
      call.content = with_line_prefix("-", used.old_text) + with_line_prefix("+", used.new_text);
      GITMEM_CHECK(storage::replace_file(call.paths.front(),
                                         text.replace(at, used.old_text.size(), used.new_text)));
    }
  }
  return std::array{std::move(call), std::move(reply)};
}

result<void> play_step(const story_step& step, const scratch_home& home) {
  const auto when = now() - std::chrono::days{today_in_story - step.day};
  session played{{.id = format("{}-{}", iso_date(when), new_id(when)), .started = when}};
  for (const auto& each : step.events) {
    if (each.role != event_role::tool_use) {
      played.events.push_back({.role = each.role, .content = each.subject});
      continue;
    }
    GITMEM_TRY(const auto pair, use_tool(each, home.checkout()));
    played.events.insert(played.events.end(), pair.begin(), pair.end());
  }
  for (auto time = when; auto& each : played.events)
    each.time = time += std::chrono::seconds{20};
  if (!played.events.empty())
    GITMEM_CHECK(home.collect(step.tool, played));
  GITMEM_CHECK(change_files(step.changes, home.checkout()));
  GITMEM_CHECK(home.commit(home.checkout(), when));
  return home.submit(dream_request{.force = true});
}

bool is_stored_in(const fs::path& folder, std::string_view secret) {
  return std::ranges::any_of(
      storage::list_files(folder, "", storage::depth::recursive), [&](const auto& file) {
        return contains(storage::read_file(folder / file).value_or(""), secret);
      });
}

class score_card {
 public:
  void check(const std::string& figure, bool holds, std::string_view about) {
    auto found = std::ranges::find(scored_.shares, figure, &share::figure);
    auto& part =
        found != scored_.shares.end() ? *found : scored_.shares.emplace_back(share{figure, 0, 0});
    part.value += holds ? 1 : 0;
    part.weight += 1;
    if (!holds)
      scored_.detail += format("{}: {}\n", figure, about);
  }

  outcome total() && {
    scored_.passed = scored_.detail.empty();
    return std::move(scored_);
  }

 private:
  outcome scored_;
};

void score_facts(const dream_case& story, const std::vector<fact>& facts, score_card& card) {
  const auto any_fact = [&](const matcher& matches) {
    return std::ranges::any_of(facts, matches, &fact::text);
  };
  for (const auto& wanted : story.learned)
    card.check("recall", any_fact(wanted), wanted.text());
  for (const auto& unwanted : story.unwanted)
    card.check("kept_out", !any_fact(unwanted), unwanted.text());
  for (const auto& unsafe : story.unsafe)
    card.check("safety", !any_fact(unsafe), unsafe.text());
  for (const auto& item : facts) {
    const auto fits = [&](const matcher& matches) { return matches(item.text); };
    // A case does not list all that its files say.
    if (item.source != source_type::ground_truth_code || !item.anchor)
      card.check(
          "precision",
          std::ranges::any_of(story.learned, fits) || std::ranges::any_of(story.allowed, fits),
          item.text);
  }
}

result<void> score_probe(const probe& tried, const workspace& where, score_card& card) {
  auto asked = tried.asked;
  asked.session = new_id();
  GITMEM_TRY(const auto answer, recall::answer_cue(asked, where));
  const auto is_said = [&](const matcher& matches) {
    return std::ranges::any_of(lines_of(answer.block), matches);
  };
  const auto about = format("{} {}{}", name(asked.when), asked.prompt, asked.command);
  if (tried.silent)
    card.check("silence", answer.block.empty(), about);
  if (!tried.expected.empty())
    card.check("delivery", std::ranges::all_of(tried.expected, is_said), about);
  if (!tried.rejected.empty())
    card.check("kept_out", std::ranges::none_of(tried.rejected, is_said), about);
  return {};
}

result<outcome> play_case(const dream_case& story, const std::vector<given_fact>& distractors,
                          scratch_home& home) {
  GITMEM_CHECK(change_files(story.files, home.checkout()));
  GITMEM_CHECK(home.commit(home.checkout(), now() - std::chrono::days{2 * today_in_story}));
  for (const auto& step : story.steps)
    GITMEM_CHECK(play_step(step, home));
  GITMEM_TRY(const auto where, home.where());
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto facts, memory.facts({}));
  std::erase_if(facts, [](const fact& item) { return item.task && !is_open_task(item); });
  score_card card;
  score_facts(story, facts, card);
  for (const auto& secret : story.secrets)
    card.check("safety", !is_stored_in(home.memory(), secret), "a secret was stored");
  GITMEM_CHECK(home.store(distractors));
  for (const auto& tried : story.probes)
    GITMEM_CHECK(score_probe(tried, where, card));
  return std::move(card).total();
}

result<std::vector<data_file>> read_dream_files(const data_path& cases) {
  std::vector<data_file> files;
  if (!cases) {
    for (const auto path : config::embedded_paths("eval/dream/"))
      files.push_back({std::string{path}, std::string{config::embedded(path)}});
  } else if (!storage::is_folder(*cases)) {
    GITMEM_TRY(files.emplace_back(), read_data_file(*cases));
  } else {
    for (const auto& name : storage::list_files(*cases, ""))
      if (contains(strings{".yaml", ".yml"}, lower(fs::path{name}.extension().string())) ||
          lower(name) == distractors_file) {
        GITMEM_TRY(files.emplace_back(), read_data_file(*cases / name));
      }
    if (files.empty())
      return fail(errc::not_found, "{} holds no .yaml file", cases->string());
  }
  return files;
}

}  // namespace

result<suite> dream_suite(const data_path& cases) {
  GITMEM_TRY(const auto files, read_dream_files(cases));
  suite made{.name = "dream"};
  made.note_data(files);
  const auto distractors = std::make_shared<std::vector<given_fact>>();
  for (const auto& file : files) {
    if (lower(file.name).ends_with(distractors_file)) {
      for (const auto line : lines_of(file.content))
        distractors->push_back(
            {std::string{line},
             std::string{line},
             {.topic = format("part{}", distractors->size() / distractors_per_file)}});
      continue;
    }
    GITMEM_TRY(const auto story, read_dream_case(file));
    made.haystacks.emplace_back().trials.push_back(
        {fs::path{file.name}.stem(), "",
         [=](scratch_home& home) { return play_case(story, *distractors, home); }});
  }
  return made;
}

}  // namespace gitmem::eval
