#pragma once

#include <cstdint>

#include "src/cofactor/methods/recipe.hpp"

// The CPU's ways to make one attempt on several numbers at once. All find the same factors.

namespace mohs::cofactor {

struct Lane {
  static constexpr int kWords = 6;

  std::uint64_t modulus[kWords];
  std::uint64_t witness[kWords];  ///< Out: its gcd with the modulus is the factor found.
  bool has_found_all;             ///< Out: in the end the attempt found every prime.
};

struct LaneKernel {
  const char* name;
  int lanes;
  int most_bits;
  /// Every lane must hold an odd modulus above 1, of at most `bits` bits.
  void (*attempt)(const Attempt& attempt, const std::uint32_t* code, int bits, Lane* lanes);
};

constexpr int kMostLanes = 8;

extern const LaneKernel kScalarKernel;
extern const LaneKernel kAvx2Kernel;
extern const LaneKernel kIfmaKernel;

/// Sets `result`, of Lane::kWords words, to 2^exponent modulo the lane's modulus.
void power_of_two(const Lane& lane, int exponent, std::uint64_t* result);

}  // namespace mohs::cofactor
