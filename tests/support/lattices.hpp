#pragma once

#include <cstdint>
#include <random>

#include "mohs/lattice/basis.hpp"

namespace mohs::test {

using lattice::Basis;
using lattice::Vector;

/// Z^n.
Basis cubic(int n);

/// D_n: n (n - 1) shortest vectors up to sign, of squared norm 2.
Basis checkerboard(int n);

/// Dependent generators of the Leech lattice, scaled so that its 98280 shortest vectors up to sign
/// have squared norm 32.
Basis leech();

/// Entries from -bound to bound.
Basis random_matrix(int rows, int columns, int bound, std::mt19937_64& random);

/// The same lattice after random row operations.
Basis scrambled(Basis basis, int operations, std::mt19937_64& random);

/// A triangular basis with every mu near -1/2, so that its inverse grows like 1.5^n.
Basis ill_conditioned(int n, std::mt19937_64& random);

/// A challenge-style basis after a little BKZ.
Basis reduced_challenge(int n, std::uint64_t seed);

/// The square of `factor` Gaussian heuristics.
mpz_class heuristic_radius_sq(const Basis& basis, double factor);

}  // namespace mohs::test
