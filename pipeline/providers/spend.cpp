#include "pipeline/providers/spend.hpp"

#include "storage/codec/records.hpp"
#include "storage/os/lock.hpp"
#include "storage/repo/home.hpp"

namespace gitmem::providers {
namespace {

constexpr auto spend_file = "spend.json";
constexpr auto spend_lock = "spend.lock";

std::size_t stored_count(const json& value) {
  return static_cast<std::size_t>(std::max<std::int64_t>(value.integer().value_or(0), 0));
}

json with_usage(json::members members, const usage& used) {
  members.insert(members.end(), {{"calls", used.calls},
                                 {"failures", used.failures},
                                 {"input_tokens", used.input_tokens},
                                 {"output_tokens", used.output_tokens}});
  return json::object(members);
}

json account_json(const std::pair<const account, usage>& entry) {
  const auto& [payer, used] = entry;
  json::members members{
      {"purpose", name(payer.use)}, {"provider", payer.provider}, {"model", payer.model}};
  if (!payer.day.empty())
    members.emplace_back("day", payer.day);
  return with_usage(std::move(members), used);
}

json encode_spend(const spend& spent) {
  const auto accounts = json::array(spent.accounts, account_json);
  json::members troubles;
  for (const auto& [key, last] : spent.troubles)
    troubles.emplace_back(key, json::object({{"time", iso_time(last.time)},
                                             {"message", last.message},
                                             {"not_before", last.not_before}}));
  return json::object({{"accounts", accounts}, {"troubles", json::object(troubles)}});
}

}  // namespace

usage& usage::operator+=(const usage& more) {
  calls += more.calls;
  failures += more.failures;
  input_tokens += more.input_tokens;
  output_tokens += more.output_tokens;
  return *this;
}

usage spend::on(std::string_view day, purpose use) const {
  usage sum;
  for (const auto& [payer, used] : accounts)
    if (payer.day == day && payer.use == use)
      sum += used;
  return sum;
}

std::string spend::last_failure(std::string_view key) const {
  const auto last = troubles.find(key);
  if (last == troubles.end())
    return "";
  return format("it failed at {}: {}",
                iso_time(std::chrono::floor<std::chrono::seconds>(last->second.time)),
                last->second.message);
}

std::map<account, usage> spend::since(std::string_view first_day) const {
  std::map<account, usage> sums;
  for (const auto& [payer, used] : accounts)
    if (payer.day >= first_day)
      sums[{"", payer.use, payer.provider, payer.model}] += used;
  return sums;
}

json spend_json(const std::map<account, usage>& sums) {
  usage total;
  for (const auto& [payer, used] : sums)
    total += used;
  return with_usage({{"by_model", json::array(sums, account_json)}}, total);
}

std::string trouble_key(const account& payer) {
  return payer.use == purpose::embedding ? payer.provider + " embeddings" : payer.provider;
}

spend read_spend(const config::home& home) {
  const auto stored = storage::read_json(home.state() / spend_file);
  spend spent;
  for (const auto& row : stored["accounts"].items())
    spent.accounts[{row["day"].text(),
                    from_name<purpose>(row["purpose"].text()).value_or(purpose::memory),
                    row["provider"].text(), row["model"].text()}] = {
        stored_count(row["calls"]), stored_count(row["failures"]),
        stored_count(row["input_tokens"]), stored_count(row["output_tokens"])};
  for (const auto& [key, last] : stored["troubles"].entries())
    spent.troubles[key] = {last["time"].time().value_or(timestamp{}), last["message"].text(),
                           last["not_before"].time()};
  return spent;
}

result<void> change_spend(const config::home& home,
                          const std::function<result<void>(spend&)>& change) {
  GITMEM_CHECK(storage::create_home(home));
  GITMEM_TRY([[maybe_unused]] const auto lock, storage::lock_file(home.state() / spend_lock));
  auto spent = read_spend(home);
  GITMEM_CHECK(change(spent));
  const auto oldest = iso_date(now() - std::chrono::days{days_of_spend_kept - 1});
  std::erase_if(spent.accounts, [&](const auto& entry) { return entry.first.day < oldest; });
  return storage::replace_file(home.state() / spend_file, encode_spend(spent).dump());
}

}  // namespace gitmem::providers
