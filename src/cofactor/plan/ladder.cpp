#include "src/cofactor/plan/ladder.hpp"

#include <algorithm>
#include <cmath>

namespace mohs::cofactor {
namespace {

/// Far more than the hardest bounds need.
constexpr int kMostAttempts = 2000;
/// The gcd and the bookkeeping of an attempt, in products.
constexpr int kOverhead = 60;

double cost_of(const Level& level) { return level.products + kOverhead; }

/// Chooses attempts one by one, each the most efficient for the primes that are still missed.
class Climber {
 public:
  Climber(const BySize& shares, int usual_top_bits) {
    for (int bits = 1; bits <= kMaxLpb; ++bits) weights_[bits] = shares[bits] / bits;
    // p - 1 has only one group, so it gets one attempt: that which saves the most curves on the
    // larger primes.
    BySize larger{};
    larger[std::max(usual_top_bits - 2, 1)] = 1;
    const Level& curve = best_for(larger);
    const double going_rate = gain(curve, larger) / cost_of(curve);
    double most_saved = 0;
    for (const Level& level : levels()) {
      const double saved = gain(level, larger) - going_rate * cost_of(level);
      if (level.effort.method == Method::kPMinusOne && saved > most_saved) {
        most_saved = saved;
        p_minus_one_ = &level;
      }
    }
  }

  const Misses& misses() const { return misses_; }

  const Level* climb() {
    const Level& level = best_for(weights_);
    if (&level == p_minus_one_) p_minus_one_ = nullptr;
    misses_ = misses_.after(level);
    return &level;
  }

 private:
  /// Close to minus the logarithm of the share that the level would leave.
  double gain(const Level& level, const BySize& weights) const {
    const double left = misses_.after(level).total(weights) / misses_.total(weights);
    return 2 * (1 - left) / (1 + left);
  }

  const Level& best_for(const BySize& weights) const {
    return *std::ranges::max_element(levels(), {}, [&](const Level& level) {
      const bool is_open = level.effort.method == Method::kEcm || &level == p_minus_one_;
      return is_open ? gain(level, weights) / cost_of(level) : -1;
    });
  }

  BySize weights_{};
  Misses misses_;
  const Level* p_minus_one_ = nullptr;
};

/// What is lost by giving up. A smooth number of `whole` bits is lost if, when attempts on numbers
/// of `part` bits end, the primes not yet found make a composite of that size.
class Risks {
 public:
  explicit Risks(const Candidates& candidates)
      : candidates_(candidates),
        shares_(shares_of(candidates)),
        smooth_(density_of_composites(shares_, candidates.most_bits)),
        climber_(shares_, candidates.lpb) {
    record();
  }

  const std::vector<const Level*>& levels() const { return levels_; }

  /// For each size, the first count of attempts at which its risk is within `tolerance`.
  std::vector<int> limits(double tolerance) {
    std::vector<int> limits(candidates_.most_bits + 1);
    for (int part = first_at_risk(); part <= candidates_.most_bits; ++part) {
      // Attempts on two primes are cheap: they soon end in a split, smooth or not.
      const double allowed = part <= 2 * candidates_.lpb ? tolerance / 16 : tolerance;
      int& tried = limits[part];
      while (moment(tried).worst[part] > allowed && tried < kMostAttempts) ++tried;
    }
    return limits;
  }

  /// The first count of attempts that misses at most `share` of the numbers of that size that have
  /// the fewest primes, all equally large. Nothing here relies on a least prime.
  int limit_for_hardest(int bits, double share) {
    const int primes = (bits + candidates_.lpb - 1) / candidates_.lpb;
    for (int tried = 0;; ++tried) {
      double missed = 1;
      for (int i = 0; i < primes; ++i) missed *= moment(tried).misses.at((bits + i) / primes);
      if (missed <= share || tried == kMostAttempts) return tried;
    }
  }

  /// The most that is lost at any size of candidate.
  double loss(const std::vector<int>& limits) const {
    double worst = 0;
    for (int whole = first_at_risk(); whole <= candidates_.most_bits; ++whole) {
      double sum = 0;
      for (int part = first_at_risk(); part <= whole; ++part) {
        sum += risk(moments_[limits[part]], part, whole);
      }
      worst = std::max(worst, sum);
    }
    return worst;
  }

  /// A smaller composite has no room for a prime that is too large.
  int first_at_risk() const { return candidates_.least_prime_bits + candidates_.lpb + 1; }

 private:
  struct Moment {
    Misses misses;
    std::vector<double> found;   ///< The density of products of the primes found by now.
    std::vector<double> missed;  ///< That of composites of the others.
    std::vector<double> worst;   ///< For each part, its greatest risk for any whole.
  };

  static BySize shares_of(const Candidates& candidates) {
    BySize shares{};
    for (int bits = candidates.least_prime_bits; bits < candidates.lpb; ++bits) shares[bits] = 1;
    shares[candidates.lpb] = 0.5;  // The sizes that round to it.
    return shares;
  }

  double risk(const Moment& moment, int part, int whole) const {
    if (smooth_[whole] == 0) return 0;
    return moment.missed[part] * moment.found[whole - part] / smooth_[whole];
  }

  const Moment& moment(int tried) {
    while (tried >= static_cast<int>(moments_.size())) {
      levels_.push_back(climber_.climb());
      record();
    }
    return moments_[tried];
  }

  void record() {
    const int most = candidates_.most_bits;
    BySize found{};
    BySize missed{};
    for (int bits = 0; bits <= kMaxLpb; ++bits) {
      missed[bits] = shares_[bits] * climber_.misses().at(bits);
      found[bits] = shares_[bits] - missed[bits];
    }
    Moment moment{climber_.misses(), density_of_products(found, most),
                  density_of_composites(missed, most), std::vector<double>(most + 1)};
    for (int part = first_at_risk(); part <= most; ++part) {
      for (int whole = part; whole <= most; ++whole) {
        moment.worst[part] = std::max(moment.worst[part], risk(moment, part, whole));
      }
    }
    moments_.push_back(std::move(moment));
  }

  Candidates candidates_;
  BySize shares_;
  std::vector<double> smooth_;
  Climber climber_;
  std::vector<const Level*> levels_;
  std::vector<Moment> moments_;
};

}  // namespace

Ladder sifting_ladder(const Candidates& candidates, double loss) {
  Risks risks(candidates);
  double tolerance = 16 * loss;
  std::vector<int> limits = risks.limits(tolerance);
  while (risks.loss(limits) > loss && std::ranges::max(limits) < kMostAttempts) {
    tolerance *= 0.85;
    limits = risks.limits(tolerance);
  }

  // The loss is an average, and rests on lim. A rare kind of relation, or one that a wrong lim
  // seems to rule out, should not be lost far more often.
  constexpr double kLossOfHardest = 3;
  for (int bits = risks.first_at_risk(); bits <= candidates.most_bits; ++bits) {
    const double share = std::min(kLossOfHardest * loss, 0.5);
    limits[bits] = std::max(limits[bits], risks.limit_for_hardest(bits, share));
  }

  Ladder ladder{risks.levels(), {}};
  ladder.levels.resize(std::ranges::max(limits));
  for (int bits = 0; bits <= kMostBits; ++bits) {
    ladder.limits.by_bits[bits] = bits < risks.first_at_risk()
                                      ? Limits::kPutOff
                                      : limits[std::min(bits, candidates.most_bits)];
  }
  return ladder;
}

Ladder finishing_ladder(int usual_prime_bits, int most_prime_bits) {
  // Of one prime. A composite is stuck only if two are missed.
  constexpr double kMiss = 1e-6;
  constexpr double kUnusualShare = 0.02;
  BySize shares{};
  for (int bits = kTrialBits; bits <= most_prime_bits; ++bits) {
    shares[bits] = bits <= std::max(usual_prime_bits, kTrialBits) ? 1 : kUnusualShare;
  }
  Climber climber(shares, std::max(usual_prime_bits, kTrialBits));
  Ladder ladder{};
  while (climber.misses().at(most_prime_bits) > kMiss && ladder.levels.size() < kMostAttempts) {
    ladder.levels.push_back(climber.climb());
  }
  std::ranges::fill(ladder.limits.by_bits, ladder.levels.size());
  return ladder;
}

}  // namespace mohs::cofactor
