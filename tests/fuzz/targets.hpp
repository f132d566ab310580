#pragma once

#include <array>
#include <stdexcept>

#include "config/paths.hpp"
#include "messages/base/format.hpp"
#include "messages/base/text.hpp"

/// Each target takes any bytes, and throws if a property does not hold for them. `./run fuzz` gives
/// them to libFuzzer, and the tests replay their seeds.
namespace gitmem::fuzz {

void check_facts(std::string_view input);
void check_transcripts(std::string_view input);
void check_shell(std::string_view input);
void check_requests(std::string_view input);
void check_frames(std::string_view input);
void check_merges(std::string_view input);

/// Frames differ from build to build, so theirs cannot be files.
strings frame_seeds();

struct target {
  std::string_view name;  ///< Also of its folder in `seeds/` and its file in `dictionaries/`.
  void (*check)(std::string_view input);
  strings (*more_seeds)() = [] { return strings{}; };
};

inline constexpr std::array targets{target{"facts", check_facts},
                                    target{"transcripts", check_transcripts},
                                    target{"shell", check_shell},
                                    target{"requests", check_requests},
                                    target{"frames", check_frames, frame_seeds},
                                    target{"merges", check_merges}};

inline void require(bool holds, const char* property) {
  if (!holds)
    throw std::logic_error{format("it does not hold that {}", property)};
}

/// An input that stands for several files has a line of `%%` between them.
template <std::size_t Count>
std::array<std::string, Count> parts_of(std::string_view input) {
  constexpr std::string_view divider = "\n%%\n";
  std::array<std::string, Count> parts;
  for (auto& part : parts) {
    const auto end = input.find(divider);
    part = input.substr(0, end);
    input = end == std::string_view::npos ? "" : input.substr(end + divider.size());
  }
  return parts;
}

/// The throw-away home that both programs make before they call a target.
inline fs::path scratch_folder() {
  return config::current_environment()["HOME"];
}

}  // namespace gitmem::fuzz
