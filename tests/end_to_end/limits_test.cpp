#include "config/limits.hpp"

#include <re2/re2.h>
#include <zstd.h>

#include "config/yaml.hpp"
#include "frontends/engine_client/protocol.hpp"
#include "pipeline/capture/lines.hpp"
#include "pipeline/capture/tool_calls.hpp"
#include "pipeline/shell/command.hpp"
#include "storage/os/gzip.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string whole;
  for (; times > 0; --times)
    whole += text;
  return whole;
}

std::string nested(std::size_t levels) {
  return repeated("[", levels) + repeated("]", levels);
}

template <class T>
std::string refusal_of(const result<T>& outcome) {
  return outcome ? "it was taken" : outcome.error().message;
}

std::map<std::string, std::string> pairs_in(const std::string& text, const RE2& pattern) {
  std::map<std::string, std::string> pairs;
  re2::StringPiece rest{text};
  for (std::string name, value; RE2::FindAndConsume(&rest, pattern, &name, &value);)
    pairs[name] = value;
  return pairs;
}

TEST_CASE("the manual states every limit with its value") {
  auto in_code = pairs_in(read(source_path("config/limits.hpp")), R"((\w{3,}) = (\d[^;]*);)");
  for (auto& [name, value] : in_code)
    value = replace_all(replace_all(value, "'", ","), " * ", " ");
  auto in_manual =
      pairs_in(read(source_path("docs/reference/limits.md")), R"(\| `(\w+)` \| (\d[^|]*) \|)");
  CHECK(in_manual.size() == in_code.size());
  for (const auto& limit : in_code)
    CHECK_MESSAGE(lower(in_manual[limit.first]) == limit.second, limit.first);
}

TEST_CASE_FIXTURE(sandbox, "a hook past a limit says nothing, and leaves the cause") {
  remember("Use pnpm for installs");
  for (const auto& payload :
       {std::string(limits::hook_payload + 1, ' '), nested(limits::nesting + 1)}) {
    const auto hook = call({"hooks", "claude-code", "session-start"}, payload);
    CHECK(hook.exit_code == 0);
    CHECK(hook.out.empty());
  }
  const auto causes = read(umx / "state/hooks/failures.jsonl");
  CHECK(causes == has{"limit of 32 MB"});
  CHECK(causes == has{"more than 200 levels"});
}

TEST_CASE_FIXTURE(sandbox, "the MCP server goes on after a message past a limit") {
  const std::string ping = R"({"id":7,"method":"ping"})";
  const auto batch_of = [&](std::size_t size) {
    return '[' + join(strings(size, ping), ",") + ']';
  };
  const auto output =
      run({"mcp"}, join({std::string(limits::mcp_message + 1, 'x'), nested(limits::nesting + 1),
                         batch_of(limits::mcp_batch + 1), batch_of(limits::mcp_batch)},
                        "\n"));
  const auto replies = lines_of(output);
  REQUIRE(replies.size() == 4);
  CHECK(replies[0] == has{"limit of 16 MB"});
  CHECK(replies[1] == has{"more than 200 levels"});
  CHECK(replies[2] == has{"100 messages at most"});
  CHECK(must(json::parse(replies[3])).items().size() == limits::mcp_batch);
}

TEST_CASE_FIXTURE(sandbox, "a command past a limit names it, and changes nothing") {
  remember("Use pnpm for installs");
  const auto before = git(memory, {"rev-parse", "HEAD"});
  const auto refusal = [&](const strings& arguments, std::size_t file_size) {
    write(project / "big", "");
    fs::resize_file(project / "big", file_size + 1);
    const auto refused = call(arguments, std::string(limits::secret + 1, 'x'));
    CHECK(refused.exit_code == 1);
    return refused.err;
  };
  CHECK(refusal({"remember", std::string(limits::fact_characters + 1, 'x')}, 0) == has{"2000"});
  CHECK(refusal({"secret", "set", "key"}, 0) == has{"limit of 1 MB"});
  CHECK(refusal({"learn", "--from-json", "big"}, limits::note_record) == has{"limit of 1 MB"});
  CHECK(refusal({"handover", "write", "--file", "big"}, limits::handover) == has{"limit of 1 MB"});
  CHECK(refusal({"blob", "store", "big"}, limits::blob) == has{"limit of 256 MB"});
  CHECK(refusal({"collect", "--tool", "x", "--file", "big"}, limits::collected) ==
        has{"limit of 64 MB"});
  CHECK(refusal({"capture", "amp", "--file", "big"}, limits::transcript_document) ==
        has{"limit of 256 MB"});
  CHECK(git(memory, {"rev-parse", "HEAD"}) == before);
}

TEST_CASE_FIXTURE(sandbox, "a fact file past its limit is named and left as it is") {
  remember("Use pnpm for installs");
  const auto content = "- Use tabs" + repeated("\n", limits::fact_file_lines + 1);
  write(memory / "facts/topics/long.md", content);
  CHECK(run({"search", "pnpm"}) == has{"Use pnpm"});
  CHECK(call({"doctor"}).out == has{"more than 250000 lines"});
  remember("Use spaces", {"--topic", "long"});
  CHECK(read(memory / "facts/topics/long.part-2.md") == has{"Use spaces"});
  CHECK(read(memory / "facts/topics/long.md").size() == content.size());
}

TEST_CASE("a frame is refused by its stated length") {
  constexpr auto size = limits::daemon_frame + 1;
  std::string received{reinterpret_cast<const char*>(&size), sizeof size};
  CHECK(refusal_of(engine_client::take_call(received)) == has{"limit of 512 MB"});
}

TEST_CASE("a repeated JSON key keeps its first place and its last value") {
  CHECK(must(json::parse(R"({"b":1,"a":[{},2.5],"b":{"c":null}})")).dump() ==
        R"({"b":{"c":null},"a":[{},2.5]})");
  CHECK(json::parse(nested(limits::nesting)));
  CHECK(refusal_of(json::parse("[1,]")) == has{"at byte 4"});
  CHECK(refusal_of(json::parse("1e999")) == has{"out of range"});
}

TEST_CASE("YAML is measured by what its aliases stand for") {
  const auto fat = format("a: &a {}\nb: [{}1]", repeated("x", limits::kb), repeated("*a,", 2048));
  CHECK(refusal_of(config::parse_yaml(fat)) == has{"limit of 2 MB"});
  CHECK(refusal_of(config::parse_yaml(std::string(limits::yaml_text + 1, '#'))) == has{"2 MB"});
  for (const auto levels : {limits::nesting + 2, limits::nesting * 20})
    CHECK(refusal_of(config::parse_yaml(nested(levels))) == has{"200 levels"});
}

TEST_CASE("a compressed file may not expand without end") {
  const std::string zeros(limits::mb, '\0');
  constexpr auto pieces = 2 * limits::small_file / limits::mb;
  CHECK(refusal_of(storage::gunzip(repeated(storage::gzip(zeros), pieces))) == has{"expands"});

  std::string packed(limits::kb, '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), zeros.data(), zeros.size(), 1));
  const temp_folder folder;
  write(folder.path() / "log.zst", repeated(packed, pieces));
  const auto go_on = [](const capture::line&) { return capture::then::go_on; };
  CHECK(refusal_of(capture::for_each_line(folder.path() / "log.zst", 0, go_on)) == has{"expands"});
}

TEST_CASE("a compressed file that is cut short is named, and a whole one of any size is not") {
  const temp_folder folder;
  const auto file = folder.path() / "log.zst";
  const auto go_on = [](const capture::line&) { return capture::then::go_on; };
  for (const auto size : {std::size_t{10}, 32 * limits::kb, limits::mb}) {
    const std::string content(size, '\n');
    std::string packed(ZSTD_compressBound(size), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), size, 1));
    write(file, packed);
    CHECK(capture::for_each_line(file, 0, go_on).has_value());
    write(file, packed + packed.substr(0, packed.size() - 1));
    CHECK(refusal_of(capture::for_each_line(file, 0, go_on)) == has{"cut short"});
  }
}

TEST_CASE("a tool call lists only so many files") {
  std::string patch = "*** Begin Patch";
  for (std::size_t n = 0; n <= limits::paths_of_a_call; ++n)
    patch += format("\n*** Add File: {}", n);
  capture::document parser;
  const auto described = capture::describe_call("apply_patch", parser.parse(json{patch}.dump()));
  CHECK(described.paths.size() == limits::paths_of_a_call);
  CHECK(described.content == patch);
}

TEST_CASE("a command line takes memory in proportion to its length") {
  CHECK(shell::parse(repeated("a ", limits::shell_words + 1)).at(0).words.size() ==
        limits::shell_words);
  const auto name = repeated("x", 64 * limits::kb);
  const auto many = repeated("a;", 1000);
  for (const auto& line :
       {format("cd {}; {}", name, many), format("A={} bash -c '{}'", name, many)}) {
    const auto commands = shell::parse(line);
    REQUIRE(commands.size() == 1000);
    CHECK(commands.front().directory + commands.front().text() == has{name});
    CHECK(commands.back().directory + commands.back().text() == "a");
  }
}

}  // namespace
}  // namespace gitmem::test
