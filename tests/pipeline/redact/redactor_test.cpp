#include "pipeline/redact/redactor.hpp"

#include <random>

#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

std::string clean(std::string_view text, const config::settings& settings = {}) {
  return must(redact::redactor::create(settings))(text);
}

/// Made at run time, so that no scanner takes this file for a leak.
std::string random_text(
    std::size_t length, unsigned seed = 1,
    std::string_view alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
  std::mt19937 random{seed};
  std::string text(length, ' ');
  for (auto& c : text)
    c = alphabet[random() % alphabet.size()];
  return text;
}

std::string pem_line(std::string_view edge) {
  return format("-----{} RSA PRIVATE KEY-----", edge);
}

TEST_CASE("a provider's token is replaced by its kind") {
  const std::vector<std::pair<std::string, std::string>> tokens{
      {"aws-key", "AKIA" + random_text(16, 1, "ABCDEFGH234567")},
      {"gcp-api-key", "AIza" + random_text(35)},
      {"anthropic-key", "sk-ant-api03-" + random_text(80)},
      {"openai-key", "sk-" + random_text(48)},
      {"openai-key", "sk-proj-" + random_text(48)},
      {"stripe-key", "sk_live_" + random_text(24)},
      {"github-token", "ghp_" + random_text(36)},
      {"github-token", "github_pat_" + random_text(70)},
      {"gitlab-token", "glpat-" + random_text(20)},
      {"slack-token", "xoxb-1234-" + random_text(24)},
      {"npm-token", "npm_" + random_text(36)},
      {"api-key", "hf_" + random_text(34)},
      {"jwt", format("eyJ{0}.eyJ{0}.{0}", random_text(20))},
      {"high-entropy", random_text(48)}};
  for (const auto& [kind, token] : tokens)
    CHECK(clean(format("use {} here", token)) == format("use [REDACTED:{}] here", kind));
}

TEST_CASE("a password is found by what stands around it") {
  for (const std::string_view place : {"export DB_PASSWORD=@@ && make",
                                       "PGPASSWORD=@@ psql",
                                       R"({"password": "@@", "user": "a"})",
                                       R"({\"client_secret\":\"@@\"})",
                                       "db:\n  password: @@\n  port: 1",
                                       "api_key = '@@'",
                                       "const apiKey: string = \"@@\";",
                                       "os.environ[\"API_TOKEN\"] = \"@@\"",
                                       "Server=db;Password=@@;Port=1",
                                       "https://x.test/a?key=1&access_token=@@&page=2",
                                       "postgres://app:@@@db/app",
                                       "redis://:@@@localhost",
                                       "tool --password @@ --verbose",
                                       "tool --api-key=@@",
                                       "mysql -u root -p@@ shop",
                                       "curl -s -u admin:@@ https://x.test",
                                       "sshpass -p '@@' ssh host",
                                       "curl -H 'Authorization: Bearer @@'",
                                       "<password>@@</password>",
                                       "machine x.test login me password @@"})
    for (const std::string_view password : {"swordfish", "tR7vQ2mPx9Lw4sKd"}) {
      const auto redacted = clean(replace_all(place, "@@", password));
      CAPTURE(redacted);
      CHECK_FALSE(contains(redacted, password));
      CHECK(redacted.starts_with(place.substr(0, place.find("@@"))));
      CHECK(redacted.ends_with(place.substr(place.find("@@") + 2)));
    }
  CHECK(clean("the password for staging is hunter22.") ==
        "the password for staging is [REDACTED:password].");
  CHECK(clean("password: Summer.Rain2024") == "password: [REDACTED:secret]");
  CHECK(clean("redis://u:pa/ss@host") == "redis://u:[REDACTED:connection-string]@host");
  CHECK(clean("amqp://u:p@ss!w@host/") == "amqp://u:[REDACTED:connection-string]@host/");
}

TEST_CASE("a secret is found in manifests, source code, Markdown and the options of tools") {
  for (const std::string_view place : {"- name: DB_PASSWORD\n  value: @@\n",
                                       R"({"name": "API_KEY", "value": "@@"})",
                                       R"(<add key="ApiKey" value="@@" />)",
                                       "ENV DB_PASSWORD @@",
                                       "DB_PASSWORD_ADMIN=@@",
                                       "DB_PW=@@",
                                       "psk=\"@@\"",
                                       "define('DB_PASSWORD', '@@');",
                                       "process.env.JWT_SECRET || '@@'",
                                       "source.setPassword(\"@@\");",
                                       "const char password[] = \"@@\";",
                                       "app.secret_key = b'@@'",
                                       "get(url, auth=('bob', '@@'))",
                                       "**Password:** @@",
                                       "Password: `@@`",
                                       "| password | @@ |",
                                       "root:@@@tcp(db:3306)/shop",
                                       "https://x.test/a?sv=1&sig=@@",
                                       "Authorization: @@",
                                       "Ocp-Apim-Subscription-Key: @@",
                                       "curl -b 'session=@@'",
                                       "echo '@@' | docker login --password-stdin",
                                       "echo @@ | sudo -S make",
                                       "gh secret set DEPLOY --body @@",
                                       "keytool -list -storepass @@",
                                       "sqlcmd -U sa -P @@",
                                       "redis-cli -h db AUTH @@",
                                       "page.fill('#password', '@@')",
                                       "password: |\n  @@\n",
                                       "requirepass @@"}) {
    const auto redacted = clean(replace_all(place, "@@", "7wintergreen41sunshine"));
    CAPTURE(redacted);
    CHECK_FALSE(contains(redacted, "wintergreen"));
    CHECK(clean(redacted) == redacted);
  }
}

TEST_CASE("hexadecimal is a secret where it is a service's key, or follows a label in columns") {
  const auto digits = random_text(32, 1, "0123456789abcdef");
  for (const std::string_view place :
       {"weather_key = \"@@\"", "const mapsKey = '@@';", "algolia-key: @@", "Token      @@"})
    CHECK_FALSE(contains(clean(replace_all(place, "@@", digits)), digits));
  for (const std::string_view place :
       {"cache_key = \"@@\"", "publicKey: '@@'", "rowKey: '@@'", "gpg_key: @@", "fix-token    @@",
        "fix token    src/oauth2/@@", "s3_key = \"uploads/@@.png\"", "<li key=\"@@\">"})
    CHECK(contains(clean(replace_all(place, "@@", digits)), digits));
}

TEST_CASE("known values go whole, also where they overlap or redaction is off") {
  for (const bool by_shape : {true, false}) {
    const auto redacted = must(
        redact::redactor::create({.redact = by_shape}, {"plain old", "old words", "stored-s"}));
    const auto once = redacted("Say plain old words, or old words.");
    CHECK(once == "Say [REDACTED:stored-secret], or [REDACTED:stored-secret].");
    CHECK(redacted(once) == once);
  }
}

TEST_CASE("a private key goes whole, also when it is cut short or escaped") {
  const auto body = format("{0}\n{0}\nQq==", random_text(64));
  const auto key = format("{}\n{}\n{}", pem_line("BEGIN"), body, pem_line("END"));
  CHECK(clean("a\n" + key + "\nb") == "a\n[REDACTED:private-key]\nb");
  CHECK(clean(replace_all(key, "\n", "\\n")) == "[REDACTED:private-key]");
  CHECK(clean(pem_line("BEGIN") + "\n" + random_text(64) + "\nand so on") ==
        "[REDACTED:private-key]\nand so on");
  CHECK(clean(body + "\n" + pem_line("END")) == "[REDACTED:private-key]");
}

TEST_CASE("placeholders, hashes, ids, paths and code pass unchanged") {
  for (
      const auto& text : strings{
          R"(if apiKey == "" use <TOKEN>)",
          "TOKEN=$(gh auth token) PASSWORD=${DB_PASSWORD} SECRET=$OTHER API_KEY=your_key_here",
          "token: ${{ secrets.GITHUB_TOKEN }}",
          "postgres://user:<password>@host:5432/db and http://localhost:8080/@scope/pkg",
          "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
          "123e4567-e89b-12d3-a456-426614174000 01MAQ2DXG9JKJ8ABV0XNMBZ3S6",
          "toolu_01" + random_text(30), "\"integrity\": \"sha512-" + random_text(86) + "==\"",
          "example.test/mod v1.2.0 h1:" + random_text(43) + "=",
          "/var/folders/zx/k3j9q8w7_b2/T/TestHTTP2ServerQuicklyJumps4021/001/config.yaml",
          "password = request.form[\"password\"]\ntoken := lexer.Next()\nsecret: string;",
          "connect(user=user, password=password, api_key=self.api_key)",
          "password: SecretStr\nuse password sha256 hashing",
          "max_tokens: 1500\n--- PASS: TestLogin2 (0.01s)\nPWD=/home/me/shop",
          "password: \"Password is required\"",
          R"("next-auth": "5.0.0-beta.25", "generate-password": "^1.7.1", credentials: "same-origin")",
          "- name: PASSWORD_MIN_LENGTH\n  value: \"8\"\nSECRET_NAME=shop-tls-2024",
          "Use a Bearer token; the password is required. Pass --token to log in.",
          "task-runner-configuration-for-the-build and mkdir -p build"})
    CHECK(clean(text) == text);
}

TEST_CASE("the user's own patterns apply, and unusable ones are refused") {
  CHECK(clean("see ACME-1234.", {.redaction_patterns = {R"(ACME-\d+)"}}) ==
        "see [REDACTED:custom].");
  CHECK(clean("[REDACTED:jwt] RED", {.redaction_patterns = {"RED"}}) ==
        "[REDACTED:jwt] [REDACTED:custom]");
  CHECK(redact::redactor::create({.redaction_patterns = {"("}}).error().message == has{"'('"});
  CHECK(redact::redactor::create({.redaction_patterns = {"a*"}}).error().message == has{"empty"});
  CHECK(clean("PASSWORD=swordfish", {.redact = false}) == "PASSWORD=swordfish");
}

TEST_CASE("a token is found among any bytes, and a second pass changes nothing") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const auto token = "ghp_" + random_text(36, seed);
    const auto noise = [&](unsigned salt) {
      return random_text(seed % 40, seed + salt, "ak ey=:\"'\\\n\xff\xc3/@-");
    };
    const auto once = clean(noise(1) + token + noise(2));
    CAPTURE(once);
    CHECK_FALSE(contains(once, token.substr(4, 12)));
    CHECK(clean(once) == once);
  }
}

TEST_CASE("redacting again changes nothing, however secrets and their labels run together") {
  const strings pieces{"password",
                       "token",
                       "API_KEY",
                       "secret",
                       "pw",
                       "Bearer",
                       "--token",
                       "=",
                       ": ",
                       " is ",
                       " ",
                       "\n",
                       "\"",
                       "'",
                       "://",
                       "@",
                       "app:",
                       "\\n",
                       "/",
                       "\x1b[31m",
                       "hunter22",
                       "curl -u ",
                       "mysql -p",
                       "OPS-12",
                       "[",
                       "]",
                       "<private>",
                       "</private>",
                       "old words",
                       "sk-",
                       random_text(24),
                       random_text(40, 2)};
  const auto redacted =
      must(redact::redactor::create({.redaction_patterns = {R"(OPS-\d+)"}}, {"old words"}));
  std::mt19937 random{5};
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 14; count > 0; --count)
      text += pieces[random() % pieces.size()];
    const auto once = redacted(text);
    CAPTURE(text);
    REQUIRE(redacted(once) == once);
  }
}

TEST_CASE("a password is found a few words after its label") {
  for (const std::string_view place :
       {"keystore pw in case you want it: @@", "the db password (staging only) is @@.",
        "Passphrase for the backup key, should it ask: @@", "sudo pw on that box - @@ and thanks",
        "sign in as admin / @@", "creds: deploy / @@"})
    for (const auto* password : {"Lark5pur!x", "larkspur4471", "lark*spur", "tin-lark-spur-oak"})
      CHECK(clean(replace_all(place, "@@", password)) ==
            replace_all(place, "@@", "[REDACTED:password]"));
  for (const auto* text : {"wifi pw for the office: larkspur", "the password is \"larkspur\"",
                           "gitmem secret set vault larkspur", "The password is larkspur.",
                           "the pw for staging is just larkspur, so try again"})
    CHECK_FALSE(contains(clean(text), "larkspur"));
  for (const auto* text :
       {"the password reset form is broken", "password hashing is argon2id.",
        "Password checks moved to: src/auth/v2.ts", "the password column was added in: v1.12.0",
        "password rules are tracked in: AUTH-1234", "log in with Google and GitHub",
        "It fails if the password is wrong.", "once a passphrase is given, it is hashed",
        "The password is optional", "the password is kept in the vault."})
    CHECK(clean(text) == text);
}

TEST_CASE("skimming a block finds tokens, assignments and known values") {
  const auto redacted = must(redact::redactor::create({}, {"old words"}));
  CHECK(redacted.skimming(format("- Say old words\n- Use ghp_{}\n- Set DB_PASS=sunny\n- Fine",
                                 random_text(36))) ==
        "- Say [REDACTED:stored-secret]\n- Use [REDACTED:github-token]\n"
        "- Set DB_PASS=[REDACTED:secret]\n- Fine");
}

TEST_CASE("private tags hide what they enclose, also when nested") {
  CHECK(clean("a <private>b <Private>c</private> d</PRIVATE> e <private>f</private>") ==
        "a [REDACTED:private] e [REDACTED:private]");
  CHECK(clean("<private>a <private>b</private> c") == "[REDACTED:private] c");
  CHECK(clean("user <private> signed in") == "user <private> signed in");
}

TEST_CASE("a variable is known also after a diff's sign or an escaped line end") {
  for (const auto* lead : {"-", "+", R"(A=1\n)"})
    for (const auto* name : {"DB_PASSWORD", "GH_TOKEN", "PGPASS", "API_KEY"})
      CHECK(clean(format("{}{}=sun_shine", lead, name)) ==
            format("{}{}=[REDACTED:secret]", lead, name));
}

}  // namespace
}  // namespace gitmem::test
