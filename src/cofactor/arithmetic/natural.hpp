#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/carry.hpp"
#include "src/cofactor/arithmetic/wide.hpp"

namespace mohs::cofactor {

/// A natural number of N words: 32-bit ones on a GPU, 64-bit ones on the host. No index depends on
/// data, so it stays in registers.
template <class Word, int N>
struct Natural {
  static constexpr int kWordBits = 8 * sizeof(Word);

  Word words[N];

  /// The value must fit.
  static MOHS_HOST_DEVICE Natural of(const Wide& value) {
    Natural result{};
    MOHS_UNROLL
    for (int i = 0; i < N * kWordBits / 32; ++i) {
      result.words[32 * i / kWordBits] |= Word{value.limb(i)} << (32 * i % kWordBits);
    }
    return result;
  }

  static MOHS_HOST_DEVICE Natural of(std::uint64_t value) {
    Natural result{{static_cast<Word>(value)}};
    if constexpr (kWordBits == 32) result.words[1] = static_cast<Word>(value >> 32);
    return result;
  }

  MOHS_HOST_DEVICE Wide wide() const {
    Wide result;
    result.size = N * kWordBits / 32;
    MOHS_UNROLL
    for (int i = 0; i < N * kWordBits / 32; ++i) {
      result.limbs[i] =
          static_cast<std::uint32_t>(words[32 * i / kWordBits] >> (32 * i % kWordBits));
    }
    result.trim();
    return result;
  }

  MOHS_HOST_DEVICE bool equals(const Natural& other) const {
    Word difference = 0;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) difference |= words[i] ^ other.words[i];
    return difference == 0;
  }

  MOHS_HOST_DEVICE bool is_zero() const { return equals(Natural{}); }

  MOHS_HOST_DEVICE bool bit(int position) const {
    Word word = 0;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) word |= i == position / kWordBits ? words[i] : 0;
    return (word >> (position % kWordBits)) % 2 == 1;
  }

  MOHS_HOST_DEVICE int bits() const {
    int length = 0;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) {
      if (words[i] != 0) length = i * kWordBits + bit_length(words[i]);
    }
    return length;
  }

  /// By 1 to kWordBits - 1 places.
  MOHS_HOST_DEVICE void shift_right(int places) {
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) {
      words[i] = words[i] >> places | (i + 1 < N ? words[i + 1] << (kWordBits - places) : 0);
    }
  }

  /// Subtracts modulo the range, and returns all ones if that wrapped around, or else 0.
  MOHS_HOST_DEVICE Word subtract(const Natural& other) {
    Carry<Word> borrow;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) words[i] = borrow.subtract(words[i], other.words[i]);
    return borrow.subtract(0, 0);
  }

  /// Without a branch, which would be mispredicted half the time.
  static MOHS_HOST_DEVICE Natural select(Word mask, const Natural& ones, const Natural& zeros) {
    Natural result;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) result.words[i] = (ones.words[i] & mask) | (zeros.words[i] & ~mask);
    return result;
  }
};

/// Stein's algorithm: about 0.7 steps for each bit.
template <class Word, int N>
MOHS_HOST_DEVICE Natural<Word, N> gcd_with_odd(Natural<Word, N> any, Natural<Word, N> odd) {
  using Number = Natural<Word, N>;
  constexpr Word kTopBit = Word{1} << (Number::kWordBits - 1);
  while (!any.is_zero()) {
    while (any.words[0] % 2 == 0) any.shift_right(lowest_bit(any.words[0] | kTopBit));
    Number upward = odd;
    upward.subtract(any);
    Number downward = any;
    const Word is_smaller = downward.subtract(odd);
    odd = Number::select(is_smaller, any, odd);
    any = Number::select(is_smaller, upward, downward);
  }
  return odd;
}

}  // namespace mohs::cofactor
