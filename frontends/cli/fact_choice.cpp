#include "frontends/cli/fact_choice.hpp"

#include "frontends/cli/fact_output.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/edit/picking.hpp"
#include "pipeline/text/periods.hpp"

namespace gitmem::cli {

void fact_choice::declare(options& flags) {
  const bool restores = pool_ == among::forgotten;
  flags.value("--fact", ids_, "A fact's id, or any unique part of it; may be repeated");
  flags.value("ID", ids_, "The same as --fact");
  flags.value("--topic", topic_, "Every fact of this topic");
  flags.value("--kind", kind_, "Only facts of this kind");
  flags.value("--matching", words_, "Only facts that have all these words");
  flags.flag("--learned", only_learned_, "Only facts that dreams found");
  flags.value("--since", since_,
              restores ? "Only those forgotten from this date on" : "Only facts from this date on");
  flags.value("--until", until_,
              restores ? "Only those forgotten up to this date" : "Only facts up to this date");
  flags.flag("--dry-run", dry_run_, "Show the facts, and change nothing");
  flags.flag("--yes,-y", yes_, "With filters, go ahead without asking");
}

bool fact_choice::has_filters() const {
  return kind_ || !words_.empty() || only_learned_ || !since_.empty() || !until_.empty();
}

std::optional<std::string> fact_choice::single_id() const {
  return ids_.size() == 1 && topic_.empty() && !has_filters() && !dry_run_
             ? std::optional{ids_.front()}
             : std::nullopt;
}

std::optional<std::string> fact_choice::whole_topic() const {
  return ids_.empty() && !topic_.empty() && !has_filters() && !dry_run_ ? std::optional{topic_}
                                                                        : std::nullopt;
}

result<std::vector<fact>> fact_choice::find(const reading& known) const {
  if (!ids_.empty() && (has_filters() || !topic_.empty()))
    return fail(errc::usage, "give either ids or filters, and not both");
  if (ids_.empty() && !has_filters() && topic_.empty())
    return fail(errc::usage,
                "name the facts to {}, either by their ids or with filters such as --matching",
                verb_);
  GITMEM_TRY(const auto since, text::read_period("--since", since_, known.where.now));
  GITMEM_TRY(const auto until, text::read_period("--until", until_, known.where.now));
  const edit::fact_filter filter{ids_,
                                 topic_,
                                 words_,
                                 kind_,
                                 only_learned_,
                                 since ? since->from : timestamp::min(),
                                 until ? until->until : timestamp::max()};
  return pool_ == among::forgotten ? edit::pick_forgotten(filter, known.where)
                                   : edit::pick_active(filter, known.memory, known.where);
}

result<void> fact_choice::act_on_each(
    context& here, const std::function<result<edit_report>(const std::string&)>& act) const {
  GITMEM_TRY(const auto known, here.read());
  GITMEM_TRY(const auto facts, find(known));
  if (facts.empty())
    return fail(errc::not_found, "no fact matches, so there is nothing to {}", verb_);
  if (!here.wants_json)
    print_facts(here.out, facts);
  if (dry_run_) {
    if (here.wants_json)
      here.out.print(encoded_as<rival_view>(facts));
    return {};
  }
  const auto what = format("{} {}", verb_, counted(facts.size(), "fact"));
  if (ids_.empty() && !yes_ && (here.wants_json || !here.out.ask(format("Really {}?", what))))
    return fail(errc::cancelled, "nothing was changed; add --yes to {}", what);
  std::vector<fact_change> changes;
  strings done;
  for (const auto& item : facts)
    if (const auto report = act(item.id)) {
      changes.push_back(report->changes.front());
      done.emplace_back(short_id(item.id));
    } else {
      here.out.note(format("Error: {}: {}", short_id(item.id), report.error().message));
      here.failed = true;
    }
  if (here.wants_json)
    here.out.print(encoded(changes));
  else if (here.notices.empty())
    here.out.note(format("Done: {} of {}.{}", done.size(), facts.size(),
                         verb_ == "forget" && !done.empty()
                             ? format(" 'gitmem restore {}' brings them back.", join(done, " "))
                             : ""));
  return {};
}

}  // namespace gitmem::cli
