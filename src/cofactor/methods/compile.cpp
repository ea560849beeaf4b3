#include "src/cofactor/methods/compile.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <primesieve.hpp>

#include "src/core/bits_of.hpp"

namespace mohs::cofactor {
namespace {

/// Of a multiplier's non-adjacent form, after its leading digit.
int additions(std::uint64_t multiplier) { return std::popcount(multiplier ^ (3 * multiplier)) - 1; }

/// Bos and Kleinjung's observation: among the many products of a few primes some have very few
/// signed digits. Multiplying by those needs half the additions of one long non-adjacent form, and
/// no table of multiples.
class BlockSearch {
 public:
  /// Takes the best block that holds the last of `primes` out of them, and returns its product.
  static std::uint64_t take(std::vector<int>& primes) {
    BlockSearch search(primes);
    const int last = static_cast<int>(primes.size()) - 1;
    search.extend(primes[last], 1, last - 1, 1);
    for (int i = 0; i < kWindow && i <= last; ++i) {
      if ((search.best_members_ >> i) % 2 == 1) primes.erase(primes.begin() + last - i);
    }
    return search.best_;
  }

 private:
  /// These bound the search to 10^5 products.
  static constexpr int kWindow = 40;
  static constexpr int kMostPrimes = 5;
  static constexpr std::uint64_t kLargest = std::uint64_t{1} << 62;

  explicit BlockSearch(const std::vector<int>& primes) : primes_(primes) {}

  /// In products, beside 7 for each doubling. A block ends with T and a test for zero.
  static int overhead(std::uint64_t product) { return 8 * additions(product) + 2; }

  void extend(std::uint64_t product, std::uint64_t members, int next, int count) {
    if (best_ == 0 ||
        overhead(product) * std::bit_width(best_) < overhead(best_) * std::bit_width(product)) {
      best_ = product;
      best_members_ = members;
    }
    if (count == kMostPrimes) return;
    const int last = static_cast<int>(primes_.size()) - 1;
    for (int i = next; i >= 0 && last - i < kWindow; --i) {
      std::uint64_t larger = 0;
      if (__builtin_mul_overflow(product, primes_[i], &larger) || larger >= kLargest) continue;
      extend(larger, members | std::uint64_t{1} << (last - i), i - 1, count + 1);
    }
  }

  const std::vector<int>& primes_;
  std::uint64_t best_ = 0;
  std::uint64_t best_members_ = 0;  ///< Bit i stands for the i-th prime from the end.
};

void append_block(std::uint64_t multiplier, std::vector<std::uint32_t>& code) {
  const std::uint64_t thrice = 3 * multiplier;
  std::uint32_t doublings = 0;
  for (int i = static_cast<int>(std::bit_width(thrice)) - 2; i >= 1; --i) {
    ++doublings;
    if (((thrice ^ multiplier) >> i) % 2 == 0) continue;
    code.push_back(doublings | ((thrice >> i) % 2 == 1 ? kAdds : kSubtracts));
    doublings = 0;
  }
  code.back() |= kEndsBlock;
}

int append_chain(int b1, std::vector<std::uint32_t>& code) {
  const std::size_t start = code.size();
  std::vector<int> primes = stage_one_primes(b1);
  // The torsion makes each power of two twice as likely.
  code.push_back((std::erase(primes, 2) + 1) | kEndsBlock);
  while (!primes.empty()) append_block(BlockSearch::take(primes), code);
  return static_cast<int>(code.size() - start);
}

int append_exponent(int b1, std::vector<std::uint32_t>& code) {
  mpz_class exponent = 1;
  for (const int prime : stage_one_primes(b1)) exponent *= prime;
  const int length = bits_of(exponent) - 1;
  for (int i = 0; i < length; ++i) {
    if (i % 32 == 0) code.push_back(0);
    code.back() |= static_cast<std::uint32_t>(mpz_tstbit(exponent.get_mpz_t(), length - 1 - i))
                   << (i % 32);
  }
  return length;
}

std::vector<int> baby_steps(int half_stride) {
  std::vector<int> steps;
  for (int u = 1; u < half_stride; u += 2) {
    if (u % 3 != 0 && is_baby_step(u, half_stride)) steps.push_back(u);
  }
  return steps;
}

std::vector<std::uint32_t> pairings(const Effort& effort, int half_stride) {
  const std::vector<int> babies = baby_steps(half_stride);
  std::vector<int> primes;
  primesieve::generate_primes(effort.b1 + 1, effort.b2, &primes);
  std::vector<std::uint32_t> wanted(primes.back() / (2 * half_stride) + 1);
  for (const int prime : primes) {
    const int u = std::abs(prime % (2 * half_stride) - half_stride);
    wanted[prime / (2 * half_stride)] |= 1U << (std::ranges::find(babies, u) - babies.begin());
  }
  return wanted;
}

/// In products, near enough to choose by.
int stage_two_cost(const Effort& effort, int half_stride) {
  int cost = 2 * half_stride + 4 * static_cast<int>(baby_steps(half_stride).size());
  for (const std::uint32_t wanted : pairings(effort, half_stride)) {
    cost += 10 + std::popcount(wanted);
  }
  return cost;
}

}  // namespace

std::vector<int> stage_one_primes(int b1) {
  std::vector<int> primes;
  primesieve::generate_primes(b1, &primes);
  std::vector<int> factors;
  for (const int prime : primes) {
    for (std::int64_t power = prime; power <= b1; power *= prime) factors.push_back(prime);
  }
  return factors;
}

Recipe compile(const Effort& effort, std::vector<std::uint32_t>& code) {
  Recipe recipe{};
  recipe.method = effort.method;
  recipe.stage_one = static_cast<int>(code.size());
  recipe.stage_one_length = effort.method == Method::kEcm ? append_chain(effort.b1, code)
                                                          : append_exponent(effort.b1, code);
  constexpr int kHalfStrides[] = {12, 24, 36, 60, 120};
  recipe.half_stride =
      *std::ranges::min_element(kHalfStrides, {}, [&](int h) { return stage_two_cost(effort, h); });
  const std::vector<std::uint32_t> wanted = pairings(effort, recipe.half_stride);
  recipe.pairings = static_cast<int>(code.size());
  recipe.giant_steps = static_cast<int>(wanted.size());
  code.insert(code.end(), wanted.begin(), wanted.end());
  return recipe;
}

}  // namespace mohs::cofactor
