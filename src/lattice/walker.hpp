#pragma once

#include "src/lattice/searcher.hpp"

namespace mohs::lattice {

/// The plain depth-first search, in wide precision: the reference for the fast searchers, and
/// their helper for whatever does not fit their narrow numbers. Adds to `outcome`.
void walk(const Tree& wide, const Subtree& subtree, SearchClient& client, SearchOutcome& outcome);

/// Takes over a node that a fast searcher has counted but cannot descend from: a leaf, or one
/// whose children are too large for it.
void walk_below(const Tree& wide, const Path& node, SearchClient& client, SearchOutcome& outcome);

class WideSearcher final : public Searcher {
 public:
  SearchOutcome search(const SearchSpace& space, std::span<const Subtree> subtrees,
                       SearchClient& client) override;
};

}  // namespace mohs::lattice
