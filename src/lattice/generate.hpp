#pragma once

#include <gmpxx.h>

#include <cstdint>

#include "mohs/lattice/basis.hpp"

// Random lattices. The arguments alone decide each basis, on every platform. Parameters out of
// range throw InputError.

namespace mohs::lattice {

inline constexpr int kMaxGeneratedDimension = 1024;

/// The search for a prime takes a few seconds at this size, and ten times as long at twice it.
inline constexpr int kMaxChallengeBits = 4096;

/// These two keep the largest basis within what read_basis takes back.
inline constexpr int kMaxModulusBits = 2048;
inline constexpr int kMaxKnapsackBits = 100'000;

/// A Goldstein-Mayer lattice: the row (p, 0, ..., 0) for a prime p of exactly `bits` bits, then the
/// rows (x_i, e_i) with x_i uniform modulo p. The SVP challenge has this shape with
/// bits = 10 * dimension, but its official instances come from another random generator.
Basis challenge_basis(int dimension, int bits, std::uint64_t seed);

/// The square basis [I A; 0 qI], with A uniform modulo q = `modulus` and `equations` rows in the
/// lower block. Its determinant is modulus^equations.
Basis qary_basis(int dimension, int equations, const mpz_class& modulus, std::uint64_t seed);

/// The `dimension` rows (x_i, e_i) with x_i uniform below 2^bits, as from `latticegen r`.
Basis knapsack_basis(int dimension, int bits, std::uint64_t seed);

}  // namespace mohs::lattice
