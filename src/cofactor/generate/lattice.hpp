#pragma once

#include <cstdint>

#include "src/cofactor/polynomial.hpp"

namespace mohs::cofactor {

/// The pairs (a, b) with a = root b modulo q, as the points i (a0, b0) + j (a1, b1).
struct QLattice {
  std::uint64_t q;
  std::uint64_t root;
  std::int64_t a0, b0, a1, b1;

  std::int64_t a(int i, int j) const { return i * a0 + j * a1; }
  std::int64_t b(int i, int j) const { return i * b0 + j * b1; }
};

/// The base-2 logarithm of the ratio |a| / b at which the product of the norms is about least.
int skew_bits(const PolynomialPair& pair);

/// A basis that is reduced for the length a^2 + (2^skew b)^2, the shorter vector first. With
/// skew >= 0, no entry is above 2 q.
QLattice reduced_lattice(std::uint64_t q, std::uint64_t root, int skew);

}  // namespace mohs::cofactor
