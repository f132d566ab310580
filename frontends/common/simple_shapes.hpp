#pragma once

#include "frontends/common/thin/shape.hpp"

/// The JSON of results that are one or two values, such as the path that a command wrote.
namespace gitmem::inline common {

struct path_view {
  fs::path path;
};
GITMEM_SHAPE(path_view, path)

struct url_view {
  std::string url;
};
GITMEM_SHAPE(url_view, url)

struct text_view {
  std::string text;
};
GITMEM_SHAPE(text_view, ("text", or_null(it.text)))

/// Of a setting or a secret.
struct key_view {
  std::string key;
};
GITMEM_SHAPE(key_view, key)

struct keys_view {
  strings keys;
};
GITMEM_SHAPE(keys_view, keys)

struct secret_view {
  std::string key;
  std::optional<std::string> value;
};
GITMEM_SHAPE(secret_view, key, value)

struct count_view {
  std::size_t count = 0;
};
GITMEM_SHAPE(count_view, count)

/// Text for an agent to read.
struct content_view {
  std::string content;
};
GITMEM_SHAPE(content_view, content)

/// For an MCP tool that has nothing more to say.
struct ok_view {};
GITMEM_SHAPE(ok_view, ("ok", true))

/// An MCP tool's list, which clients want inside an object.
struct results_view {
  json results;
  std::string note;
};
GITMEM_SHAPE(results_view, results, ("note", it.note, only_if{!it.note.empty()}))

}  // namespace gitmem::inline common
