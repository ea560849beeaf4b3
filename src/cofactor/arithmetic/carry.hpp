#pragma once

#include <cstdint>
#include <type_traits>

#include "src/core/host_device.hpp"
#include "src/core/int128.hpp"

namespace mohs::cofactor {

/// One chain of additions, or one of subtractions, that hands its carry from word to word. On a GPU
/// the carry is the processor's flag, so only one chain may be open at a time. On the host it is a
/// variable, which lets tests run the kernels' own sequences.
template <class Word>
class Carry {
 public:
#ifdef __CUDA_ARCH__
  __device__ __forceinline__ Word add(Word a, Word b) {
    Word sum;
    if (is_open_) {
      asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    } else {
      asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    }
    is_open_ = true;
    return sum;
  }

  __device__ __forceinline__ Word subtract(Word a, Word b) {
    Word difference;
    if (is_open_) {
      asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    } else {
      asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    }
    is_open_ = true;
    return difference;
  }

  /// ptxas makes one IMAD.WIDE of each such pair.
  __device__ __forceinline__ void add_product(Word& low, Word& high, Word a, Word b) {
    if (is_open_) {
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    }
    is_open_ = true;
  }

 private:
  bool is_open_ = false;  ///< Known at compile time, as all chains are unrolled.
#else
  MOHS_HOST_DEVICE Word add(Word a, Word b) {
    const Word partial = a + b;
    const Word sum = partial + carry_;
    carry_ = Word{partial < a} | Word{sum < partial};
    return sum;
  }

  MOHS_HOST_DEVICE Word subtract(Word a, Word b) {
    const Word partial = a - b;
    const Word difference = partial - carry_;
    carry_ = Word{a < b} | Word{partial < carry_};
    return difference;
  }

  /// Adds a b to the double word (high, low).
  MOHS_HOST_DEVICE void add_product(Word& low, Word& high, Word a, Word b) {
    using Double = std::conditional_t<sizeof(Word) == 4, std::uint64_t, Uint128>;
    const Double product = Double{a} * b + low + carry_;
    const auto upper = static_cast<Word>(product >> (8 * sizeof(Word)));
    low = static_cast<Word>(product);
    high += upper;
    carry_ = high < upper;
  }

 private:
  Word carry_ = 0;
#endif
};

}  // namespace mohs::cofactor
