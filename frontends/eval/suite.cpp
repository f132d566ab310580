#include "frontends/eval/suite.hpp"

#include <atomic>
#include <mutex>
#include <set>
#include <thread>

#include "frontends/engine_client/address.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "frontends/eval/report.hpp"
#include "storage/os/files.hpp"

namespace gitmem::eval {
namespace {

using trial_list = std::vector<const trial*>;

/// Hands haystacks to threads, and keeps what they find.
class trial_runner {
 public:
  trial_runner(const suite& cases, const run_options& how, invocation::context& here)
      : cases_{cases}, how_{how}, here_{here} {
    if (how.out_dir) {
      const auto method = json::object(cases.method).dump() + engine_client::current_build();
      log_ = *how.out_dir / format("{}-{:016x}.jsonl", cases.name, stable_hash(method));
    }
  }

  result<std::vector<finished_trial>> run() {
    if (std::error_code unusable; fs::temp_directory_path(unusable).empty())
      return fail(errc::io, "TMPDIR is no folder for a throw-away home: {}", unusable.message());
    GITMEM_CHECK(choose());
    GITMEM_CHECK(resume());
    {
      const engine_client::interruption guard;
      std::vector<std::jthread> workers;
      for (std::size_t n = 0; n < std::clamp<std::size_t>(how_.jobs, 1, chosen_.size()); ++n)
        workers.emplace_back([this] { work(); });
    }
    here_.out.status("");
    if (failure_)
      return fail(failure_->code, "{} ({} of {} cases are done; {})", failure_->message,
                  done_.size(), total_,
                  log_ ? "run the same command to go on" : "with --out-dir a run can be resumed");
    std::vector<finished_trial> in_order;
    for (const auto& trials : chosen_)
      for (const auto* each : trials)
        in_order.push_back(done_.at(each->id));
    return in_order;
  }

 private:
  result<void> choose() {
    std::set<std::string_view> ids;
    std::size_t seen = 0;
    for (const auto& stack : cases_.haystacks) {
      auto& trials = chosen_.emplace_back();
      for (const auto& each : stack.trials) {
        if (!ids.insert(each.id).second)
          return fail(errc::invalid, "two cases have the id '{}'", each.id);
        if (how_.only_case.empty() ? seen++ % std::max<std::size_t>(how_.every, 1) == 0
                                   : each.id == how_.only_case)
          trials.push_back(&each);
      }
      total_ += trials.size();
    }
    if (total_ > 0)
      return {};
    if (!how_.only_case.empty())
      return fail(errc::not_found, "the data has no case '{}'", how_.only_case);
    return fail(errc::invalid, "the data holds no case to run");
  }

  result<void> resume() {
    if (!log_)
      return {};
    GITMEM_TRY(const auto saved, storage::read_file_or_empty(*log_));
    std::map<std::string, finished_trial> earlier;
    for (const auto line : lines_of(saved))
      if (const auto value = json::parse(line))  // A killed run may have left half a line.
        earlier.emplace((*value)["id"].text(), trial_from_json(*value));
    for (const auto& trials : chosen_)
      for (const auto* each : trials)
        done_.insert(earlier.extract(each->id));
    if (!done_.empty())
      here_.out.note(format("Resuming: {} of {} cases are done.", done_.size(), total_));
    return storage::append_to_file(*log_, saved.empty() || saved.ends_with('\n') ? "" : "\n");
  }

  void work() {
    for (auto n = next_++; n < chosen_.size(); n = next_++)
      if (const auto ran = run_haystack(cases_.haystacks[n], chosen_[n]); !ran) {
        const std::scoped_lock lock{mutex_};
        failure_ = failure_.value_or(ran.error());
        return;
      }
  }

  result<void> run_haystack(const haystack& stack, const trial_list& trials) {
    std::optional<scratch_home> home;
    for (const auto* each : trials) {
      GITMEM_TRY(const bool is_open, needs_running(*each));
      if (!is_open)
        continue;
      if (!home) {
        home.emplace(here_);
        if (how_.with_encoder_of)
          GITMEM_CHECK(home->use_encoder_of(*how_.with_encoder_of));
        GITMEM_CHECK(stack.fill(*home));
      }
      auto scored = each->run(*home);
      if (!scored)
        return fail(scored.error().code, "case {}: {}", each->id, scored.error().message);
      GITMEM_CHECK(keep({each->id, each->group, std::move(*scored)}));
    }
    return {};
  }

  result<bool> needs_running(const trial& next) {
    const std::scoped_lock lock{mutex_};
    if (failure_ || engine_client::interruption::happened())
      return fail(errc::cancelled, "cancelled");
    return !done_.contains(next.id);
  }

  result<void> keep(const finished_trial& finished) {
    const std::scoped_lock lock{mutex_};
    done_.emplace(finished.id, finished);
    here_.out.status(format("{}: {}/{}", cases_.name, done_.size(), total_));
    if (!log_)
      return {};
    return storage::append_to_file(*log_, trial_to_json(finished).dump() + '\n');
  }

  const suite& cases_;
  const run_options& how_;
  invocation::context& here_;
  std::optional<fs::path> log_;
  std::vector<trial_list> chosen_;  ///< For each haystack.
  std::size_t total_ = 0;
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;
  std::map<std::string, finished_trial> done_;
  std::optional<error> failure_;
};

}  // namespace

void suite::note_data(const std::vector<data_file>& files) {
  std::string digests;
  for (const auto& file : files)
    digests += format("{:x} ", stable_hash(file.content));
  method.emplace_back("data", hex_hash(digests));
}

result<std::vector<finished_trial>> run_trials(const suite& cases, const run_options& how,
                                               invocation::context& here) {
  return trial_runner{cases, how, here}.run();
}

double recall_of(const strings& found, const strings& wanted) {
  const std::set<std::string> distinct{wanted.begin(), wanted.end()};
  const auto hits =
      std::ranges::count_if(distinct, [&](const auto& item) { return contains(found, item); });
  return distinct.empty() ? 1 : static_cast<double>(hits) / static_cast<double>(distinct.size());
}

}  // namespace gitmem::eval
