#include "config/keys.hpp"

#include <algorithm>
#include <limits>

#include <re2/re2.h>

#include "config/providers.hpp"
#include "config/sync_settings.hpp"
#include "messages/base/names.hpp"

namespace gitmem::config {
namespace {

result<void> assign(bool& field, const json& value) {
  const auto word = lower(value.unquoted());
  field = contains(strings{"true", "yes", "on", "1"}, word);
  if (!field && !contains(strings{"false", "no", "off", "0"}, word))
    return fail(errc::invalid, "true or false");
  return {};
}

result<void> assign(double& field, const json& value) {
  field = (value.is_text() ? json::parse_or_null(value.text()) : value).number().value_or(-1);
  if (field < 0)
    return fail(errc::invalid, "a number of at least 0");
  return {};
}

result<void> assign(int& field, const json& value) {
  double number = 0;
  if (!assign(number, value) || number > std::numeric_limits<int>::max() ||
      number != static_cast<int>(number))
    return fail(errc::invalid, "a whole number of at least 0");
  field = static_cast<int>(number);
  return {};
}

result<void> assign(std::string& field, const json& value) {
  if (value.is_array() || value.is_object())
    return fail(errc::invalid, "one piece of text");
  field = value.unquoted();
  return {};
}

result<void> assign(strings& field, const json& value) {
  field.clear();
  for (const auto& item : value.as_list())
    if (!assign(field.emplace_back(), item))
      return fail(errc::invalid, "a piece of text, or a list of them");
  return {};
}

template <named_enum Choice>
result<void> assign(Choice& field, const json& value) {
  const auto words = names_of(Choice{});
  const auto chosen = from_name<Choice>(lower(value.text()));
  if (!chosen)
    return fail(errc::invalid, "one of {}", join({words.begin(), words.end()}, ", "));
  field = *chosen;
  return {};
}

template <class Section, class Value>
json value_of(Value Section::* member, const settings& from) {
  const Value* value = nullptr;
  if constexpr (std::same_as<Section, settings>)
    value = &(from.*member);
  else
    value = &(from.of<Section>().*member);
  if constexpr (named_enum<Value>)
    return json{name(*value)};
  else
    return json{*value};
}

template <class Section, class Value>
Value& place_of(Value Section::* member, settings& in) {
  if constexpr (std::same_as<Section, settings>)
    return in.*member;
  else
    return in.change<Section>().*member;
}

/// A member of `settings` or of one of its sections.
template <auto Member>
constexpr key::conversion field{
    [](const settings& from) { return value_of(Member, from); },
    [](const json& value, settings& into) { return assign(place_of(Member, into), value); }};

/// A project's are added to the global ones, since each keeps something out.
template <auto Member>
constexpr key::conversion patterns() {
  return {field<Member>.get, [](const json& value, settings& into) -> result<void> {
            strings added;
            GITMEM_CHECK(assign(added, value));
            for (const auto& pattern : added) {
              const RE2 compiled{pattern, RE2::Quiet};
              if (!compiled.ok())
                return fail(errc::invalid, "regular expressions in RE2's syntax, but '{}' has: {}",
                            pattern, compiled.error());
              if (RE2::PartialMatch("", compiled))
                return fail(errc::invalid, "patterns that match no empty text, but '{}' does",
                            pattern);
              add_once(place_of(Member, into), pattern);
            }
            return {};
          }};
}

constexpr key::conversion redaction_mode{
    [](const settings& from) { return json{from.redact ? "default" : "none"}; },
    [](const json& value, settings& into) -> result<void> {
      into.redact = lower(value.text()) != "none";
      if (into.redact && lower(value.text()) != "default")
        return fail(errc::invalid, "default or none");
      return {};
    }};

template <auto Member>
constexpr key::conversion provider_list{
    [](const settings& from) {
      return json::array(from.of<model_settings>().*Member,
                         [](provider each) { return name(each); });
    },
    [](const json& value, settings& into) -> result<void> {
      GITMEM_TRY(place_of(Member, into), providers_named(value));
      return {};
    }};

constexpr key::conversion embedded_fields{
    [](const settings& from) {
      return json::array(from.of<embedding_settings>().input_fields,
                         [](embedded_field each) { return name(each); });
    },
    [](const json& value, settings& into) -> result<void> {
      strings typed;
      GITMEM_CHECK(assign(typed, value));
      const auto words = join(typed, ",");
      std::vector<embedded_field> chosen;
      for (const auto word : split(words, ", []"))
        GITMEM_CHECK(assign(chosen.emplace_back(), json{word}));
      if (chosen.empty())
        return fail(errc::invalid, "a list of text, topic or scope");
      into.change<embedding_settings>().input_fields = std::move(chosen);
      return {};
    }};

constexpr key::conversion last_resort{[](const settings& from) {
                                        const auto& chosen = from.of<model_settings>().last_resort;
                                        return chosen.empty() ? json{} : json{name(chosen.front())};
                                      },
                                      provider_list<&model_settings::last_resort>.set};

template <auto Member>
constexpr key::conversion optional_text{
    [](const settings& from) { return json::text_or_null(value_of(Member, from).text()); },
    field<Member>.set};

template <auto Member>
constexpr key::conversion address{optional_text<Member>.get,
                                  [](const json& value, settings& into) -> result<void> {
                                    GITMEM_CHECK(field<Member>.set(value, into));
                                    return check_url(place_of(Member, into));
                                  }};

/// An item may also be written as `{path: PATH, name: NAME}`.
constexpr key::conversion repository_list{
    field<&git_settings::extra_repos>.get, [](const json& value, settings& into) {
      const auto spelt = [](const json& item) {
        const auto name = item["name"].text();
        return item["path"].is_text() ? json{name + (name.empty() ? "" : "=") + item["path"].text()}
                                      : item;
      };
      const auto typed = value.is_text() ? json::parse(value.text()).value_or(value) : value;
      return field<&git_settings::extra_repos>.set(
          typed.is_array() ? json::array(typed.items(), spelt) : spelt(typed), into);
    }};

/// They may also be written as `{word: [others]}`, or as lists of words.
constexpr key::conversion synonym_groups{
    field<&settings::synonyms>.get, [](const json& value, settings& into) {
      const auto typed = value.is_text() ? json::parse(value.text()).value_or(value) : value;
      const auto words = [](const json& each) { return each.text() + join(each.texts(), ","); };
      strings groups;
      for (const auto& [word, others] : typed.entries())
        groups.push_back(format("{},{}", word, words(others)));
      for (const auto& group : typed.items())
        groups.push_back(words(group));
      return field<&settings::synonyms>.set(
          groups.empty() && !typed.is_object() ? value : json{groups}, into);
    }};

using s = settings;
// clang-format off
const auto keys = std::to_array<key>({
  {"enabled", &s::enabled, "Set to false to keep hooks and the daemon out of a project"},
  {"sealed", field<&sharing_settings::sealed>, "Nothing passes between this project and others"},
  {"inject.other_projects_max_facts", field<&sharing_settings::most_lines>, "Lines from other projects at one moment; 0 for none"},
  {"promote.auto", field<&sharing_settings::promote_at_once>, "Make a rule of two projects a user rule without asking"},
  {"notes.generated_paths", field<&notes_settings::generated_paths>, "More paths that `learn` does not count, such as 'gen/' or '*.pb.go'"},
  {"notes.pending_folders", field<&notes_settings::pending_folders>, "Where `import-pending` looks, beside the projects"},
  {"hooks.tell_learned", field<&notice_settings::tells_what_was_learned>, "Show you one line when something has been learned"},
  {"hooks.ask_to_save", field<&notice_settings::asks_to_save>, "Ask agents to save what you repeat, and what solved a stubborn failure"},
  {"stats.enabled", field<&stats_settings::enabled>, "Count look-ups and decisions for `gitmem stats`"},
  {"dream.review", &s::dream_review, "Make every new fact a draft until it is accepted"},
  {"dream.lint_interval", field<&s::lint_every>, "How often a dream checks every fact"},
  {"dream.untrusted_strength_ceiling", &s::untrusted_strength_ceiling, "The most strength for a fact from an untrusted source"},
  {"dream.provider_rotation", provider_list<&model_settings::rotation>, "The providers whose models may read sessions, in order"},
  {"dream.local_model", optional_text<&model_settings::local_model>, "An Ollama model to ask after the rotation"},
  {"dream.paid_provider", last_resort, "The provider to ask when no other answers"},
  {"dream.paid_api_key", optional_text<&model_settings::last_resort_key>, "Its key, if that is not in the environment"},
  {"dream.model_judges", field<&model_settings::judges>, "Let the model judge open conflicts"},
  {"providers.timeout_seconds", field<&model_settings::timeout_seconds>, "How long a model may take over one question"},
  {"providers.retries", field<&model_settings::retries>, "How often a passing failure is tried again"},
  {"providers.daily_calls", field<&model_settings::daily_calls>, "The most questions to models in a UTC day"},
  {"providers.daily_tokens", field<&model_settings::daily_tokens>, "The most tokens to and from models in a UTC day"},
  {"decay.lambda", &s::decay_lambda, "How fast an unused fact fades, per day"},
  {"prune.threshold", &s::prune_threshold, "The retention score below which a fact is pruned"},
  {"prune.min_age_days", &s::prune_min_age_days, "No younger fact is pruned"},
  {"prune.abandon_days", &s::abandon_days, "Idle days after which an open task is abandoned"},
  {"memory.index_max_lines", &s::index_max_lines, "Rows in MEMORY.md's table"},
  {"memory.hot_tier_max_tokens", &s::hot_tier_max_tokens, "Budget of MEMORY.md's hot facts"},
  {"sessions.redaction", redaction_mode, "default, or none to store secrets as they are"},
  {"sessions.redaction_patterns", patterns<&s::redaction_patterns>(), "Your own secrets' patterns (also redaction.patterns)"},
  {"sessions.entropy_threshold", &s::entropy_threshold, "Bits a character from which a string counts as a secret"},
  {"sessions.entropy_min_length", &s::entropy_min_length, "The shortest string that entropy is measured on"},
  {"sessions.entropy_assignment_patterns", patterns<&s::entropy_assignment_patterns>(), "Further names whose assigned values are measured"},
  {"sessions.tool_output_max_kb", &s::tool_output_max_kb, "Longer tool output keeps its head and tail"},
  {"sessions.binary_cap_kb", &s::binary_cap_kb, "The largest piece of media that is kept"},
  {"sessions.retention.active_days", &s::active_days, "Idle days after which a session is archived"},
  {"sessions.archive_interval", field<&s::archive_every>, "How often the daemon archives"},
  {"skills.enabled", &s::skills_enabled, "Let skills bring facts and hints"},
  {"skills.max_directives_per_skill", &s::max_directives_per_skill, "Retrieval lines read from one skill"},
  {"skills.max_concurrent_skills", &s::max_concurrent_skills, "Skills active at once"},
  {"inject.start_max_tokens", &s::start_max_tokens, "Budget at the start of a session"},
  {"inject.prompt_max_tokens", &s::prompt_max_tokens, "Budget for a prompt"},
  {"inject.pre_tool_max_tokens", &s::pre_tool_max_tokens, "Budget before and after a tool"},
  {"inject.failure_max_tokens", &s::failure_max_tokens, "Budget after a failed command"},
  {"inject.subagent_max_tokens", &s::subagent_max_tokens, "Budget at the start of a subagent"},
  {"inject.max_concurrent_facts", &s::max_concurrent_facts, "Facts said for one prompt or tool"},
  {"inject.refresh_window_pct", &s::refresh_window_pct, "Share of the context window after which a fact may be said again"},
  {"inject.max_refreshes_per_fact", &s::max_refreshes_per_fact, "How often a session may hear a fact again"},
  {"inject.turn_token_estimate", &s::turn_token_estimate, "Tokens assumed for a turn of unknown size"},
  {"search.synonyms", synonym_groups, "Groups of words that mean the same, such as 'k8s,kubernetes' (also git.synonyms)"},
  {"search.backend", field<&embedding_settings::backend>, "fts5, or hybrid to search by meaning too"},
  {"search.embedding.provider", field<&embedding_settings::source>, "Where vectors come from: sentence-transformers (in the engine), openai, voyage or local"},
  {"search.embedding.model", optional_text<&embedding_settings::model>, "The embedding model"},
  {"search.embedding.model_version", optional_text<&embedding_settings::model_version>, "Change it when a model changes under its name"},
  {"search.embedding.api_base", address<&embedding_settings::api_base>, "The address of the embedding server, up to /v1"},
  {"search.embedding.input_fields", embedded_fields, "What of a fact is embedded: text, topic, scope"},
  {"search.embedding.candidate_limit", field<&embedding_settings::candidate_limit>, "The nearest facts and notes that a search considers"},
  {"search.embedding.min_similarity", field<&embedding_settings::min_similarity>, "The cosine below which meaning is no match"},
  {"search.embedding.timeout_seconds", field<&embedding_settings::timeout_seconds>, "How long a search waits for vectors"},
  {"search.embedding.daily_tokens", field<&embedding_settings::daily_tokens>, "The most tokens to embed in a UTC day"},
  {"telemetry.enabled", field<&telemetry_settings::enabled>, "Send counts and timings to telemetry.endpoint"},
  {"telemetry.endpoint", address<&telemetry_settings::endpoint>, "Your own collector's address"},
  {"telemetry.timeout_seconds", field<&telemetry_settings::timeout_seconds>, "How long the collector may take"},
  {"telemetry.batch_size", field<&telemetry_settings::batch_size>, "Runs that are counted before a report is sent"},
  {"bridge.enabled", &s::bridge_enabled, "Let 'bridge sync' write without being given a target"},
  {"bridge.targets", &s::bridge_targets, "The instruction files that the bridge writes"},
  {"bridge.max_facts", &s::bridge_max_facts, "Facts in a bridge block"},
  {"org", field<&sync_settings::org>, "The GitHub user or organisation that owns the memory's repositories"},
  {"dream.l2_model", optional_text<&govern_settings::l2_model>, "The model of a provider that reviews pull requests"},
  {"dream.mode", field<&sync_settings::mode>, "local; or remote or hybrid, in which shared facts are reviewed"},
  {"sync.automatic", field<&sync_settings::automatic>, "Pull when a session starts, and push when it ends"},
  {"sync.sessions", field<&sync_settings::sessions>, "share, keep (push facts only) or ask"},
  {"sync.timeout_seconds", field<&sync_settings::timeout_seconds>, "The longest that one fetch or push may take"},
  {"git.sign_commits", field<&sync_settings::sign_commits>, "Sign memory's commits with your GPG or SSH key"},
  {"git.require_signed_commits", field<&sync_settings::require_signed_commits>, "Neither make nor pull a commit without a good signature"},
  {"git.push_max_attempts", field<&sync_settings::push_max_attempts>, "Tries of a push before it is queued"},
  {"git.push_backoff_base_seconds", field<&sync_settings::push_backoff_base_seconds>, "The first pause between those tries"},
  {"git.auto_hook", field<&git_settings::auto_hook>, "Install the post-commit hook when a session starts"},
  {"git.ingest_on_commit", field<&git_settings::ingest_on_commit>, "Take in new commits without being asked"},
  {"git.max_diff_size", field<&git_settings::max_diff_size>, "Bytes of a commit's diff that are shown"},
  {"git.skip_merge_commits", field<&git_settings::skip_merge_commits>, "Count merges as noise"},
  {"git.exclude_patterns", field<&git_settings::exclude_patterns>, "Globs of files that are noise"},
  {"git.noise_keywords", patterns<&git_settings::noise_keywords>(), "Patterns of commit messages that are noise"},
  {"git.file_extensions", field<&git_settings::file_extensions>, "The files to describe; by default code and documents"},
  {"git.src_dirs", field<&git_settings::src_dirs>, "The folders to describe; by default all"},
  {"git.extra_repos", repository_list, "Other repositories to read with this one, each PATH or NAME=PATH"},
  {"daemon.idle_seconds", &s::daemon_idle_seconds, "Idle time after which the daemon leaves"},
  {"weights.trust.strength", &s::trust_strength, "Weight of strength in trust"},
  {"weights.trust.corroboration", &s::trust_corroboration, "Weight of corroboration in trust"},
  {"weights.trust.verification", &s::trust_verification, "Weight of review in trust"},
  {"weights.trust.source_type", &s::trust_source_type, "Weight of the source in trust"},
  {"weights.retention.strength", &s::retention_strength, "Weight of strength in retention"},
  {"weights.retention.recency", &s::retention_recency, "Weight of recency in retention"},
  {"weights.retention.usage_frequency", &s::retention_usage, "Weight of use in retention"},
  {"weights.retention.verification", &s::retention_verification, "Weight of review in retention"},
});
// clang-format on

constexpr auto renamed = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"redaction.patterns", "sessions.redaction_patterns"},
     {"git.synonyms", "search.synonyms"},
     {"inject.redisclose_pct", "inject.refresh_window_pct"},
     {"inject.max_redisclosures", "inject.max_refreshes_per_fact"}});

}  // namespace

json key::get(const settings& from) const {
  return std::visit(overloaded{[&](const conversion& by) { return by.get(from); },
                               [&](auto member) { return json{from.*member}; }},
                    target);
}

result<void> key::set(const json& value, settings& into) const {
  return std::visit(overloaded{[&](const conversion& by) { return by.set(value, into); },
                               [&](auto member) { return assign(into.*member, value); }},
                    target);
}

std::span<const key> all_keys() {
  return keys;
}

const key* find_key(std::string_view name) {
  const auto* found = std::ranges::find(keys, name, &key::name);
  return found == keys.end() ? nullptr : found;
}

std::string current_name(std::string_view name) {
  for (const auto& [old, today] : renamed)
    if (name == old)
      return std::string{today};
  return std::string{name};
}

}  // namespace gitmem::config
