#pragma once

#include <cstdint>
#include <type_traits>

#include "src/cofactor/arithmetic/loose_montgomery.hpp"
#include "src/cofactor/methods/recipe.hpp"
#include "src/cofactor/plan/phases.hpp"

// Numbers are grouped by the kernel that suits them: there is one for each count of limbs, and for
// the common counts a faster one for numbers that leave kSpareBits free.

namespace mohs::cofactor {

constexpr int kMostLooseLimbs = 5;
constexpr int kLooseClasses = kMostLooseLimbs - kLeastLimbs + 1;
constexpr int kSizeClasses = kLooseClasses + kMostLimbs - kLeastLimbs + 1;

/// The classes rise with the size.
MOHS_HOST_DEVICE constexpr int size_class_of(int bits) {
  const int limbs = bits <= 32 * kLeastLimbs ? kLeastLimbs : (bits + 31) / 32;
  if (limbs > kMostLooseLimbs) return kLooseClasses + limbs - kLeastLimbs;
  return 2 * (limbs - kLeastLimbs) + (bits + kSpareBits > 32 * limbs ? 1 : 0);
}

MOHS_HOST_DEVICE constexpr int limbs_of(int size_class) {
  return kLeastLimbs +
         (size_class < 2 * kLooseClasses ? size_class / 2 : size_class - kLooseClasses);
}

/// The ring in which a GPU makes its attempts.
template <int SizeClass>
using RingOf = std::conditional_t<(SizeClass < 2 * kLooseClasses && SizeClass % 2 == 0),
                                  LooseMontgomery<std::uint32_t, limbs_of(SizeClass)>,
                                  Montgomery<std::uint32_t, limbs_of(SizeClass)>>;

}  // namespace mohs::cofactor
