#include "pipeline/redact/values.hpp"

#include <algorithm>
#include <cmath>

#include <re2/re2.h>

#include "messages/base/text.hpp"

namespace gitmem::redact {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

bool is(std::string_view text, const re2::LazyRE2& shape) {
  return RE2::FullMatch(text, *shape);
}

/// How sure a name makes it that its value is a secret.
enum class name_weight { none, faint, weak, strong, password };

name_weight weigh(std::string_view name) {
  // A bare "pass" is a test's verdict, and a bare "pwd" a folder.
  static const re2::LazyRE2 password{
      R"((?i:.*pass(?:word|wd|phrase).*|.+[_.-](?:pass|pwd?)|(?:pg|ssh)pass)|.*[a-z](?:Pass|Pwd)|Pwd)"};
  static const re2::LazyRE2 harmless{
      R"((?i).*(?:pub(?:lic|lishable)?|page|next|continuation|cancel\w*|idempotency|cache|primary|)"
      R"(foreign|sort|partition)[_.-]?(?:key|token))"};
  static const re2::LazyRE2 strong{
      R"((?i:.*(?:secret|credential|(?:api|access|private|account|signing|encryption|master|)"
      R"(license|client|auth|subscription|functions|preshared)[_.-]?key|)"
      R"((?:api|access|auth|refresh|bot|session)[_.-]?token).*|(?:.*[_.-])?psk)|)"
      R"([A-Z0-9_]*TOKEN[A-Z0-9_]*)"};
  static const re2::LazyRE2 weak{R"((?i:.*token.*|(?:.*[_.-])?auth)|pass|[A-Z0-9_]+_KEY)"};
  static const re2::LazyRE2 faint{R"(.*[a-z0-9](?:[_-]key|Key))"};
  static const re2::LazyRE2 digest_or_fingerprint{
      R"((?i).*(?:object|blob|s3|file|row|record|item|hash|dedupe?|lookup|lock|commit|build|gpg|pgp|)"
      R"(apt)[_-]?key)"};
  return is(name, password)                ? name_weight::password
         : is(name, harmless)              ? name_weight::none
         : is(name, strong)                ? name_weight::strong
         : is(name, weak)                  ? name_weight::weak
         : is(name, digest_or_fingerprint) ? name_weight::none
         : is(name, faint)                 ? name_weight::faint
                                           : name_weight::none;
}

/// Words about a secret, or the place where it is kept.
bool names_a_secret(std::string_view value) {
  static const re2::LazyRE2 about{
      R"((?i:(?:(?:the|a|my|new|old|user|db|api|access|auth)[ _-]?)?(?:pass(?:word|wd)?|pwd?|secret|)"
      R"(token|key)s?|[a-z ]* (?:password|secret|token|key)(?:[ :.][a-z :.]*)?|)"
      R"((?:password|secret|token|key) [a-z0-9 :.]*)|)"
      R"([A-Z_]+_(?:PASSWORD|SECRET|TOKEN|KEY)|(?:~|\.\.?)/\S*|/[a-z]+/[\w./-]*|)"
      R"((?:https?|op|vault|file)://\S*|arn:\S+)"};
  return is(value, about);
}

/// A package's version, as of `next-auth`, or what `fetch` does with `credentials`.
bool is_common_setting(std::string_view value) {
  static const re2::LazyRE2 setting{
      R"([~^]?\d{1,3}\.\d{1,4}\.\d{1,3}(?:-[a-z]+[.\d]*)?|same-origin|include)"};
  return is(value, setting);
}

bool is_code(std::string_view value) {
  static const re2::LazyRE2 code{
      R"([&*!(]*[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*!?(?:[(\[{].*|<.*>.*)|)"
      R"([&*!]*[A-Za-z_]\w{0,24}(?:(?:\??\.|::|->)[A-Za-z_]\w{0,40})+!?|)"
      R"([&*]?(?:[A-Za-z]+\d{0,2}_)+[A-Za-z]+|[&*]?[A-Z]?[a-z]+(?:\d{0,2}[A-Z]+[a-z]{2,})+|)"
      R"(&?(?i:str|string|bytes|bool|boolean|int|number|text|any|unknown|object|await|new|)"
      R"(function|async|required|optional|hidden|write|read|inherit|include|omit))"};
  return is(value, code);
}

bool ends_line(std::string_view rest) {
  const auto next = rest.find_first_not_of(" \t\r");
  return next == std::string_view::npos || rest[next] == '\n' || rest[next] == '#';
}

/// An unquoted value ends where the shell's next command, or a query's next field, starts.
std::string_view bare_value(std::string_view value) {
  static const re2::LazyRE2 next_field{R"(&&|\\n|[&;,][A-Za-z_][\w.-]*=|[,;)}\]\\]+$)"};
  re2::StringPiece end;
  return next_field->Match(value, 0, value.size(), RE2::UNANCHORED, &end, 1)
             ? value.substr(0, static_cast<std::size_t>(end.data() - value.data()))
             : value;
}

/// Whether a value without quotes is data, as in a shell or a settings file, and not code or prose.
bool is_bare_data(const assignment& found, std::string_view value) {
  static const re2::LazyRE2 variable_or_flag{R"([A-Z0-9_]+|--.*)"};
  static const re2::LazyRE2 call_or_member{R"([A-Za-z_.]+[(\[].*|[a-z]+\.[A-Za-z_.]+)"};
  if (found.joint == "=" && is(found.name, variable_or_flag))
    return !is(value, call_or_member);
  // In a settings file, `Summer.Rain2024` is a password, although it could be code.
  static const re2::LazyRE2 capitalised{R"([A-Z][a-z]+(?:[A-Z][a-z]+)+\d*|[A-Z][\w.]*\d)"};
  static const re2::LazyRE2 type{R"(.*(?:Str|String|Bytes|Token|Type|Field|Key|Provider))"};
  if (is_code(value) && (!is(value, capitalised) || is(value, type)))
    return false;
  if (is_random_literal(value))
    return true;
  const auto after = found.value.substr(value.size());
  if (found.joint == "=")
    return !after.starts_with(',') && !after.starts_with(')');
  constexpr std::size_t shortest_word = 6;
  return value.size() >= shortest_word && after.empty() &&
         (ends_line(found.rest) || found.rest.starts_with(" -"));
}

/// Neither a word nor a file, a version, a place, an address or a name in code.
bool is_unusual_literal(std::string_view value) {
  static const re2::LazyRE2 ordinary{
      R"(.*/.*|.*\.[a-z]{1,4}(?::\d+)*|-.*|[vV]?\d[\d.:T-]*\w?|[A-Z][A-Z\d]*(?:[_-][A-Z\d]+)+|)"
      R"([*_].*[*_]|(?i:(?:sha|md|aes|argon|pbkdf|base|utf|x|ed|rsa)-?\d+[\w-]*))"};
  static const re2::LazyRE2 with_signs{R"([\w.-]*[A-Za-z][\w.-]*[!@#$%^&*+~][\w!@#$%^&*+~.-]+|)"
                                       R"([a-z]{3,}(?:-[a-z]{3,}){2,})"};
  return !is(value, ordinary) &&
         (is_random_literal(value) || (is(value, with_signs) && !is_placeholder(value)));
}

/// A participle, an adjective or an adverb, by its ending or because it is a usual one.
bool is_remark(std::string_view word) {
  static const re2::LazyRE2 remark{
      R"((?i)[a-z]+(?:ed|ing|ly|[ai]ble|al|ive|ous|less|ful|[ae]nt|[ao]ry|ic|wn|where|thing)|)"
      R"((?:in|un|non|re)?(?:correct|valid|secure|safe|set|sent|read|kept|lost|given|taken|chosen|)"
      R"(hidden|stolen|broken|written|forgotten|empty|blank|wrong|right|weak|strong|short|long|)"
      R"((?:weak|strong|short|long)er|simple|complex|unique|random|plain|clear|(?:plain|clear)text|)"
      R"(private|fine|good|okay|stale|ready|gone|done|here|there|above|below|enough|again|truthy|)"
      R"(falsy|default|same|yours|mine|that|this|what))"};
  return is(word, remark);
}

}  // namespace

bool passes(value_check check, std::string_view value) {
  switch (check) {
    case value_check::literal:
      return !is_placeholder(value);
    case value_check::random:
      return is_random_literal(value);
    case value_check::unusual:
      return is_unusual_literal(value);
    case value_check::word:
      return !is_placeholder(value) && !names_a_secret(value) && !is_code(value) &&
             !is_remark(value);
    default:
      return true;
  }
}

std::string_view unquoted(std::string_view value) {
  for (const std::string_view quote : {"\\\"", "\"", "'"})
    if (value.size() >= 2 * quote.size() && value.starts_with(quote) && value.ends_with(quote))
      return value.substr(quote.size(), value.size() - 2 * quote.size());
  return value;
}

bool is_placeholder(std::string_view value) {
  static const re2::LazyRE2 placeholder{
      R"((?s)\W*|\\?\$(?:[({].*|[A-Z_][A-Z0-9_]*|[A-Za-z_:]+|\d)\W*|<.*>\W*|<[\w-]+|\[.*\]\W*|\{.*\}\W*|)"
      R"(\{\{.*|%\(?\w+[%)]?\w?|#\{.*|.*(?:\[REDACTED|\$\{|\*\*\*|\.\.\.|…).*|)"
      R"((?i:(?:[a-z]+[_-])*(?:your|replace|insert|example|placeholder|dummy|redacted|x{3,}))"
      R"((?:[_ -][a-z_ -]*)?|change_?me|todo|true|false|null|none|nil|undefined|yes|no))"};
  return is(value, placeholder);
}

bool is_random_literal(std::string_view value) {
  return std::ranges::any_of(value, is_digit) &&
         std::ranges::any_of(value, [](char c) { return is_lower(c) || is_upper(c); }) &&
         !is_placeholder(value) && !is_code(value) && !names_a_secret(value);
}

std::string_view assigned_secret(assignment found) {
  // A diff's minus, or the letter of an escaped line end, clings to a variable's name.
  static const re2::LazyRE2 with_lead{R"([-nt][A-Z][A-Z0-9_]+)"};
  if (is(found.name, with_lead))
    found.name.remove_prefix(1);
  const auto weight = weigh(found.name);
  // The value of `==`, `::` or `:=` with a space missing starts with the operator's second half.
  if (weight == name_weight::none || found.value.starts_with('=') || found.value.starts_with(':'))
    return {};
  const bool quoted = unquoted(found.value).size() != found.value.size();
  const auto value = quoted ? unquoted(found.value) : bare_value(found.value);
  if (is_placeholder(value) || names_a_secret(value) || is_common_setting(value) ||
      !(quoted || is_bare_data(found, value)))
    return {};
  if (weight == name_weight::password)
    return value;
  // Most such keys name an object or a row, and have words or separators in them.
  static const re2::LazyRE2 long_and_unbroken{"[A-Za-z0-9]{32,}"};
  if (weight == name_weight::faint)
    return is(value, long_and_unbroken) && is_random_literal(value) ? value : std::string_view{};
  constexpr std::size_t shortest_strong = 6;
  constexpr std::size_t shortest_weak = 12;
  const bool secret = weight == name_weight::strong
                          ? value.size() >= shortest_strong
                          : value.size() >= shortest_weak && is_random_literal(value);
  return secret && !contains(value, " ") ? value : std::string_view{};
}

bool may_hold_a_secret(std::string_view text) {
  constexpr std::size_t shortest = 8;
  return std::ranges::any_of(split(text), [](std::string_view word) {
    const bool is_id = word.starts_with('[') && word.ends_with(']');
    const auto has = [&](auto sort) { return std::ranges::any_of(word, sort); };
    return contains(word, "=") || (contains(word, "://") && contains(word, "@")) ||
           (word.size() >= shortest && !is_id &&
            ((has(is_digit) && (has(is_lower) || has(is_upper))) ||
             contains(lower(word), "password")));
  });
}

double entropy(std::string_view text) {
  std::array<std::size_t, 256> counts{};
  for (const unsigned char byte : text)
    ++counts[byte];
  double bits = 0;
  for (const auto count : counts)
    if (const auto share = static_cast<double>(count) / static_cast<double>(text.size()); count > 0)
      bits -= share * std::log2(share);
  return bits;
}

bool looks_generated(std::string_view before, std::string_view run) {
  // In random base62, 44 of 100 neighbours start a new "word"; in names and paths, under 25.
  std::size_t breaks = 0;
  for (std::size_t n = 1; n < run.size(); ++n)
    if (const char last = run[n - 1], c = run[n];
        (is_upper(c) && (is_lower(last) || is_digit(last))) || (is_lower(c) && is_digit(last)) ||
        (is_digit(c) && (is_lower(last) || is_upper(last))))
      ++breaks;
  if (breaks * 100 < run.size() * 26)
    return false;
  static const re2::LazyRE2 id{
      R"((?:sha\d+-|(?:toolu|srvtoolu|call|msg|req|resp|ses|prt|rs|fc|run|asst|thread|cus|price|)"
      R"(prod|sub|evt|pi|pk|[A-Z]{1,5})_|chatcmpl-|AAAA[BCE]).*|)"
      R"(.*(?:[a-z0-9]{20}|[A-Z0-9]{20}|[0-9a-f]{8}-[0-9a-f]{4}-|/[a-z_-]{3,}/[a-z_-]{3,}/).*)"};
  static const re2::LazyRE2 digest{
      R"((?is).*(?:h1:|sha-?\d+|md5|hash|digest|checksum|integrity|etag|[_ "]id)\W{0,4})"};
  constexpr std::size_t context = 24;
  // Long base64, such as an encoded file, holds single-case stretches by chance.
  constexpr std::size_t longest_id = 200;
  const bool in_path = contains(run, "/") && (before.ends_with('.') || before.ends_with('~'));
  return !in_path && !is(run.substr(0, longest_id), id) && !is(tail_bytes(before, context), digest);
}

}  // namespace gitmem::redact
