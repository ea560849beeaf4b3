#include "src/lattice/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "src/lattice/gram_schmidt.hpp"

namespace mohs::lattice {

Estimator::Estimator(std::span<const double> weight, std::span<const double> bound)
    : bound_(bound.begin(), bound.end()), log_ball_{0}, log_volume_{0} {
  for (const double level_weight : weight) {
    log_ball_.push_back(log_unit_ball(static_cast<int>(log_ball_.size())));
    log_volume_.push_back(log_volume_.back() + 0.5 * std::log(level_weight));
  }
}

double Estimator::level(int first_depth, int depth, double room) const {
  constexpr double kLogCap = 600;  // Sums of sizes must stay finite.
  if (room <= 0) return 0;
  const int dimension = depth - first_depth + 1;
  const double log_nodes = log_ball_[dimension] + 0.5 * dimension * std::log(room) -
                           (log_volume_[depth + 1] - log_volume_[first_depth]);
  return std::exp(std::min(log_nodes, kLogCap));
}

std::vector<double> Estimator::profile(double radius) const {
  std::vector<double> nodes(bound_.size());
  for (std::size_t depth = 0; depth < nodes.size(); ++depth) {
    nodes[depth] = 0.5 * level(0, static_cast<int>(depth), radius * bound_[depth]);
  }
  return nodes;
}

double Estimator::total(double radius) const { return 0.5 * below(-1, 0, radius); }

double Estimator::below(int depth, double used, double radius) const {
  double nodes = 1;
  double work = 1;
  for (int lower = depth + 1; lower < static_cast<int>(bound_.size()); ++lower) {
    nodes = level(depth + 1, lower, radius * bound_[lower] - used);
    work += nodes;
    // Far down a tree the levels only dwindle, and most nodes that get weighed are far down.
    if (depth >= 0 && nodes < 1e-6 * work) return work;
  }
  return work + kLeafCost * nodes;
}

}  // namespace mohs::lattice
