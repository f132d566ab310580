#pragma once

#include <map>

#include "frontends/viewer/backend.hpp"

/// The requests that the page can make.
namespace gitmem::viewer {

using parameters = std::map<std::string, std::string, std::less<>>;

/// What the page asks for by `api/NAME`.
result<json> answer_read(std::string_view name, const parameters& given, const backend& at);
/// `act` or `undo`.
result<json> answer_write(std::string_view name, const json& body, backend& at);

}  // namespace gitmem::viewer
