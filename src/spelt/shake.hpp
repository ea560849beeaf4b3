#pragma once

#include <cstdint>

#include "src/core/host_device.hpp"

namespace mohs::spelt {

/// SHAKE256 of FIPS 202, a byte at a time. It is written out here because GPU threads seed their
/// own segments, and no library offers it to them.
class Shake256 {
 public:
  MOHS_HOST_DEVICE void absorb(std::uint8_t byte) {
    mix(position_++, byte);
    if (position_ == kRate) permute();
  }

  /// No absorb() may follow.
  MOHS_HOST_DEVICE std::uint8_t squeeze() {
    if (!is_squeezing_) {
      mix(position_, 0x1f);
      mix(kRate - 1, 0x80);
      is_squeezing_ = true;
      position_ = kRate;
    }
    if (position_ == kRate) permute();
    const int at = position_++;
    return static_cast<std::uint8_t>(lanes_[at / 8] >> (at % 8 * 8));
  }

  /// Uniform below `bound`, which is at most 65536, by rejection: from one byte if the bound is at
  /// most 256, and else from two, the low one first.
  MOHS_HOST_DEVICE int below(int bound) {
    const int range = bound <= 256 ? 256 : 65536;
    while (true) {
      int value = squeeze();
      if (range > 256) value += 256 * squeeze();
      if (value < range - range % bound) return value % bound;
    }
  }

 private:
  static constexpr int kRate = 136;

  MOHS_HOST_DEVICE void mix(int at, std::uint64_t byte) { lanes_[at / 8] ^= byte << (at % 8 * 8); }

  static MOHS_HOST_DEVICE std::uint64_t rotated(std::uint64_t lane, int bits) {
    return lane << bits | lane >> (64 - bits);
  }

  /// Keccak-f[1600], with its constants computed as the standard defines them.
  MOHS_HOST_DEVICE void permute() {
    std::uint64_t a[25];
    MOHS_UNROLL
    for (int i = 0; i < 25; ++i) a[i] = lanes_[i];
    unsigned shift_register = 1;
    MOHS_DO_NOT_UNROLL
    for (int round = 0; round < 24; ++round) {
      std::uint64_t column[5];
      MOHS_UNROLL
      for (int x = 0; x < 5; ++x) column[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
      MOHS_UNROLL
      for (int i = 0; i < 25; ++i) a[i] ^= column[(i + 4) % 5] ^ rotated(column[(i + 1) % 5], 1);

      std::uint64_t b[25] = {a[0]};
      MOHS_UNROLL
      for (int t = 0, x = 1, y = 0; t < 24; ++t) {
        const int next_y = (2 * x + 3 * y) % 5;
        b[y + 5 * next_y] = rotated(a[x + 5 * y], (t + 1) * (t + 2) / 2 % 64);
        x = y;
        y = next_y;
      }
      MOHS_UNROLL
      for (int i = 0; i < 25; ++i) {
        a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
      }
      MOHS_UNROLL
      for (int j = 0; j < 7; ++j) {
        a[0] ^= std::uint64_t{shift_register & 1} << ((1 << j) - 1);
        shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
      }
    }
    MOHS_UNROLL
    for (int i = 0; i < 25; ++i) lanes_[i] = a[i];
    position_ = 0;
  }

  std::uint64_t lanes_[25] = {};
  int position_ = 0;
  bool is_squeezing_ = false;
};

}  // namespace mohs::spelt
