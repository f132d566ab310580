#include "pipeline/recall/injection.hpp"

#include "pipeline/recall/audit.hpp"
#include "pipeline/recall/recall.hpp"
#include "pipeline/recall/rendering.hpp"
#include "pipeline/recall/sources.hpp"
#include "pipeline/recall/work_in_progress.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t default_tokens = 4000;
constexpr std::string_view block_title = "# UMX Memory\n";
/// For the title, the heading of the facts and the count of what was left out.
constexpr std::size_t injection_frame_bytes = 64;

enum class section { conventions, hot_summary, procedures, layers, artifacts, hints, tasks, facts };
constexpr auto names_of(section) {
  return names("Conventions", "Hot Summary", "Procedures", "Context Layers", "Reasoning Artifacts",
               "Skill Hints", "Open Tasks", "Facts");
}

bool has_cue(const cue& asked) {
  return !asked.prompt.empty() || !asked.command.empty() || !asked.paths.empty() ||
         !asked.output.empty();
}

/// Renders UMX's block, in which a remark may need a section and a subheading before its line.
class layout {
 public:
  explicit layout(const cue& asked) : is_cued_{has_cue(asked)} {}

  std::size_t price(const remark& next, std::span<const remark> others) const {
    const auto in = section_of(next);
    const auto under = subheading(next);
    bool has_section = in == section::facts;
    bool has_subheading = false;
    for (const auto& other : others)
      if (section_of(other) == in) {
        has_section = true;
        has_subheading = has_subheading || subheading(other) == under;
      }
    return (has_section ? 0 : heading(in).size()) + (has_subheading ? 0 : under.size()) +
           lines(next).size();
  }

  std::string render(std::span<const remark> chosen) const {
    std::string text{block_title};
    for (const auto in : all_of<section>()) {
      std::vector<std::pair<std::string, std::string>> groups;
      for (const auto& said : chosen) {
        if (section_of(said) != in)
          continue;
        const auto under = subheading(said);
        auto group = std::ranges::find(groups, under, [](const auto& each) { return each.first; });
        if (group == groups.end())
          group = groups.insert(group, {under, ""});
        group->second += lines(said);
      }
      if (!groups.empty() || in == section::facts)
        text += heading(in);
      for (const auto& [under, body] : groups)
        text.append(under).append(body);
    }
    return text;
  }

 private:
  static std::string heading(section in) { return format("\n## {}\n", name(in)); }

  section section_of(const remark& said) const {
    switch (said.why) {
      case reason::convention:
        return section::conventions;
      case reason::work_in_progress:
      case reason::handover:
        return section::hot_summary;
      case reason::rule:
        return is_cued_ ? section::hot_summary : section::facts;
      case reason::procedure:
        return section::procedures;
      case reason::layer:
      case reason::background:
        return section::layers;
      case reason::artifact:
        return section::artifacts;
      case reason::skill:
        return said.item ? section::facts : section::hints;
      case reason::task:
        return section::tasks;
      default:
        return section::facts;
    }
  }

  std::string subheading(const remark& said) const {
    if (!said.project.empty())
      return "### From other projects\n";
    switch (section_of(said)) {
      case section::facts:
        return format("### {}\n", inert(said.item ? said.item->place.topic : said.title));
      case section::procedures:
        return format("### {}\n", inert(said.title));
      case section::layers:
        return format("### {0}\n<!-- context_layer: {0} source: {1} -->\n", in_comment(said.title),
                      in_comment(said.item ? said.trigger : said.source));
      default:
        return "";
    }
  }

  static std::string in_comment(std::string_view text) {
    return replace_all(inert(text), "-->", "-- >");
  }

  static std::string fact_lines(const remark& said, const fact& item) {
    std::string details;
    if (said.why == reason::requested)
      details = format(" status:{}", name(item.status));
    if (!said.rivals.empty())
      details += format(" conflicts={}", inert(join(said.rivals, ",")));
    return format(
        "<!-- retrieval_fidelity: {} source: {} strength: {} -->\n- {}{}{} [id:{} S:{} {} "
        "src:{}{}]\n",
        fidelity(said), in_comment(said.source), item.strength,
        item.status == consolidation::fragile ? "[fragile] " : "",
        inert(said.project.empty() ? said.text : format("In {}: {}", said.project, said.text)),
        caveats(said), inert(item.id), item.strength, name(item.verified), name(item.source),
        details);
  }

  std::string lines(const remark& said) const {
    if (said.item && section_of(said) == section::facts)
      return fact_lines(said, *said.item);
    if (said.item)
      return format("- {}{} [id:{}]\n", inert(said.text), caveats(said), inert(said.id));
    if (said.why == reason::handover)
      return format("- Handover of {}: {}\n", said.title, inert(said.text));
    if (said.why != reason::procedure)
      return format("- {}\n", inert(said.text));
    std::string steps;
    for (const auto step : lines_of(said.text))
      steps += format("{}\n", inert(step));
    return steps;
  }

  bool is_cued_;
};

std::size_t tokens_for(const cue& asked, const config::settings& settings) {
  const auto configured = settings.tool_max_tokens.find(asked.client);
  return asked.max_tokens.value_or(configured == settings.tool_max_tokens.end()
                                       ? default_tokens
                                       : static_cast<std::size_t>(std::max(configured->second, 0)));
}

result<void> offer_requested(selection& block, const strings& ids) {
  if (ids.empty())
    return {};
  GITMEM_TRY(const auto memory, storage::memory::open(block.where));
  for (const auto& id : ids) {
    GITMEM_TRY(const auto named, memory.find(id));
    if (auto found = active_fact(block.stores, named.id, reason::requested))
      block.offer(std::move(*found));
  }
  return {};
}

void fill_injection(selection& block) {
  const auto& asked = block.asked;
  if (has_cue(asked))
    offer_cued(block, strictness::asked_for);
  if (!asked.parent_session.empty() && asked.parent_session != asked.session)
    offer_working_set(block, session_log{block.where, asked.parent_session}.working_set());
  if (!has_cue(asked)) {
    offer_briefing(block);
    offer_artifacts(block, strictness::asked_for);
    offer_layers(block);
    return;
  }
  if (!asked.prompt.empty())
    offer_artifacts(block, strictness::asked_for);
  offer_open_tasks(block);
  offer_conventions(block);
  offer_handover(block);
  offer_rules(block, block.room() / 4);
}

verdict verdict_on(const remark& each, std::string_view omitted) {
  return {each.id,    one_line(each.text), explanation(each),   std::string{fidelity(each)},
          each.skill, each.score,          std::string{omitted}};
}

}  // namespace

injection account_of(const selection& block, std::string text) {
  injection made{.block = std::move(text)};
  std::set<std::string_view> listed;
  for (const auto& said : block.chosen()) {
    listed.insert(said.id);
    made.said.push_back(verdict_on(said, {}));
  }
  for (const auto& [unsaid, why] : block.misses())
    if (why != omission::withdrawn && listed.insert(unsaid.id).second)
      made.near_misses.push_back(verdict_on(unsaid, name(why)));
  std::ranges::stable_sort(made.near_misses, std::greater{}, &verdict::score);
  return made;
}

result<injection> inject(const cue& asked, const workspace& where, const strings& expand_ids,
                         injection_mode mode) {
  GITMEM_TRY(const auto stores, storage::open_indexes(where));
  for (const auto& index : stores)
    index.freeze();
  session_log told{where, stores.empty() ? "" : asked.session};
  told.observe(asked);
  const layout form{asked};
  const auto tokens = tokens_for(asked, where.settings);
  selection block{
      asked,
      where,
      stores,
      told,
      bytes_within(tokens, injection_frame_bytes),
      [&](const remark& next, std::span<const remark> others) { return form.price(next, others); }};
  GITMEM_CHECK(offer_requested(block, expand_ids));
  fill_injection(block);

  auto text = form.render(block.chosen());
  if (const auto left_out = has_cue(asked) ? count_over_budget(block) : count_unplaced(block);
      left_out > 0)
    text += format("\n({} more left out)\n", left_out);
  if (text.size() > bytes_within(tokens, 0))
    text.clear();
  for (const auto& index : stores)
    GITMEM_CHECK(index.status());
  if (mode == injection_mode::deliver) {
    for (const auto& said : block.chosen())
      told.add(said);
    told.save();
    mark_as_having_led(block.chosen(), where);
    audit(block.chosen(), asked, where);
  }
  return account_of(block, std::move(text));
}

result<std::string> injection_block(const cue& asked, const workspace& where,
                                    const strings& expand_ids) {
  GITMEM_TRY(auto made, inject(asked, where, expand_ids, injection_mode::deliver));
  return std::move(made.block);
}

}  // namespace gitmem::recall
