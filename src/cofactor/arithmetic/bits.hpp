#pragma once

#include <cstdint>

#include "src/core/host_device.hpp"

// These are static because files compiled for AVX include them: the linker must not hand such a
// copy to a processor without it.

namespace mohs::cofactor {

/// The position of the lowest 1, which must exist.
static MOHS_HOST_DEVICE int lowest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

static MOHS_HOST_DEVICE int lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

static MOHS_HOST_DEVICE int bit_length(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(word));
#else
  return word == 0 ? 0 : 64 - __builtin_clzll(word);
#endif
}

/// The inverse of an odd word, modulo its range. Each Newton step doubles the bits that are right.
template <class Word>
static MOHS_HOST_DEVICE Word inverse_of(Word odd) {
  Word inverse = (3 * odd) ^ 2;
  for (unsigned right = 5; right < 8 * sizeof(Word); right *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace mohs::cofactor
