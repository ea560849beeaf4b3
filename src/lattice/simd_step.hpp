#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace mohs::lattice {

/// Single-precision cursors at one depth, by columns: position, room, then the words of the path.
struct CursorQueue {
  /// The most that one step visits. A queue is only added to while it holds fewer than this.
  static constexpr std::size_t kBatch = 128;
  /// Two batches, and room for the unused end of one vector.
  static constexpr std::size_t kColumn = 2 * kBatch + 16;
  static constexpr std::size_t kPosition = 0;
  static constexpr std::size_t kRoom = kColumn;
  static constexpr std::size_t kPath = 2 * kColumn;

  std::uint32_t* columns = nullptr;
  std::size_t size = 0;
};

struct SimdLevel {
  int depth = 0;
  /// For each word of the path, the child level's mu: those of bytes 0 and 2, then of 1 and 3.
  std::vector<std::uint32_t> mu;
  float ratio = 0;
  float gain = 0;  ///< LevelScale::growth times the radius.
};

/// Lane::step for up to a batch of nodes from the end of `queue`. Their next siblings return to
/// `queue` and their first children go to `children`; nodes whose children do not fit go to
/// `surfaced`. Returns the number of nodes visited.
std::size_t simd_step(const SimdLevel& level, CursorQueue& queue, CursorQueue& children,
                      CursorQueue& surfaced);

/// The instruction set that simd_step uses on this processor.
std::string simd_instruction_set();

}  // namespace mohs::lattice
