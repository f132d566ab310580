#pragma once

#include <map>

#include "frontends/invocation/context.hpp"
#include "pipeline/recall/search.hpp"

/// A throw-away home for a suite to work in.
namespace gitmem::eval {

/// A fact to store, under the name that its data set gives it.
struct given_fact {
  std::string name;
  std::string text;
  fact_place place;
};

/// A throw-away home with one project, filled through the same jobs as a user's.
class scratch_home {
 public:
  explicit scratch_home(const invocation::context& caller);
  scratch_home(const scratch_home&) = delete;
  scratch_home& operator=(const scratch_home&) = delete;
  ~scratch_home();

  fs::path checkout() const { return root_ / "project"; }
  fs::path memory() const { return root_ / "umx"; }
  result<workspace> where() const;

  template <class Request>
  result<void> submit(Request request) const {
    return run(std::move(request)).map([](const any_report&) {});
  }

  /// From now on, search is hybrid, with the user's model and settings for it.
  result<void> use_encoder_of(const workspace& user);
  /// With the query's vector if search is hybrid. All of that kind is embedded first.
  result<recall::search_request> search_for(const std::string& text, std::size_t limit,
                                            embedded_kind kind) const;

  /// Commits facts to the store, as a pull from a teammate would.
  result<void> store(const std::vector<given_fact>& facts);
  /// The name that a stored fact was given; empty for any other.
  std::string name_of(const std::string& fact_id) const;

  result<void> collect(const std::string& tool, const session& talk) const;
  /// Commits whatever has changed in a work tree, which becomes a repository if it is none.
  result<void> commit(const fs::path& work_tree, timestamp when) const;

 private:
  result<any_report> run(any_request request) const;

  invocation::job_runner engine_;
  fs::path root_;
  environment env_;
  std::map<std::string, std::string> names_;
};

}  // namespace gitmem::eval
