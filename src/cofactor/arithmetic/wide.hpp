#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/bits.hpp"

namespace mohs::cofactor {

/// Norms may have this many bits.
constexpr int kWideBits = 512;
/// One limb more, for a norm's sign and the cancellation among its terms.
constexpr int kWideLimbs = kWideBits / 32 + 1;

/// A natural number whose size is known only at run time. It serves the steps that each number
/// takes once, where a loop costs less than a copy of the code for each size.
struct Wide {
  std::uint32_t limbs[kWideLimbs];  ///< Those from `size` on are undefined.
  int size;                         ///< The top limb is not 0, so zero has none.

  static MOHS_HOST_DEVICE Wide of(const std::uint32_t* words, int count) {
    Wide value;
    for (int i = 0; i < count; ++i) value.limbs[i] = words[i];
    value.size = count;
    value.trim();
    return value;
  }

  static MOHS_HOST_DEVICE Wide of(std::uint64_t word) {
    const std::uint32_t halves[] = {static_cast<std::uint32_t>(word),
                                    static_cast<std::uint32_t>(word >> 32)};
    return of(halves, 2);
  }

  MOHS_HOST_DEVICE void trim() {
    while (size > 0 && limbs[size - 1] == 0) --size;
  }

  MOHS_HOST_DEVICE std::uint32_t limb(int index) const { return index < size ? limbs[index] : 0; }
  MOHS_HOST_DEVICE std::uint64_t low_word() const { return limb(0) | std::uint64_t{limb(1)} << 32; }
  MOHS_HOST_DEVICE bool is_one() const { return size == 1 && limbs[0] == 1; }

  MOHS_HOST_DEVICE int bits() const {
    return size == 0 ? 0 : 32 * (size - 1) + bit_length(limbs[size - 1]);
  }

  /// Divides out the twos of a nonzero number, and returns how many there were.
  MOHS_HOST_DEVICE int make_odd() {
    if (limbs[0] % 2 == 1) return 0;
    int skipped = 0;
    while (limbs[skipped] == 0) ++skipped;
    const int shift = lowest_bit(limbs[skipped]);
    for (int i = skipped; i < size; ++i) {
      const std::uint64_t both = limbs[i] | std::uint64_t{limb(i + 1)} << 32;
      limbs[i - skipped] = static_cast<std::uint32_t>(both >> shift);
    }
    size -= skipped;
    trim();
    return 32 * skipped + shift;
  }

  /// The remainder by an odd `divisor`, times a unit; `inverse` is the divisor's modulo 2^32.
  /// Hensel's division runs from the low end and needs only products.
  MOHS_HOST_DEVICE std::uint32_t residue(std::uint32_t divisor, std::uint32_t inverse) const {
    std::uint32_t owed = 0;
    for (int i = 0; i < size; ++i) {
      const std::uint32_t digit = (limbs[i] - owed) * inverse;
      owed = (std::uint64_t{digit} * divisor >> 32) + (limbs[i] < owed ? 1 : 0);
    }
    return owed;
  }

  /// Divides a nonzero number by an odd one. False, and the number is spoilt, if that is not exact.
  MOHS_HOST_DEVICE bool divide_exactly(const Wide& divisor) {
    const int digits = size - divisor.size + 1;
    if (digits <= 0) return false;
    const std::uint32_t inverse = inverse_of(divisor.limbs[0]);
    std::uint64_t excess = 0;
    for (int i = 0; i < digits; ++i) {
      const std::uint32_t digit = limbs[i] * inverse;
      std::uint64_t owed = 0;
      for (int j = i; j < size; ++j) {
        owed += std::uint64_t{digit} * divisor.limb(j - i);
        const auto low = static_cast<std::uint32_t>(owed);
        owed = (owed >> 32) + (limbs[j] < low ? 1 : 0);
        limbs[j] -= low;
      }
      excess |= owed;
      limbs[i] = digit;
    }
    for (int i = digits; i < size; ++i) excess |= limbs[i];
    size = digits;
    trim();
    return excess == 0;
  }
};

/// sum += x y, modulo 2^(32 size). It is faster where x has zero limbs.
MOHS_HOST_DEVICE void add_low_product(std::uint32_t* sum, const std::uint32_t* x,
                                      const std::uint32_t* y, int size) {
  for (int i = 0; i < size; ++i) {
    if (x[i] == 0) continue;
    std::uint64_t carry = 0;
    for (int j = i; j < size; ++j) {
      carry += std::uint64_t{x[i]} * y[j - i] + sum[j];
      sum[j] = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
  }
}

/// x *= y, modulo 2^(32 size).
MOHS_HOST_DEVICE void multiply_low(std::uint32_t* x, std::uint64_t y, int size) {
  std::uint64_t carry = 0;
  for (int i = 0; i < size; ++i) {
    const std::uint64_t low = x[i] * (y & UINT32_MAX) + (carry & UINT32_MAX);
    carry = x[i] * (y >> 32) + (carry >> 32) + (low >> 32);
    x[i] = static_cast<std::uint32_t>(low);
  }
}

/// x = -x, modulo 2^(32 size).
MOHS_HOST_DEVICE void negate(std::uint32_t* x, int size) {
  std::uint64_t carry = 1;
  for (int i = 0; i < size; ++i) {
    carry += ~x[i];
    x[i] = static_cast<std::uint32_t>(carry);
    carry >>= 32;
  }
}

}  // namespace mohs::cofactor
