#include <immintrin.h>

#include "src/cofactor/lanes/radix52.hpp"
#include "src/cofactor/lanes/vector_ring.hpp"

namespace mohs::cofactor {
namespace {

struct Ifma {
  using Vector = std::uint64_t __attribute__((vector_size(64)));

  static __m512i raw(Vector vector) { return reinterpret_cast<__m512i>(vector); }

  static Vector add_low(Vector sum, Vector a, Vector b) {
    return reinterpret_cast<Vector>(_mm512_madd52lo_epu64(raw(sum), raw(a), raw(b)));
  }

  static Vector add_high(Vector sum, Vector a, Vector b) {
    return reinterpret_cast<Vector>(_mm512_madd52hi_epu64(raw(sum), raw(a), raw(b)));
  }
};

}  // namespace

constinit const LaneKernel kIfmaKernel = vector_kernel<Radix52<Ifma>, 7>("AVX-512 IFMA");

}  // namespace mohs::cofactor
