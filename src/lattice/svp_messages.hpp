#pragma once

#include <cstdint>
#include <vector>

#include "src/lattice/findings.hpp"
#include "src/lattice/searcher.hpp"

// What an SVP job and its engines send each other. A hint is the Path of a shorter vector, and a
// bulletin is the squared radius.

namespace mohs::lattice {

struct SvpSetup {
  Basis basis;
  SvpQuery query;
  mpz_class unit;  ///< The squared length that is radius 1 in `space`.
  SearchSpace space;
  std::uint64_t seed = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(basis, query, unit, space, seed);
  }
};

struct SvpTask {
  double head_start = 1;  ///< For Tree::prune; 1 prunes nothing.
  mpz_class radius_sq;
  std::vector<Subtree> subtrees;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(head_start, radius_sq, subtrees);
  }
};

struct SvpResult {
  SearchOutcome outcome;
  Findings findings;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(outcome.nodes, outcome.audited_nodes, outcome.unfinished, outcome.abandoned, findings);
  }
};

}  // namespace mohs::lattice
