#pragma once

#include <span>
#include <vector>

#include "src/lattice/tree.hpp"

namespace mohs::lattice {

/// Sizes by the Gaussian heuristic: a level has as many nodes as fit in its ball. Sizes only
/// steer (task sizes, time left, precision); on a pruned tree they are too high.
class Estimator {
 public:
  /// Checking a leaf in exact integers costs about as much as this many nodes.
  static constexpr double kLeafCost = 100;

  /// `weight` and `bound` as in Tree.
  Estimator(std::span<const double> weight, std::span<const double> bound);
  explicit Estimator(const Tree& tree) : Estimator(tree.weight, tree.bound) {}

  /// The nodes of the half tree at each depth.
  std::vector<double> profile(double radius) const;

  /// The work of the half tree, in nodes.
  double total(double radius) const;

  /// The work at and below a node of squared length `used`, in nodes.
  double below(int depth, double used, double radius) const;

 private:
  double level(int first_depth, int depth, double room) const;

  std::vector<double> bound_;
  std::vector<double> log_ball_;    ///< By dimension.
  std::vector<double> log_volume_;  ///< Of the levels above each depth.
};

}  // namespace mohs::lattice
