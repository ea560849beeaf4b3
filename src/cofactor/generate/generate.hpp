#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "src/cofactor/bounds.hpp"
#include "src/cofactor/polynomial.hpp"

// Made-up input for cofactorization. The arguments alone decide the output, on every platform.
// Parameters out of range throw InputError.

namespace mohs::cofactor {

constexpr int kMinGeneratedDigits = 20;
constexpr int kMaxGeneratedDigits = 400;

/// At this lim the factor bases take minutes to compute and 8 bytes for each of 29 million roots.
constexpr std::uint64_t kMaxGeneratedLim = std::uint64_t{1} << 28;

/// This keeps a and b, which are below 2^12 q, within 64 bits.
constexpr std::uint64_t kMaxFirstQ = std::uint64_t{1} << 48;

/// With special-q on side 1, these give cofactors of the sizes in a job with 2 + 3 large primes,
/// from norms so small that survivors are dense and cheap to find.
constexpr int kDefaultDigits = 80;
constexpr int kDefaultDegree = 4;
constexpr Bounds kDefaultBounds = {
    {{.lim = 1 << 19, .lpb = 31, .mfb = 60}, {.lim = 1 << 20, .lpb = 31, .mfb = 90}}};

/// A base-m pair for a random semiprime of that many digits. Side 0 is x - m.
PolynomialPair generate_polynomials(int digits, int degree, std::uint64_t seed);

struct SurvivorRequest {
  Bounds bounds = kDefaultBounds;  ///< A side with lim 0 is neither sieved nor held to its bounds.
  std::uint64_t count = 0;
  std::uint64_t first_q = 0;  ///< If 0, the seed picks one a little above the lim of `q_side`.
  int q_side = 1;
  bool bare = false;  ///< Lines are "a b", still under their headers.
  std::uint64_t seed = 0;
};

/// Sieves the prime special-q from first_q upwards, and passes `write` exactly `count` survivors as
/// `las -batch-print-survivors` prints them, in pieces of whole lines. A smaller count gives a
/// prefix of the same text, and memory does not depend on it. Every line is a true survivor, but
/// some are missed. Throws InputError if the bounds are so tight that survivors stop coming.
void generate_survivors(const PolynomialPair& pair, const SurvivorRequest& request,
                        const std::function<void(std::string_view)>& write);

}  // namespace mohs::cofactor
