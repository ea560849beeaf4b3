#include "src/lattice/stage_layout.hpp"

#include <algorithm>

#include "src/lattice/estimate.hpp"

namespace mohs::lattice {

int best_padding(const Tree& tree, double radius, int window) {
  const std::vector<double> nodes = Estimator(tree).profile(radius);
  std::vector<double> crossing(window);
  for (int padding = 0; padding < window; ++padding) {
    for (int depth = window - padding; depth < tree.rank(); depth += window) {
      crossing[padding] += nodes[depth];
    }
  }
  return static_cast<int>(std::ranges::min_element(crossing) - crossing.begin());
}

}  // namespace mohs::lattice
