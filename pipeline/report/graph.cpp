#include "pipeline/report/graph.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "config/projects.hpp"
#include "pipeline/report/commits.hpp"
#include "pipeline/report/fact_list.hpp"
#include "pipeline/report/sessions.hpp"
#include "pipeline/report/word_filter.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"

namespace gitmem::report {
namespace {

/// As many labels as can be read at once.
constexpr std::size_t most_nodes = 36;
constexpr std::size_t most_around_the_centre = 18;
constexpr std::size_t most_around_another = 4;

graph_node file_node(const std::string& path) {
  return {node_kind::file, path, path};
}

graph_node commit_node(const std::string& hash, const std::string& subject) {
  return {node_kind::commit, hash, subject};
}

graph_node project_node(const std::string& slug) {
  return {node_kind::project, slug, slug};
}

graph_node session_node(const session_card& card) {
  return {node_kind::session, card.id,
          card.title.empty() ? format("{}, {}", card.agent, iso_date(card.started)) : card.title};
}

strings paths_of(const fact& item) {
  strings paths;
  if (item.anchor)
    add_once(paths, item.anchor->path);
  if (is_path_scope(item.place.scope))
    add_once(paths, decode_scope_path(item.place.topic));
  for (const auto& path : item.cues.paths)
    add_once(paths, path);
  return paths;
}

/// Finds a node's neighbours. What cannot be read has none.
class neighbourhood {
 public:
  using links = std::vector<std::pair<graph_node, std::string_view>>;

  explicit neighbourhood(const source& from) : from_{from}, sessions_{from.where} {
    for (const auto& slug : config::list_slugs(from.where.home))
      if (auto index = storage::index_reader::open(from.where.home.project_repo(slug)))
        projects_.emplace(slug, std::move(*index));
  }

  /// At most `limit` for each relation.
  links of(const graph_node& node, std::size_t limit) {
    limit_ = limit;
    switch (node.kind) {
      case node_kind::project:
        if (node.id == project_label(from_.where))
          add_facts({.order = storage::fact_order::newest_first}, "knows");
        break;
      case node_kind::fact:
        around_fact(node.id);
        break;
      case node_kind::file:
        around_file(node.id);
        break;
      case node_kind::commit:
        around_commit(node.id);
        break;
      case node_kind::session:
        around_session(node.id);
        break;
    }
    return std::exchange(found_, {});
  }

  /// Whether a node had more neighbours than were asked for.
  bool has_left_out_any() const { return has_left_out_; }

 private:
  void add(graph_node node, std::string_view relation) {
    const auto alike = std::ranges::count(found_, relation, &links::value_type::second);
    if (std::ranges::any_of(found_, [&](const auto& link) {
          return link.first.id == node.id && link.second == relation;
        }))
      return;
    if (static_cast<std::size_t>(alike) < limit_)
      found_.emplace_back(std::move(node), relation);
    else
      has_left_out_ = true;
  }

  void add_fact(const fact& item, std::string_view relation) {
    if (may_show(item, from_.where))
      add({node_kind::fact, item.id, card_of(item, from_).text}, relation);
  }

  void add_facts(storage::fact_query query, std::string_view relation) {
    query.limit = limit_ + 1;
    for (const auto& item : from_.memory.facts(query).value_or(std::vector<fact>{}))
      add_fact(item, relation);
  }

  void add_session(const std::string& id, std::string_view relation) {
    if (const auto card = sessions_.card_of(id))
      add(session_node(*card), relation);
  }

  void around_fact(const std::string& id) {
    const auto item = find_shown(id, from_);
    if (!item)
      return;
    for (const auto& path : paths_of(*item))
      add(file_node(path), "is about");
    add_session(item->from.session, "was learned in");
    for (const auto& seen : item->support)
      add_session(seen.session, "was learned in");
    for (const auto& commit : commits_behind(*item, from_.where))
      add(commit_node(commit.hash, commit.subject), "goes with");
    add_facts({.state = storage::standing::any, .id = item->supersedes}, "replaces");
    add_facts({.state = storage::standing::any, .id = item->superseded_by}, "is replaced by");
    for (const auto& rival : item->conflicts_with)
      add_facts({.id = rival}, "conflicts with");
    for (const auto& [slug, index] : projects_)
      if (item->place.repo == repo_kind::user ||
          !index.facts({.wording = wording_key(item->text), .limit = 1}).empty())
        add(project_node(slug), "holds in");
  }

  void around_file(const std::string& path) {
    constexpr std::string_view relation = "is the subject of";
    if (const auto own = projects_.find(from_.where.project.slug); own != projects_.end()) {
      const auto& index = own->second;
      for (const auto row : index.rows_with(storage::schema::key_type::path, path, limit_ + 1))
        if (const auto found = index.entry_at(row); found && std::holds_alternative<fact>(*found))
          add_fact(std::get<fact>(*found), relation);
      if (!anchored_)
        anchored_ = index.facts({.anchored = true});
      for (const auto& item : *anchored_)
        if (item.anchor->path == path)
          add_fact(item, relation);
    }
    for (const auto& work : sessions_.episodes({.edited = path}))
      add_session(work.session, "was edited in");
    if (const auto commits = code_history::commits_of_path(path, limit_ + 1, from_.where))
      for (const auto& commit : *commits)
        add(commit_node(commit.hash, commit.subject), "was changed in");
  }

  void around_commit(const std::string& hash) {
    const auto detail = describe_commit(hash, from_.where);
    if (!detail)
      return;
    for (const auto& tied : detail->facts)
      add_fact(tied.item, "goes with");
    for (const auto& made : detail->sessions)
      add_session(made.session, "was made in");
    for (const auto& file : detail->commit.files)
      add(file_node(file.path), "changed");
  }

  void around_session(const std::string& id) {
    add_facts({.session = id}, "taught");
    if (const auto commits = code_history::commits_of_session(id, from_.where))
      for (const auto& commit : *commits)
        add(commit_node(commit.hash, commit.subject), "made");
    for (const auto& work : sessions_.episodes({.session = id}))
      for (const auto& path : work.edited)
        add(file_node(path), "edited");
  }

  const source& from_;
  session_catalog sessions_;
  std::map<std::string, storage::index_reader> projects_;
  std::optional<std::vector<fact>> anchored_;
  links found_;
  std::size_t limit_ = 0;
  bool has_left_out_ = false;
};

/// The first link of each relation, then the second of each, so that a cut leaves some of all.
neighbourhood::links in_turns(const neighbourhood::links& found) {
  std::map<std::string_view, std::size_t> seen;
  std::multimap<std::size_t, neighbourhood::links::value_type> by_turn;
  for (const auto& link : found)
    by_turn.emplace(seen[link.second]++, link);
  neighbourhood::links ordered;
  for (const auto& [turn, link] : by_turn)
    ordered.push_back(link);
  return ordered;
}

result<graph_node> node_of(node_kind kind, const std::string& id, const source& from) {
  switch (kind) {
    case node_kind::fact:
      return find_shown(id, from).map(
          [&](const fact& item) { return graph_node{kind, item.id, card_of(item, from).text}; });
    case node_kind::session:
      return show_session(id, {}, from).map([](auto shown) { return session_node(shown.card); });
    case node_kind::commit:
      return describe_commit(id, from.where).map([](const auto& detail) {
        return commit_node(detail.commit.hash, detail.commit.subject);
      });
    case node_kind::file:
      return file_node(id);
    case node_kind::project:
      break;
  }
  return project_node(project_label(from.where));
}

}  // namespace

result<graph> graph_around(node_kind kind, const std::string& id, const source& from) {
  GITMEM_TRY(const auto centre, node_of(kind, id, from));
  graph drawn{{centre}};
  std::set<std::pair<std::size_t, std::size_t>> joined;
  neighbourhood around{from};
  const auto join_to = [&](std::size_t at, const neighbourhood::links::value_type& link) {
    const auto known = std::ranges::find_if(drawn.nodes, [&](const graph_node& other) {
      return other.kind == link.first.kind && other.id == link.first.id;
    });
    const auto to = static_cast<std::size_t>(known - drawn.nodes.begin());
    if (to == most_nodes) {
      drawn.is_cut = true;
      return;
    }
    if (known == drawn.nodes.end())
      drawn.nodes.push_back(link.first);
    if (to != at && joined.insert(std::minmax(at, to)).second)
      drawn.edges.push_back({at, to, std::string{link.second}});
  };
  for (const auto& link : in_turns(around.of(centre, most_around_the_centre)))
    join_to(0, link);
  std::vector<neighbourhood::links> further(drawn.nodes.size());
  std::size_t rounds = 0;
  // All of a project's facts are its neighbours, so a step through one would say nothing.
  for (std::size_t at = 1; at < further.size(); ++at)
    if (drawn.nodes[at].kind != node_kind::project) {
      further[at] = in_turns(around.of(drawn.nodes[at], most_around_another));
      rounds = std::max(rounds, further[at].size());
    }
  // Each neighbour gets its share of the room that is left.
  for (std::size_t round = 0; round < rounds; ++round)
    for (std::size_t at = 1; at < further.size(); ++at)
      if (round < further[at].size())
        join_to(at, further[at][round]);
  drawn.is_cut = drawn.is_cut || around.has_left_out_any();
  return drawn;
}

result<std::vector<graph_node>> find_nodes(const std::string& words, const source& from) {
  constexpr std::size_t most_of_a_kind = 6;
  constexpr std::size_t shortest_name = 4;
  const std::string typed{trim(words)};
  std::vector<graph_node> nodes;
  const auto add = [&](graph_node node) {
    if (!contains(nodes, node.id, &graph_node::id))
      nodes.push_back(std::move(node));
  };
  if (typed.size() >= shortest_name && split(typed).size() == 1)
    if (auto named = node_named(typed, from))
      add(std::move(*named));
  const word_filter wanted{typed};
  for (const auto& work : session_catalog{from.where}.episodes({}))
    for (const auto& path : work.edited)
      if (nodes.size() < most_of_a_kind && wanted(path))
        add(file_node(path));
  GITMEM_TRY(const auto facts, list_facts({.words = typed, .limit = most_of_a_kind}, from));
  for (const auto& card : facts.facts)
    add({node_kind::fact, card.id, card.text});
  GITMEM_TRY(const auto sessions, list_sessions(typed, most_of_a_kind, from));
  for (const auto& card : sessions.sessions)
    add(session_node(card));
  return nodes;
}

result<graph_node> node_named(const std::string& name, const source& from) {
  if (name.empty())
    return node_of(node_kind::project, name, from);
  const auto path = (from.where.cwd / name).lexically_normal();
  if (storage::stamp_of(path))
    return file_node(path.lexically_relative(from.where.project.checkout));
  for (const auto kind : {node_kind::fact, node_kind::session, node_kind::commit})
    if (auto node = node_of(kind, name, from))
      return node;
  return fail(errc::not_found, "'{}' names no file, fact, session or commit of this project",
              one_line(name));
}

}  // namespace gitmem::report
