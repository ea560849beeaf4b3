#pragma once

#include <cmath>
#include <cstdint>

#include "src/core/host_device.hpp"

// The numbers of the fast searchers. A GPU thread or a SIMD element is a lane; its place in the
// tree is a Cursor, and it keeps its path packed in 32-bit words.

namespace mohs::lattice {

/// The mu that go with one word of coefficients: each is twice as wide as its coefficient.
struct alignas(8) MuWords {
  std::uint32_t low;
  std::uint32_t high;
};

struct SingleLanes {
  using Fixed = std::int32_t;
  using Real = float;
  static constexpr int kCoefficientBits = 8;
  static constexpr int kFractionBits = 16;
  static constexpr int kMaxCoefficient = 127;
  static constexpr int kMaxRank = 500;  ///< Keeps a centre within Fixed.
  static constexpr Real kRoundOff = 0x1p-24F;

  /// sum + the dot product of a word of coefficients with its mu.
  static MOHS_HOST_DEVICE Fixed add_products(Fixed sum, std::uint32_t x, MuWords mu) {
#ifdef __CUDA_ARCH__
    sum = __dp2a_lo(static_cast<int>(mu.low), static_cast<int>(x), sum);
    return __dp2a_hi(static_cast<int>(mu.high), static_cast<int>(x), sum);
#else
    const auto term = [](std::uint32_t coefficient, std::uint32_t factor) {
      return static_cast<std::int8_t>(coefficient) * static_cast<std::int16_t>(factor);
    };
    return sum + term(x, mu.low) + term(x >> 8, mu.low >> 16) + term(x >> 16, mu.high) +
           term(x >> 24, mu.high >> 16);
#endif
  }

  /// Correctly rounded, so that a GPU and a CPU visit the very same nodes. Needs value >= 1.
  static MOHS_HOST_DEVICE Real square_root(Real value) {
#ifdef __CUDA_ARCH__
    // One Newton step, as in sqrtf, without its branch for tiny and infinite arguments.
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
    const float guess = __fmul_rn(value, inverse);
    return fmaf(fmaf(-guess, guess, value), 0.5F * inverse, guess);
#else
    return std::sqrt(value);
#endif
  }
};

struct DoubleLanes {
  using Fixed = std::int64_t;
  using Real = double;
  static constexpr int kCoefficientBits = 16;
  static constexpr int kFractionBits = 32;
  static constexpr int kMaxCoefficient = 32767;
  static constexpr int kMaxRank = 60000;
  static constexpr Real kRoundOff = 0x1p-53;

  static MOHS_HOST_DEVICE Fixed add_products(Fixed sum, std::uint32_t x, MuWords mu) {
    return sum + Fixed{static_cast<std::int16_t>(x)} * static_cast<std::int32_t>(mu.low) +
           Fixed{static_cast<std::int16_t>(x >> 16)} * static_cast<std::int32_t>(mu.high);
  }

  static MOHS_HOST_DEVICE Real square_root(Real value) { return std::sqrt(value); }
};

/// A node that is yet to be visited, and with it its later siblings.
template <class Lanes>
struct alignas(2 * sizeof(typename Lanes::Fixed)) Cursor {
  using Fixed = typename Lanes::Fixed;
  using Real = typename Lanes::Real;

  static constexpr Fixed kOne = Fixed{1} << Lanes::kFractionBits;
  static constexpr Fixed kSpan = Fixed{1} << Lanes::kCoefficientBits;
  /// From a node to its next sibling.
  static constexpr Fixed kStride = kOne * kSpan + 1;
  /// Siblings fit a cursor if |centre| + reach stays below this, in fixed point.
  static constexpr Fixed kReachLimit = kOne * Lanes::kMaxCoefficient;
  /// Rooms are cut down to this, which does not fit either, before their root becomes an integer.
  static constexpr Real kRoomCap =
      static_cast<Real>(kOne * kSpan) * static_cast<Real>(kOne * kSpan);

  /// y * kSpan + x, with y in fixed point. Its low bits are those of x.
  Fixed position;
  /// The siblings are those with y^2 <= room, in fixed point.
  Real room;

  MOHS_HOST_DEVICE Fixed y() const { return (position + kSpan / 2) >> Lanes::kCoefficientBits; }
  MOHS_HOST_DEVICE Fixed x() const { return position - y() * kSpan; }

  /// Takes `loss` off the room when the radius shrinks, rounding so as never to take too much.
  MOHS_HOST_DEVICE void tighten(Real loss) {
    room += std::abs(room) * (8 * Lanes::kRoundOff) - loss * (1 - 16 * Lanes::kRoundOff);
  }
};

/// How the room passes from a node at one depth to its children:
/// child room = (room - y^2) * ratio + radius * growth.
template <class Real>
struct LevelScale {
  Real ratio;
  /// Infinite at the leaves, whose children thus never fit: leaves reach the host by the same
  /// rare branch as coefficients that are too large.
  Real growth;
  Real share;  ///< The room at this depth for each unit of radius.
};

}  // namespace mohs::lattice
