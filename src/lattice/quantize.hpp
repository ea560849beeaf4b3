#pragma once

#include "src/lattice/gram_schmidt.hpp"
#include "src/lattice/tree.hpp"

namespace mohs::lattice {

struct FixedPointFormat {
  int fraction_bits;
  /// The largest weight kept. Lowering a weight only adds nodes, and it stops a very long b* from
  /// magnifying the rounding of mu.
  double weight_cap;
};

/// The tree of `basis` with mu rounded to [-1/2, 1/2) in `format`, and lengths divided by `unit`.
///
/// Rounding each mu to nearest would move a centre by up to 2^-bits * sum |x_i|, which grows with
/// the condition of the basis. Instead each rounding takes in the errors of those before it, so
/// that the rounded matrix is M (I + W) with every entry of W near 2^-(bits + 1). With D the
/// diagonal of the |b*|, a true projection v becomes v (I + D^-1 W D), so it grows by no more than
/// the factor 1 + |D^-1 W D|_F, whatever its coefficients. Each depth's bound is widened by that
/// factor, taken over the levels down to it.
///
/// Costs n^3/6 products of numbers of about n bits.
Tree quantize(const GramSchmidt& basis, const mpz_class& unit, FixedPointFormat format);

}  // namespace mohs::lattice
