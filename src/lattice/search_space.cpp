#include "src/lattice/search_space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/lattice/estimate.hpp"
#include "src/lattice/lane_format.hpp"
#include "src/lattice/quantize.hpp"

namespace mohs::lattice {
namespace {

/// A node of the wide search costs as much as this many in single precision, roughly.
constexpr double kWideCost = 1000;
constexpr double kDoubleCost = 4;

Tree tree_in(Precision precision, const GramSchmidt& basis, const mpz_class& unit) {
  switch (precision) {
    case Precision::kSingle:
      return quantize(basis, unit, {SingleLanes::kFractionBits, 0x1p6});
    case Precision::kDouble:
      return quantize(basis, unit, {DoubleLanes::kFractionBits, 0x1p24});
    case Precision::kWide:
      break;
  }
  return quantize(basis, unit, {62, 0x1p40});
}

/// The standard deviation of each depth's coefficient, for nodes spread evenly over the ball.
std::vector<double> coefficient_spread(const Tree& tree) {
  std::vector<std::vector<double>> from_y(tree.rank());  // x_d = sum of from_y[d][k] * y_k.
  std::vector<double> spread;
  for (int depth = 0; depth < tree.rank(); ++depth) {
    std::vector<double>& row = from_y[depth];
    row.resize(depth + 1);
    row[depth] = 1;
    for (int i = 0; i < depth; ++i) {
      const double mu = std::ldexp(static_cast<double>(tree.mu_row(depth)[i]), -tree.fraction_bits);
      for (int k = 0; k <= i; ++k) row[k] -= mu * from_y[i][k];
    }
    double variance = 0;
    for (int k = 0; k <= depth; ++k) variance += row[k] * row[k] / tree.weight[k];
    spread.push_back(std::sqrt(variance / (depth + 3)));
  }
  return spread;
}

/// The cost of searching `tree` in lanes, where leaves and all that lies below a coefficient too
/// large for a lane fall to the host.
template <class Lanes>
double lane_cost(const Tree& tree, double node_cost) {
  if (tree.rank() > Lanes::kMaxRank) return HUGE_VAL;
  const std::vector<double> nodes = Estimator(tree).profile(1);
  const std::vector<double> spread = coefficient_spread(tree);
  double spilled = 0;
  double cost = kWideCost * nodes.back();
  for (int depth = 0; depth < tree.rank(); ++depth) {
    spilled = std::fmin(1, spilled + std::erfc(Lanes::kMaxCoefficient / (2 * spread[depth])));
    cost += nodes[depth] * (node_cost + kWideCost * spilled);
  }
  return cost;
}

}  // namespace

SearchSpace search_space(const GramSchmidt& basis, const mpz_class& unit, Precision precision) {
  for (int row = 0; row < basis.rank(); ++row) {
    if (basis.norm_sq_over(row, unit) < 0x1p-90) {
      throw InputError(
          "one level of the search would have over 2^45 branches: the radius is too large, or the "
          "basis needs reducing");
    }
  }
  Tree wide = tree_in(Precision::kWide, basis, unit);
  Tree fast = precision == Precision::kWide ? wide : tree_in(precision, basis, unit);
  return {precision, std::move(fast), std::move(wide)};
}

SearchSpace search_space(const GramSchmidt& basis, const mpz_class& unit) {
  SearchSpace space = search_space(basis, unit, Precision::kSingle);
  const double single_cost = lane_cost<SingleLanes>(space.fast, 1);
  const std::vector<double> nodes = Estimator(space.wide).profile(1);
  const double total = std::accumulate(nodes.begin(), nodes.end(), 1.0);
  // The estimates mean little once the widening is large, as structured lattices defy them.
  constexpr double kLargestBound = 1.1;
  const bool is_tight = space.fast.bound.back() < kLargestBound;
  const double least_cost = total + kWideCost * nodes.back();
  if (is_tight && single_cost <= kDoubleCost * least_cost && single_cost <= kWideCost * total / 2) {
    return space;
  }

  space.precision = Precision::kDouble;
  space.fast = tree_in(Precision::kDouble, basis, unit);
  if (space.fast.bound.back() < kLargestBound &&
      lane_cost<DoubleLanes>(space.fast, kDoubleCost) <= kWideCost * total / 2) {
    return space;
  }

  space.precision = Precision::kWide;
  space.fast = space.wide;
  return space;
}

}  // namespace mohs::lattice
