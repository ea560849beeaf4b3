#include "src/cofactor/plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "mohs/core/errors.hpp"
#include "src/cofactor/methods/curves.hpp"
#include "src/cofactor/plan/ladder.hpp"

namespace mohs::cofactor {
namespace {

/// What a yield of 1 stands for. It is far below the one in a million that is promised, because a
/// repeated prime gives an attempt fewer chances than the model counts.
constexpr double kLeastLoss = 1e-9;

int floor_bits(std::uint64_t value) { return static_cast<int>(std::bit_width(value | 1)) - 1; }

/// Time grows with the logarithm of a side's loss, so the loss is best shared in proportion to the
/// sides' costs.
double cost_weight(const SideBounds& side) {
  if (side.mfb <= side.lpb) return 0.05;
  return side.mfb <= 2 * side.lpb ? 1 : 4;
}

Ladder cofactor_ladder(const SideBounds& side, double loss) {
  const int most_bits = std::min(side.mfb, kMostBits);
  const int least_bits = std::min(std::max(floor_bits(side.lim), kCofactorTrialBits), side.lpb);
  return sifting_ladder({least_bits, side.lpb, most_bits}, loss);
}

double cost_of_giving_up(const Ladder& ladder, int mfb) {
  const int bits = std::min(mfb, kMostBits);
  const int limbs = bits / 32 + 1;
  const int limit = ladder.limits.by_bits[bits];
  double products = 0;
  for (int i = 0; limit != Limits::kPutOff && i < limit; ++i)
    products += ladder.levels[i]->products;
  return products * limbs * limbs;
}

std::array<Ladder, kPhases> ladders_for(const Goal& goal) {
  const double loss = std::max(1 - goal.yield, kLeastLoss);
  const auto& [side0, side1] = goal.bounds;
  std::array<Ladder, kPhases> ladders;
  for (int side = 0; side < kSides; ++side) {
    const SideBounds& bounds = goal.bounds[side];
    const double share = cost_weight(bounds) / (cost_weight(side0) + cost_weight(side1));
    ladders[sifting_phase(side, false)] = cofactor_ladder(bounds, share * loss);
    ladders[sifting_phase(side, true)] =
        sifting_ladder({std::min(kTrialBits, bounds.lpb), bounds.lpb, kMostBits}, share * loss);
  }
  // It also factors a composite q, whose lesser primes have up to 32 bits.
  ladders[kFinishing] = finishing_ladder(floor_bits(std::max(side0.lim, side1.lim)),
                                         std::max({side0.lpb, side1.lpb, 32}));
  return ladders;
}

}  // namespace

void validate(const Goal& goal) {
  if (!(goal.yield > 0 && goal.yield <= 1))
    throw InputError("the yield must be above 0 and at most 1");
  for (int side = 0; side < kSides; ++side) {
    const SideBounds& bounds = goal.bounds[side];
    if (bounds.lpb < 1 || bounds.lpb > kMaxLpb) {
      throw InputError(fmt::format("lpb{} must be 1 to {} bits", side, kMaxLpb));
    }
    if (bounds.mfb < 0 || bounds.mfb > kMaxMfb) {
      throw InputError(fmt::format("mfb{} must be 0 to {} bits", side, kMaxMfb));
    }
    if (bounds.lim > std::uint64_t{1} << bounds.lpb) {
      throw InputError(
          fmt::format("lim{0} = {1} is above 2^lpb{0} = 2^{2}", side, bounds.lim, bounds.lpb));
    }
  }
}

Plan::Plan(const Goal& goal)
    : bounds(goal.bounds), first_side(bounds[1].mfb < bounds[0].mfb ? 1 : 0) {
  const std::array<Ladder, kPhases> ladders = ladders_for(goal);
  std::map<const Level*, Recipe> recipes;
  for (int phase = 0; phase < kPhases; ++phase) {
    phases[phase].limits = ladders[phase].limits;
    // The last phase has an order of its own, as it gets what the others could not separate.
    const std::vector<Curve> curves = choose_curves(static_cast<int>(ladders[phase].levels.size()),
                                                    phase == kFinishing ? ~goal.seed : goal.seed);
    auto curve = curves.begin();
    for (const Level* level : ladders[phase].levels) {
      if (!recipes.contains(level)) recipes[level] = compile(level->effort, code);
      phases[phase].attempts.push_back(
          {recipes[level], level->effort.method == Method::kEcm ? *curve++ : Curve{}});
    }
  }

  for (int side = 0; side < kSides; ++side) {
    word_products += cost_of_giving_up(ladders[sifting_phase(side, false)], bounds[side].mfb);
  }
}

}  // namespace mohs::cofactor
