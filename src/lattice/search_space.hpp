#pragma once

#include "src/lattice/gram_schmidt.hpp"
#include "src/lattice/precision.hpp"
#include "src/lattice/tree.hpp"

namespace mohs::lattice {

/// One enumeration tree, in the two forms that engines need.
struct SearchSpace {
  Precision precision = Precision::kWide;
  Tree fast;  ///< In `precision`.
  Tree wide;

  int rank() const { return wide.rank(); }

  void prune(double head_start) {
    fast.prune(head_start);
    wide.prune(head_start);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(precision, fast, wide);
  }
};

/// The space in which radius 1 is the squared length `unit`, in a given precision. Throws
/// InputError if a level would have more than 2^45 branches.
SearchSpace search_space(const GramSchmidt& basis, const mpz_class& unit, Precision precision);

/// The same, in the precision that should finish first.
SearchSpace search_space(const GramSchmidt& basis, const mpz_class& unit);

}  // namespace mohs::lattice
