#pragma once

#include <gmpxx.h>

#include <optional>

namespace mohs::lattice {

/// The question put to a lattice. v and -v are one vector throughout.
struct SvpQuery {
  /// The values are stored in checkpoints.
  enum class Goal { kShortest = 0, kCount = 1, kList = 2 };

  Goal goal = Goal::kShortest;
  /// Only vectors up to this squared norm qualify. Without it, a count or a list is of the
  /// shortest vectors.
  std::optional<mpz_class> radius_sq;
  bool reduce = true;

  /// Whether only the shortest vectors matter, so that each find may shrink the radius.
  bool shrinks() const { return goal == Goal::kShortest || !radius_sq; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(goal, radius_sq, reduce);
  }
};

}  // namespace mohs::lattice
