#include "src/cofactor/word_primes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <primesieve.hpp>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/cofactor/arithmetic/bits.hpp"
#include "src/cofactor/plan/phases.hpp"
#include "src/core/int128.hpp"

namespace mohs::cofactor {
namespace {

constexpr std::uint64_t kTableEnd = std::uint64_t{1} << 24;

/// Entry i is for 2 i + 1.
const std::vector<bool>& odd_prime_table() {
  static const std::vector<bool> table = [] {
    std::vector<bool> is_prime(kTableEnd / 2);
    primesieve::iterator primes;
    primes.next_prime();
    for (auto p = primes.next_prime(); p < kTableEnd; p = primes.next_prime())
      is_prime[p / 2] = true;
    return is_prime;
  }();
  return table;
}

/// A word is a multiple of the prime just if its product with the inverse is at most `most`.
struct SmallPrime {
  std::uint64_t prime;
  std::uint64_t inverse;
  std::uint64_t most;
};

const std::vector<SmallPrime>& small_odd_primes() {
  static const std::vector<SmallPrime> table = [] {
    std::vector<std::uint64_t> primes;
    primesieve::generate_primes(3, 1 << kTrialBits, &primes);
    std::vector<SmallPrime> entries;
    entries.reserve(primes.size());
    for (const std::uint64_t p : primes) entries.push_back({p, inverse_of(p), UINT64_MAX / p});
    return entries;
  }();
  return table;
}

/// The bases go side by side, so that their products overlap.
template <std::size_t Count>
bool is_strong_probable_prime(std::uint64_t n, std::array<std::uint64_t, Count> bases) {
  const std::uint64_t inverse = inverse_of(n);
  const auto times = [&](std::uint64_t a, std::uint64_t b) {
    const Uint128 product = Uint128{a} * b;
    const auto high = static_cast<std::uint64_t>(product >> 64);
    const std::uint64_t multiple = static_cast<std::uint64_t>(product) * inverse;
    const auto excess = static_cast<std::uint64_t>(Uint128{multiple} * n >> 64);
    return high - excess + (high < excess ? n : 0);
  };
  const std::uint64_t one = (0 - n) % n;
  const auto to_montgomery = static_cast<std::uint64_t>(Uint128{one} * one % n);
  for (std::uint64_t& base : bases) base = times(base, to_montgomery);

  const int twos = std::countr_zero(n - 1);
  std::array<std::uint64_t, Count> powers = bases;
  for (int bit = static_cast<int>(std::bit_width(n)) - 2; bit >= twos; --bit) {
    for (std::size_t i = 0; i < Count; ++i) {
      powers[i] = times(times(powers[i], powers[i]), (n >> bit) % 2 == 1 ? bases[i] : one);
    }
  }
  return std::ranges::all_of(powers, [&](std::uint64_t power) {
    if (power == one) return true;
    for (int i = 1; i < twos && power != n - one; ++i) power = times(power, power);
    return power == n - one;
  });
}

}  // namespace

bool is_prime(std::uint64_t n) {
  if (n % 2 == 0) return n == 2;
  if (n < kTableEnd) return odd_prime_table()[n / 2];
  // The least composites that pass are 4759123141 (Jaeschke) and above 2^64 (Sinclair).
  if (n < 4759123141) return is_strong_probable_prime<3>(n, {2, 7, 61});
  return is_strong_probable_prime<7>(n, {2, 325, 9375, 28178, 450775, 9780504, 1795265022});
}

void remove_small_primes(mpz_class& n, std::vector<std::uint64_t>& primes) {
  const mp_bitcnt_t twos = mpz_scan1(n.get_mpz_t(), 0);
  primes.insert(primes.end(), twos, 2);
  n >>= twos;
  auto small = small_odd_primes().begin();
  const auto end = small_odd_primes().end();
  for (; small != end && !n.fits_ulong_p(); ++small) {
    while (mpz_divisible_ui_p(n.get_mpz_t(), small->prime) != 0) {
      mpz_divexact_ui(n.get_mpz_t(), n.get_mpz_t(), small->prime);
      primes.push_back(small->prime);
    }
  }
  if (small == end) return;

  std::uint64_t word = n.get_ui();
  for (; small != end && small->prime * small->prime <= word; ++small) {
    for (; word * small->inverse <= small->most; word *= small->inverse) {
      primes.push_back(small->prime);
    }
  }
  if (word > 1 && word < 1 << kTrialBits) primes.push_back(std::exchange(word, 1));
  n = word;
}

void complete_factorization(mpz_class& n, std::span<const std::uint64_t> larger,
                            std::vector<std::uint64_t>& primes) {
  primes.clear();
  for (const std::uint64_t prime : larger) {
    if (std::ranges::count(primes, prime) > 0) continue;
    if (!is_prime(prime) || mpz_divisible_ui_p(n.get_mpz_t(), prime) == 0) {
      throw Fault(fmt::format("a factorization failed its check: {} is no prime factor", prime));
    }
    do {
      mpz_divexact_ui(n.get_mpz_t(), n.get_mpz_t(), prime);
      primes.push_back(prime);
    } while (mpz_divisible_ui_p(n.get_mpz_t(), prime) != 0);
  }
  remove_small_primes(n, primes);
  if (n != 1) throw Fault("a factorization failed its check: " + n.get_str() + " is left over");
  std::ranges::sort(primes);
}

}  // namespace mohs::cofactor
