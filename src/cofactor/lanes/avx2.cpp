#include <immintrin.h>

#include "src/cofactor/lanes/vector_ring.hpp"

namespace mohs::cofactor {
namespace {

/// Signed limbs of 27 bits, in the low halves of 64-bit lanes. A sum of three products still fits
/// the multiplier, so additions carry nothing.
struct Radix27 {
  using Vector = std::uint64_t __attribute__((vector_size(32)));
  static constexpr int kLimbBits = 27;
  /// Products lie between -n and 2 n, so operands are within 8 n, and the square of that must be
  /// within n R.
  static constexpr int kSpareBits = 6;

  [[gnu::always_inline]] static Vector times(Vector a, Vector b) {
    return reinterpret_cast<Vector>(
        _mm256_mul_epi32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }

  template <int Limbs, class Element>
  [[gnu::always_inline]] static Element add(Element a, const Element& b) {
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) a.limbs[i] += b.limbs[i];
    return a;
  }

  template <int Limbs, class Element>
  [[gnu::always_inline]] static Element subtract(Element a, const Element& b,
                                                 const Element& /*modulus*/) {
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) a.limbs[i] -= b.limbs[i];
    return a;
  }

  /// Column by column. AVX2 has no signed shift of 64-bit lanes, so each column is lifted above
  /// zero, and the next takes back what that adds to its carry.
  template <int Limbs, bool IsSquare, class Element>
  [[gnu::always_inline]] static Element multiply(const Element& a, const Element& b,
                                                 const Element& modulus, Vector minus_inverse) {
    constexpr std::uint64_t kMask = (std::uint64_t{1} << kLimbBits) - 1;
    constexpr std::uint64_t kLift = std::uint64_t{1} << 62;
    Vector multiple[Limbs];
    Vector carry = Vector{} + (kLift >> kLimbBits);
    Element result;
    MOHS_UNROLL
    for (int k = 0; k < 2 * Limbs - 1; ++k) {
      const int first = k < Limbs ? 0 : k - Limbs + 1;
      Vector column = Vector{} + (kLift - (kLift >> kLimbBits));
      MOHS_UNROLL
      for (int i = first; i <= k - first; ++i) {
        if (!IsSquare || 2 * i == k) {
          column += times(a.limbs[i], b.limbs[k - i]);
        } else if (2 * i < k) {
          column += times(a.limbs[i], a.limbs[k - i] + a.limbs[k - i]);
        }
      }
      MOHS_UNROLL
      for (int i = first; i <= k - first; ++i) {
        if (i < k) column += times(multiple[i], modulus.limbs[k - i]);
      }
      column += carry;
      if (k < Limbs) {
        multiple[k] = times(column, minus_inverse) & kMask;
        column += times(multiple[k], modulus.limbs[0]);
      } else {
        result.limbs[k - Limbs] = column & kMask;
      }
      carry = column >> kLimbBits;
    }
    result.limbs[Limbs - 1] = carry;  // Its lift is in the half that nothing reads.
    return result;
  }
};

}  // namespace

constinit const LaneKernel kAvx2Kernel = vector_kernel<Radix27, 10>("AVX2");

}  // namespace mohs::cofactor
