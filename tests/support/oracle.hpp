#pragma once

#include <vector>

#include "mohs/lattice/basis.hpp"

// Lattice mathematics straight from the textbook, in rational numbers. It shares no code with mohs.

namespace mohs::test {

using lattice::Basis;
using lattice::Vector;

struct RationalGramSchmidt {
  explicit RationalGramSchmidt(const Basis& basis);

  std::vector<std::vector<mpq_class>> mu;
  std::vector<mpq_class> norm_sq;
};

mpz_class norm_sq_of(const Vector& vector);

/// Every vector of squared norm from 1 to radius_sq whose first nonzero entry is positive: the
/// shortest first, and among equals the lexicographically greatest. The rows are independent.
std::vector<Vector> all_short_vectors(const Basis& basis, const mpz_class& radius_sq);

}  // namespace mohs::test
