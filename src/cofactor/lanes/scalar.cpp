#include <gmp.h>

#include <algorithm>

#include "src/cofactor/arithmetic/montgomery.hpp"
#include "src/cofactor/arithmetic/with_size.hpp"
#include "src/cofactor/lanes/lanes.hpp"
#include "src/cofactor/methods/attempt.hpp"

namespace mohs::cofactor {
namespace {

void attempt_one(const Attempt& attempt, const std::uint32_t* code, int bits, Lane* lane) {
  with_size<1, Lane::kWords>((bits + 63) / 64, [&](auto words) {
    Natural<std::uint64_t, words> modulus;
    std::copy_n(lane->modulus, int{words}, modulus.words);
    const auto witness = run_attempt(Montgomery<std::uint64_t, words>(modulus), attempt, code);
    std::ranges::fill(lane->witness, 0);
    std::ranges::copy(witness.last_nonzero.words, lane->witness);
    lane->has_found_all = witness.latest.is_zero();
  });
}

}  // namespace

const LaneKernel kScalarKernel{"64-bit words", 1, 64 * Lane::kWords, attempt_one};

void power_of_two(const Lane& lane, int exponent, std::uint64_t* result) {
  constexpr int kPowerWords = Lane::kWords + 2;
  mp_limb_t power[kPowerWords] = {};
  mp_limb_t quotient[kPowerWords];
  power[exponent / 64] = mp_limb_t{1} << (exponent % 64);
  int size = Lane::kWords;
  while (lane.modulus[size - 1] == 0) --size;
  std::fill_n(result, Lane::kWords, 0);
  mpn_tdiv_qr(quotient, result, 0, power, std::max(size, exponent / 64 + 1), lane.modulus, size);
}

}  // namespace mohs::cofactor
