#pragma once

#include <cstddef>
#include <cstdint>

#include "src/spelt/shake.hpp"

// From a key to the states of segments, and from symbols to bytes, as docs/spelt.md specifies.

namespace mohs::spelt {

constexpr int kSegmentWords = 1024;
constexpr std::size_t kSegmentBytes = std::size_t{4} * kSegmentWords;

/// A label, the key and the IV: what every segment's seed starts with.
struct KeyBlock {
  std::uint8_t bytes[64];

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bytes);
  }
};

/// The segment's first state is the next n values of below(q).
MOHS_HOST_DEVICE Shake256 segment_seed(const KeyBlock& key, std::uint64_t segment) {
  Shake256 shake;
  for (const std::uint8_t byte : key.bytes) shake.absorb(byte);
  for (int i = 0; i < 8; ++i) shake.absorb(static_cast<std::uint8_t>(segment >> (8 * i)));
  return shake;
}

/// Reads groups of symbols as numbers in base q. A number below `limit`, which is a multiple of
/// 2^32, gives its low 32 bits; one above is dropped. So uniform symbols give uniform words.
class Packer {
 public:
  MOHS_HOST_DEVICE explicit Packer(int q) : q_(q) {
    // From 2^34 up, at least four groups in five are kept. Over F_2 all are, with 32 symbols.
    const std::uint64_t least = std::uint64_t{1} << (q == 2 ? 32 : 34);
    for (; range_ < least; range_ *= q) ++group_;
    limit_ = range_ >> 32 << 32;
  }

  /// True if this symbol completes a word, which word() then gives.
  MOHS_HOST_DEVICE bool add(unsigned symbol) {
    value_ = (count_ == 0 ? 0 : value_ * q_) + symbol;
    if (++count_ < group_) return false;
    count_ = 0;
    return value_ < limit_;
  }

  MOHS_HOST_DEVICE std::uint32_t word() const { return static_cast<std::uint32_t>(value_); }

  int group() const { return group_; }
  double kept_share() const { return static_cast<double>(limit_) / static_cast<double>(range_); }

 private:
  unsigned q_;
  int group_ = 0;
  int count_ = 0;
  std::uint64_t range_ = 1;
  std::uint64_t limit_ = 0;
  std::uint64_t value_ = 0;
};

}  // namespace mohs::spelt
