#pragma once

#include <cstdint>

#include "src/cofactor/methods/ecm.hpp"
#include "src/cofactor/methods/p_minus_one.hpp"

// The methods are written once, over a Ring: the integers modulo n, or modulo several n at once.
//
//   Element
//   add, subtract, multiply, square
//   one()                   may be slow
//   scaled(word)            a word below 2^62, times a unit that is the same for all words
//   unless_zero(a, b)       a, or b if a is 0; a is a product
//
// A ring may leave sums unreduced. If products are below 2 n, and a difference is lifted by 2 n,
// the methods subtract only products, and no two factors multiply to more than 16 n^2.
//
// All formulas are homogeneous, so rings differ in their results only by units: every ring finds
// exactly the same factors.

namespace mohs::cofactor {

template <class Ring>
MOHS_HOST_DEVICE Witness<Ring> run_attempt(const Ring& ring, const Attempt& attempt,
                                           const std::uint32_t* code) {
  return attempt.recipe.method == Method::kEcm ? ecm(ring, attempt, code)
                                               : p_minus_one(ring, attempt.recipe, code);
}

}  // namespace mohs::cofactor
