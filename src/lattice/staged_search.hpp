#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "src/lattice/lane_device.hpp"
#include "src/lattice/searcher.hpp"

namespace mohs::lattice {

/// None of these changes the answer.
struct StageTuning {
  /// A stage runs once this many items a lane wait for it, or no stage above has any.
  std::size_t items_per_lane = 32;
  /// Launch::step_limit: some 15 ms, so that news of a shorter vector is never older.
  int step_limit = 1 << 16;
  /// Launch::grace_steps: about what parking and restarting cost.
  int grace_steps = 128;
  /// A launch ends when this many nodes wait for the host.
  unsigned surfaced_limit = 1 << 14;
  /// A search that is out of time hands back at most this many items as subtrees.
  std::size_t hand_back_limit = 1 << 14;
  /// Handing back is dear, so a search runs this many seconds past its budget first. At twice this,
  /// one that still has too much left is abandoned.
  double patience = 1;
  /// The share of each search that the CPU visits again.
  double audit_share = 2e-5;
};

/// The GPU's searcher (see lane.hpp). It audits a sample of each search, chosen by `seed`, and
/// throws Fault if the device's count of nodes there is not the CPU's.
std::unique_ptr<Searcher> make_staged_searcher(std::unique_ptr<LaneDevice> device,
                                               std::uint64_t seed, StageTuning tuning = {});

}  // namespace mohs::lattice
