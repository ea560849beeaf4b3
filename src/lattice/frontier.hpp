#pragma once

#include <cstdint>
#include <vector>

#include "src/lattice/estimate.hpp"
#include "src/lattice/tree.hpp"

namespace mohs::lattice {

/// The subtrees still to be searched, cut to size only when work is asked for. It is a stack, and
/// cutting is depth-first, so it holds a few subtrees for each level however large the tree is.
class Frontier {
 public:
  struct Piece {
    Subtree subtree;
    /// What experience says the estimate must be multiplied by. Parts of a piece inherit it.
    double correction = 1;
    double weight = 0;  ///< Estimated work, in nodes.
  };

  Frontier(Tree wide, double radius);

  /// Adds the subtree, unless it lies outside the radius.
  void push(Subtree subtree, double correction = 1);

  /// Removes about `weight` of work, and at least one piece unless the frontier runs empty.
  /// Cutting visits nodes: they are added to `nodes`.
  std::vector<Piece> draw(double weight, std::uint64_t& nodes);

  void shrink(double radius);

  const std::vector<Piece>& pieces() const { return pieces_; }
  double weight() const;

  /// The estimated work of a subtree; 0 exactly when it is empty.
  double weigh(const Subtree& subtree) const;

 private:
  Tree tree_;
  Estimator estimator_;
  double radius_;
  std::vector<Piece> pieces_;
};

}  // namespace mohs::lattice
