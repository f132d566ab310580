#include "frontends/daemon/failed_inputs.hpp"

#include "config/json.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::daemon {
namespace {

fs::path list_path(const config::home& home) {
  return home.state() / "set-aside.json";
}

result<void> store_list(const std::vector<failed_input>& inputs, const config::home& home) {
  const auto encode = [](const failed_input& each) {
    return json::object(
        {{"input", each.input.string()}, {"reason", each.reason}, {"since", iso_time(each.since)}});
  };
  return storage::replace_file(list_path(home), json::array(inputs, encode).pretty());
}

}  // namespace

std::vector<failed_input> failed_inputs(const config::home& home) {
  std::vector<failed_input> inputs;
  for (const auto& entry : storage::read_json(list_path(home)).items())
    if (const auto since = entry["since"].time();
        since && std::abs(days_between(*since, now())) < 1)
      inputs.push_back({entry["input"].text(), entry["reason"].text(), *since});
  return inputs;
}

result<void> add_failed_input(const failed_input& failing, const config::home& home) {
  auto inputs = failed_inputs(home);
  inputs.push_back(failing);
  return store_list(inputs, home);
}

result<void> forget_failed_inputs(std::string_view session, const config::home& home) {
  if (!contains(config::read_small_file(list_path(home)), session))
    return {};
  auto inputs = failed_inputs(home);
  std::erase_if(inputs, [&](const failed_input& each) {
    return contains(each.input.native(), session) || contains(each.reason, session);
  });
  return store_list(inputs, home);
}

}  // namespace gitmem::daemon
