#pragma once

#include <cstdint>

#include "src/cofactor/methods/recipe.hpp"

namespace mohs::cofactor {

/// Unsigned limbs of 52 bits, for a VectorRing. `Multiplier` has a Vector, and add_low and add_high
/// that add a half of the product of the low 52 bits of two lanes.
template <class Multiplier>
struct Radix52 {
  using Vector = typename Multiplier::Vector;
  static constexpr int kLimbBits = 52;
  static constexpr int kSpareBits = cofactor::kSpareBits;
  static constexpr std::uint64_t kMask = (std::uint64_t{1} << kLimbBits) - 1;

  template <int Limbs, class Element>
  [[gnu::always_inline]] static Element normal(Element a) {
    MOHS_UNROLL
    for (int i = 0; i + 1 < Limbs; ++i) {
      a.limbs[i + 1] += a.limbs[i] >> kLimbBits;
      a.limbs[i] &= kMask;
    }
    return a;
  }

  template <int Limbs, class Element>
  [[gnu::always_inline]] static Element add(Element a, const Element& b) {
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) a.limbs[i] += b.limbs[i];
    return normal<Limbs>(a);
  }

  template <int Limbs, class Element>
  [[gnu::always_inline]] static Element subtract(Element a, const Element& b,
                                                 const Element& modulus) {
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) {
      // Each limb borrows from the next, so that none but the top one can go below zero.
      const std::uint64_t loan = (i + 1 < Limbs ? kMask + 1 : 0) - (i > 0 ? 1 : 0);
      a.limbs[i] += (modulus.limbs[i] << 1) + loan - b.limbs[i];
    }
    return normal<Limbs>(a);
  }

  template <int Limbs, bool IsSquare, class Element>
  [[gnu::always_inline]] static Element multiply(const Element& a, const Element& b,
                                                 const Element& modulus, Vector minus_inverse) {
    Vector columns[2 * Limbs] = {};
    const auto add_row = [&](int at, const Element& row, Vector limb)
        __attribute__((always_inline)) {
      MOHS_UNROLL
      for (int j = 0; j < Limbs; ++j) {
        columns[at + j] = Multiplier::add_low(columns[at + j], row.limbs[j], limb);
        columns[at + j + 1] = Multiplier::add_high(columns[at + j + 1], row.limbs[j], limb);
      }
    };
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) add_row(i, a, b.limbs[i]);
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) {
      add_row(i, modulus, Multiplier::add_low(Vector{}, columns[i], minus_inverse));
      columns[i + 1] += columns[i] >> kLimbBits;
    }
    Element result;
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) result.limbs[i] = columns[Limbs + i];
    return normal<Limbs>(result);
  }
};

}  // namespace mohs::cofactor
