#include "src/lattice/frontier.hpp"

#include <algorithm>
#include <utility>

namespace mohs::lattice {

Frontier::Frontier(Tree wide, double radius)
    : tree_(std::move(wide)), estimator_(tree_), radius_(radius) {}

double Frontier::weigh(const Subtree& subtree) const {
  constexpr std::int64_t kSamples = 8;
  const Children top = tree_.top_of(subtree, radius_);
  if (top.empty()) return 0;
  const std::int64_t count = top.last - top.first + 1;
  const std::int64_t samples = std::min(count, kSamples);
  double sum = 0;
  for (std::int64_t i = 0; i < samples; ++i) {
    const std::int64_t x = top.first + (2 * i + 1) * count / (2 * samples);
    sum += estimator_.below(subtree.depth(), tree_.length(top, subtree.depth(), x), radius_);
  }
  return sum * static_cast<double>(count) / static_cast<double>(samples);
}

void Frontier::push(Subtree subtree, double correction) {
  const double weight = correction * weigh(subtree);
  if (weight > 0) pieces_.push_back({std::move(subtree), correction, weight});
}

std::vector<Frontier::Piece> Frontier::draw(double weight, std::uint64_t& nodes) {
  // Coming within a quarter of the weight needs only a handful of cuts.
  constexpr double kTolerance = 0.25;
  std::vector<Piece> drawn;
  double missing = weight;
  while (!pieces_.empty() && missing > kTolerance * weight) {
    Piece piece = std::move(pieces_.back());
    pieces_.pop_back();
    const Subtree& whole = piece.subtree;
    const bool is_small = piece.weight <= missing + kTolerance * weight;
    const Children top = is_small ? Children{} : tree_.top_of(whole, radius_);
    if (top.first < top.last) {
      // The half nearer the centre goes on top: short vectors are likelier there.
      const std::int64_t middle = top.first + (top.last - top.first) / 2;
      Subtree near{whole.prefix, whole.first, middle};
      Subtree far{whole.prefix, middle + 1, whole.last};
      if (top.nearest > middle) std::swap(near, far);
      push(std::move(far), piece.correction);
      push(std::move(near), piece.correction);
    } else if (!top.empty() && whole.depth() + 1 < tree_.rank()) {
      ++nodes;
      push(whole.below(top.first), piece.correction);
    } else {
      missing -= piece.weight;
      drawn.push_back(std::move(piece));
    }
  }
  return drawn;
}

void Frontier::shrink(double radius) {
  radius_ = radius;
  for (Piece& piece : std::exchange(pieces_, {})) push(std::move(piece.subtree), piece.correction);
}

double Frontier::weight() const {
  double sum = 0;
  for (const Piece& piece : pieces_) sum += piece.weight;
  return sum;
}

}  // namespace mohs::lattice
