#pragma once

#include "src/cofactor/arithmetic/natural.hpp"

namespace mohs::cofactor {

/// Montgomery's product of numbers of N words, without its last subtraction.
template <class Word, int N, bool HasSpareBits>
class Product {
 public:
  using Number = Natural<Word, N>;

  /// The low words of (a b + m n) / R, for the m below R that makes this whole; the word above them
  /// goes to `top`. HasSpareBits promises that a is below R / 2 and n below R / 4.
  ///
  /// It takes 2 N^2 double-word products. Those that start at even and at odd words go to separate
  /// sums, as a GPU wants each double word in an aligned pair of registers.
  static MOHS_HOST_DEVICE Number of(const Number& a, const Number& b, const Number& n,
                                    Word minus_inverse, Word& top) {
    Word sums[2][2 * N + 2] = {};
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) {
      Word* aligned = sums[i % 2] + i;
      Word* offset = sums[1 - i % 2] + i;
      Carry<Word> merged;
      if (i > 0) aligned[0] = merged.add(aligned[0], offset[0]);
      add_row<1>(offset + 1, a, b.words[i], merged);
      add_row<0>(aligned, a, b.words[i], {});
      const Word multiple = aligned[0] * minus_inverse;
      add_row<1>(offset + 1, n, multiple, {});
      add_row<0>(aligned, n, multiple, {});
    }
    Carry<Word> carry;
    Number low;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) low.words[i] = carry.add(sums[0][N + i], sums[1][N + i]);
    top = HasSpareBits ? 0 : carry.add(sums[0][2 * N], sums[1][2 * N]);
    return low;
  }

 private:
  /// Adds to `sum` the products of b with every other word of a, from `First` on. These do not
  /// overlap, so one chain takes them all. The word that ends it holds only earlier carries.
  template <int First>
  static MOHS_HOST_DEVICE void add_row(Word* sum, const Number& a, Word b, Carry<Word> carry) {
    MOHS_UNROLL
    for (int j = First; j < N; j += 2, sum += 2) carry.add_product(sum[0], sum[1], a.words[j], b);
    constexpr bool kEndsInTopWord = (N - 1 - First) % 2 == 0;
    if (!HasSpareBits || !kEndsInTopWord) sum[0] = carry.add(sum[0], 0);
  }
};

/// A curve has some 50 products in its code. Inlining larger ones costs minutes of compiling.
template <class Word>
constexpr int kMostWordsInlined = sizeof(Word) == 4 ? 4 : 2;

}  // namespace mohs::cofactor
