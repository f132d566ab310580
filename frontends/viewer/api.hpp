#pragma once

#include <map>

#include "frontends/viewer/backend.hpp"

namespace gitmem::viewer {

using parameters = std::map<std::string, std::string, std::less<>>;

/// What the page asks for by `api/NAME`.
result<json> answer_read(std::string_view name, const parameters& given, const desk& at);
/// `act` or `undo`.
result<json> answer_write(std::string_view name, const json& body, desk& at);

}  // namespace gitmem::viewer
