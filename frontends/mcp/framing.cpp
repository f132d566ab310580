#include "frontends/mcp/framing.hpp"

#include <charconv>

#include "config/limits.hpp"
#include "messages/base/text.hpp"

namespace gitmem::mcp {
namespace {

tl::unexpected<error> too_large() {
  return fail(errc::invalid, "the message is larger than the limit of {} MB",
              limits::mcp_message >> 20);
}

/// Keeps one byte more than the limit of a longer line.
std::optional<std::string> read_line(std::istream& input) {
  std::string line;
  int c = input.rdbuf()->sbumpc();
  if (c == EOF)
    return std::nullopt;
  for (; c != EOF && c != '\n'; c = input.rdbuf()->sbumpc())
    if (line.size() <= limits::mcp_message)
      line += static_cast<char>(c);
  return line;
}

result<std::string> read_body(std::istream& input, std::optional<std::string> header) {
  constexpr std::string_view length_header = "content-length:";
  std::size_t length = 0;
  for (; header && !trim(*header).empty(); header = read_line(input))
    if (lower(*header).starts_with(length_header)) {
      const auto digits = trim(std::string_view{*header}.substr(length_header.size()));
      std::from_chars(digits.begin(), digits.end(), length);
    }
  if (length > limits::mcp_message) {
    input.ignore(static_cast<std::streamsize>(length));
    return too_large();
  }
  std::string body(length, '\0');
  body.resize(static_cast<std::size_t>(input.read(body.data(), std::ssize(body)).gcount()));
  return body;
}

}  // namespace

std::optional<incoming> read_message(std::istream& input) {
  while (auto line = read_line(input)) {
    if (line->size() > limits::mcp_message)
      return incoming{framing::line, too_large()};
    if (lower(line->substr(0, 8)) == "content-")
      return incoming{framing::content_length, read_body(input, std::move(line))};
    if (!trim(*line).empty())
      return incoming{framing::line, std::move(*line)};
  }
  return std::nullopt;
}

std::string frame(std::string_view text, framing style) {
  return style == framing::line ? format("{}\n", text)
                                : format("Content-Length: {}\r\n\r\n{}", text.size(), text);
}

}  // namespace gitmem::mcp
