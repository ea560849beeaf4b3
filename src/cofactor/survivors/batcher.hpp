#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "src/cofactor/survivors/excerpt.hpp"

namespace mohs::cofactor {

struct BadLine {
  std::uint64_t line;  ///< Counted from 1.
  std::string cause;
};

/// Parses lines into batches.
class Batcher {
 public:
  explicit Batcher(const Bounds& bounds);

  /// Replaces the batch by up to `most_lines` lines from the start of `text`, and moves `text` and
  /// `place` past them.
  void read(std::string_view& text, Place& place, std::size_t most_lines);

  const Batch& batch() const { return batch_; }
  std::uint64_t line_of(std::size_t index) const { return lines_[index]; }
  /// Those that are malformed, in order.
  const std::vector<BadLine>& bad_lines() const { return bad_lines_; }

 private:
  Batch batch_;
  std::vector<std::uint64_t> lines_;
  std::vector<BadLine> bad_lines_;
};

}  // namespace mohs::cofactor
