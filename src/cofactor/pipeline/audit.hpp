#pragma once

#include <random>

#include "src/cofactor/pipeline/pipeline.hpp"

namespace mohs::cofactor {

/// A relation is proved, but that a pair is none cannot be. So the CPU redoes a sample of a GPU's
/// work, within a small share of the time.
class Audit {
 public:
  Audit(const Plan& plan, const Tables& tables) : cpu_(plan, tables, make_cpu_processor()) {}

  /// `seconds` is what the outcome took. Throws Fault if the CPU disagrees.
  void check(const Batch& batch, const Outcome& outcome, double seconds,
             const Pipeline::IsWanted& is_wanted = {});

 private:
  Pipeline cpu_;
  std::mt19937_64 random_;
  double credit_ = 0;  ///< In seconds.
};

}  // namespace mohs::cofactor
