#include "src/cofactor/plan/odds.hpp"

#include <algorithm>
#include <cmath>

#include "src/cofactor/methods/curves.hpp"

namespace mohs::cofactor {
namespace {

double chance_to_find(const Level& level, int prime_class, int bits) {
  const int above_least = std::max(bits - kLeastMeasuredBits, 0);
  const auto& found = level.found[prime_class];
  // A level that found every prime of a sample still misses some.
  constexpr double kMost = 0.999;
  const double mean = std::sqrt(1.0 * found[above_least / 2] * found[(above_least + 1) / 2]);
  return std::min(mean / kRateUnit, kMost);
}

}  // namespace

Misses::Misses() : by_class_() {
  for (BySize& misses : by_class_) misses.fill(1);
}

double Misses::at(int bits) const { return (by_class_[0][bits] + by_class_[1][bits]) / 2; }

Misses Misses::after(const Level& level) const {
  // The others lack at most a factor of 2 in their order, which costs up to a quarter.
  constexpr double kWeakerCurve = 0.7;
  const bool is_curve = level.effort.method == Method::kEcm;
  const double strength = is_curve && curves_ >= strong_curves().size() ? kWeakerCurve : 1;
  Misses later = *this;
  if (is_curve) ++later.curves_;
  for (int prime_class = 0; prime_class < kPrimeClasses; ++prime_class) {
    for (int bits = 0; bits <= kMaxLpb; ++bits) {
      later.by_class_[prime_class][bits] *= 1 - strength * chance_to_find(level, prime_class, bits);
    }
  }
  return later;
}

double Misses::total(const BySize& weights) const {
  double sum = 0;
  for (int bits = 0; bits <= kMaxLpb; ++bits) sum += weights[bits] * at(bits);
  return sum;
}

// The reciprocals of the primes of s bits sum to 1 / s, so the densities are the coefficients of
// exp(sum of share_s x^s / s).
std::vector<double> density_of_products(const BySize& shares, int most_bits) {
  std::vector<double> density(most_bits + 1);
  density[0] = 1;
  for (int bits = 1; bits <= most_bits; ++bits) {
    double sum = 0;
    for (int size = 1; size <= std::min(bits, kMaxLpb); ++size) {
      sum += shares[size] * density[bits - size];
    }
    density[bits] = sum / bits;
  }
  return density;
}

std::vector<double> density_of_composites(const BySize& shares, int most_bits) {
  std::vector<double> density = density_of_products(shares, most_bits);
  density[0] = 0;
  for (int bits = 1; bits <= std::min(most_bits, kMaxLpb); ++bits) {
    density[bits] = std::max(0.0, density[bits] - shares[bits] / bits);
  }
  return density;
}

}  // namespace mohs::cofactor
