#pragma once

#include <array>
#include <vector>

#include "src/cofactor/plan/levels.hpp"

// The chances on which a plan rests. Sizes are whole bits. Only sums, products, quotients and
// square roots are used, which IEEE 754 fixes to the last bit: every machine makes the same plan.

namespace mohs::cofactor {

/// A value for each size of prime.
using BySize = std::array<double, kMaxLpb + 1>;

/// The chance that a prime has been missed by all the attempts so far.
class Misses {
 public:
  Misses();

  double at(int bits) const;
  /// After one more attempt. Once the strong curves are used up, a curve counts for less.
  Misses after(const Level& level) const;

  /// The primes still missed, if they were spread over the sizes as `weights` says.
  double total(const BySize& weights) const;

 private:
  std::array<BySize, kPrimeClasses> by_class_;
  std::size_t curves_ = 0;
};

/// The density, for each size up to `most_bits`, of numbers made only of primes from a set that
/// holds the given share of the primes of each size.
std::vector<double> density_of_products(const BySize& shares, int most_bits);

/// The same without the primes themselves, and without 1.
std::vector<double> density_of_composites(const BySize& shares, int most_bits);

}  // namespace mohs::cofactor
