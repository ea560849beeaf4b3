#include "src/lattice/walker.hpp"

#include <algorithm>

namespace mohs::lattice {

void walk(const Tree& wide, const Subtree& subtree, SearchClient& client, SearchOutcome& outcome) {
  constexpr std::uint64_t kNodesPerPoll = 4096;
  double radius = client.radius();
  Path path = subtree.prefix;
  // One entry for each level from the subtree's top to path.size(); `first` is the next to visit.
  std::vector<Children> levels{wide.top_of(subtree, radius)};

  const auto poll_radius = [&] {
    const double latest = client.radius();
    if (latest == radius) return;
    radius = latest;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      Children& level = levels[i];
      const Children now =
          wide.children(std::span(path).first(subtree.depth() + i), level.used, radius);
      level.first = std::max(level.first, now.first);
      level.last = std::min(level.last, now.last);
    }
  };

  bool out_of_time = !outcome.unfinished.empty();
  while (true) {
    Children& level = levels.back();
    if (level.empty() || out_of_time) {
      if (!level.empty()) outcome.unfinished.push_back({path, level.first, level.last});
      levels.pop_back();
      if (levels.empty()) return;
      path.pop_back();
      continue;
    }
    const int depth = static_cast<int>(path.size());
    path.push_back(level.first++);
    if (depth + 1 < wide.rank()) {
      levels.push_back(wide.children(path, wide.length(level, depth, path.back()), radius));
    } else {
      client.candidate(path);
      path.pop_back();
      poll_radius();
    }
    if (++outcome.nodes % kNodesPerPoll == 0) {
      poll_radius();
      out_of_time = client.overrun() > 0;
    }
  }
}

void walk_below(const Tree& wide, const Path& node, SearchClient& client, SearchOutcome& outcome) {
  if (static_cast<int>(node.size()) == wide.rank()) {
    client.candidate(node);
  } else {
    walk(wide, {node}, client, outcome);
  }
}

SearchOutcome WideSearcher::search(const SearchSpace& space, std::span<const Subtree> subtrees,
                                   SearchClient& client) {
  SearchOutcome outcome;
  for (const Subtree& subtree : subtrees) walk(space.wide, subtree, client, outcome);
  return outcome;
}

}  // namespace mohs::lattice
