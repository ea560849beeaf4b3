#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "src/lattice/lane_format.hpp"

// What one GPU thread does.
//
// A textbook search diverges on a GPU, as each thread goes up or down on its own and pays for
// every rejected sibling. Here each step visits exactly one node with the same instructions at
// any depth: a bit mask names the levels that still have siblings, and backtracking is one jump.
//
// A thread cannot afford state for every level, so the levels are cut into stages of kWindow. A
// lane searches one stage with its coefficients in registers. The stages above enter as one
// precomputed sum for each level, and nodes that pass the bottom queue up for the next stage.
// Stages are placed so that one of them holds nearly every node.
//
// Levels are numbered in slots: slot = depth + a padding that aligns the stages.

namespace mohs::lattice {

constexpr int kWindowWords = 8;

template <class Lanes>
constexpr int kWindow = kWindowWords * 32 / Lanes::kCoefficientBits;

/// A queued piece of work: this header, then the path by slots, one Window for each stage.
template <class Lanes>
struct alignas(16) ItemHeader {
  Cursor<Lanes> cursor;
  typename Lanes::Real radius;  ///< The radius that the cursor's room belongs to.
  std::uint16_t slot;
  std::uint16_t audited;  ///< Descendants inherit it, and their nodes are also counted apart.
};

template <class Lanes>
constexpr int kHeaderWords = sizeof(ItemHeader<Lanes>) / sizeof(std::uint32_t);

/// One stage's part of a path.
struct alignas(16) Window {
  std::uint32_t words[kWindowWords];
};

template <class Lanes>
MOHS_HOST_DEVICE const Window* windows_of(const std::uint32_t* item) {
  return reinterpret_cast<const Window*>(item + kHeaderWords<Lanes>);
}

/// Counted during one launch.
struct LaunchCounts {
  unsigned long long nodes;
  unsigned long long audited_nodes;
  unsigned claimed;  ///< May overshoot the number of input items.
  unsigned parked;
  unsigned descended;
  unsigned surfaced;
  unsigned closing;  ///< Set by the first lane to reach a limit, so that all stop together.
};

/// One launch on one stage. Pointers are to the device's memory.
struct Launch {
  /// mu[word * slots + slot]: for one word of the path, the centre of the slot below `slot`.
  const MuWords* mu;
  const void* scales;  ///< LevelScale for each slot.
  int slots;
  int stage;
  int item_words;
  double radius;

  /// A stack, claimed from its top.
  const std::uint32_t* input;
  unsigned input_count;
  /// What lanes had left when they stopped: at most kWindow items each.
  std::uint32_t* parked;
  /// For the next stage, and for the host. Lanes stop at the limit, and may each pass it by one.
  std::uint32_t* descended;
  unsigned descended_limit;
  std::uint32_t* surfaced;
  unsigned surfaced_limit;

  /// Lanes stop after `step_limit` steps, or `grace_steps` after the input has run out. Parking
  /// makes an item of each level with siblings left, which spreads a long subtree over idle lanes.
  int step_limit;
  int grace_steps;
  LaunchCounts* counts;

  /// The item for the claim with this number.
  MOHS_HOST_DEVICE const std::uint32_t* claimed_item(unsigned claim) const {
    return input + static_cast<std::size_t>(input_count - 1 - claim) * item_words;
  }
};

MOHS_HOST_DEVICE unsigned take_ticket(unsigned& counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, 1U);
#else
  return counter++;
#endif
}

MOHS_HOST_DEVICE int highest_bit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
  int bit;
  asm("bfind.u32 %0, %1;" : "=r"(bit) : "r"(mask));
  return bit;
#else
  return mask == 0 ? -1 : 31 - __builtin_clz(mask);
#endif
}

/// value << (count % 32), in one instruction.
MOHS_HOST_DEVICE std::uint32_t shifted(std::uint32_t value, unsigned count) {
#ifdef __CUDA_ARCH__
  return __funnelshift_l(0, value, count);
#else
  return value << (count % 32);
#endif
}

/// 1 << index for an index from 0 to 31, and otherwise 0, in one instruction.
MOHS_HOST_DEVICE std::uint32_t bit_or_zero(int index) {
#ifdef __CUDA_ARCH__
  return __funnelshift_lc(0, 1, index);
#else
  return index >= 0 && index < 32 ? 1U << index : 0;
#endif
}

/// The part of the centre below `level` that the stages above contribute to `item`.
template <class Lanes>
MOHS_HOST_DEVICE typename Lanes::Fixed inherited_sum(const Launch& launch,
                                                     const std::uint32_t* item, int level) {
  const MuWords* mu = launch.mu + launch.stage * kWindow<Lanes> + level;
  typename Lanes::Fixed sum = 0;
  MOHS_DO_NOT_UNROLL
  for (int stage = 0; stage < launch.stage; ++stage) {
    const Window path = windows_of<Lanes>(item)[stage];
    MOHS_UNROLL
    for (const std::uint32_t word : path.words) {
      sum = Lanes::add_products(sum, word, *mu);
      mu += launch.slots;
    }
  }
  return sum;
}

/// `Memory` is where a lane keeps what it indexes by level, counted from the top of the stage:
///   Fixed centre_sum(level, path)   inherited_sum plus the products of the stage's own path
///   Real ratio(level), Real gain(level)   LevelScale::ratio, and growth times the radius
///   Cursor& sibling(level)   level -1 may be read, and its value is ignored
template <class Lanes>
class Lane {
 public:
  using Place = Cursor<Lanes>;
  using Fixed = typename Lanes::Fixed;
  using Real = typename Lanes::Real;

  /// A lane is in one of three states: it can step, it must hand over, or it is idle.
  MOHS_HOST_DEVICE bool can_step() const {
    return static_cast<unsigned>(level_) < kWindow<Lanes> && !too_large_;
  }
  MOHS_HOST_DEVICE bool must_hand_over() const { return level_ == kWindow<Lanes> || too_large_; }
  MOHS_HOST_DEVICE bool is_idle() const { return level_ < 0; }
  MOHS_HOST_DEVICE bool is_audited() const { return audited_; }
  /// Set once this lane has filled a queue to its limit.
  MOHS_HOST_DEVICE bool is_blocked() const { return blocked_; }

  MOHS_HOST_DEVICE void start(const Launch& launch, const std::uint32_t* item) {
    const auto header = *reinterpret_cast<const ItemHeader<Lanes>*>(item);
    item_ = item;
    cursor_ = header.cursor;
    level_ = header.slot - launch.stage * kWindow<Lanes>;
    audited_ = header.audited != 0;
    const auto radius = static_cast<Real>(launch.radius);
    if (header.radius != radius) {
      const auto* scales = static_cast<const LevelScale<Real>*>(launch.scales);
      cursor_.tighten((header.radius - radius) * scales[header.slot].share);
    }
    path_ = windows_of<Lanes>(item)[launch.stage];
  }

  /// Visits one node and moves to the next, without a branch.
  template <class Memory>
  MOHS_HOST_DEVICE void step(Memory& memory) {
    set_coefficient();
    const Fixed sum = memory.centre_sum(level_, path_);
    const auto y = static_cast<Real>(cursor_.y());
    const Real room =
        std::fma(std::fma(-y, y, cursor_.room), memory.ratio(level_), memory.gain(level_));

    const Real next_y = y + static_cast<Real>(Place::kOne);
    if (next_y * std::abs(next_y) <= cursor_.room) {
      memory.sibling(level_) = {cursor_.position + Place::kStride, cursor_.room};
      pending_ |= shifted(1, level_);
    }
    // The way back is fetched before it is known to be needed, which hides the wait for it.
    const int back = highest_bit(pending_);
    cursor_ = memory.sibling(back);

    const auto reach = static_cast<Fixed>(
        Lanes::square_root(std::fmin(std::fmax(room, Real{1}), Real{Place::kRoomCap})));
    // The first child has the least y = x * kOne + sum that is at least -reach.
    const Fixed edge = sum + reach;
    const Fixed first_y = (edge & (Place::kOne - 1)) - reach;
    const bool descends = room >= 0 && first_y <= reach;
    too_large_ = descends && std::abs(sum) + reach >= Place::kReachLimit;
    // Unsigned, as it wraps round where the children are too large.
    using Bits = std::make_unsigned_t<Fixed>;
    const Bits child = static_cast<Bits>(first_y) * Place::kSpan - (edge >> Lanes::kFractionBits);
    cursor_.position = descends ? static_cast<Fixed>(child) : cursor_.position;
    cursor_.room = descends ? room : cursor_.room;
    level_ = descends ? level_ + 1 : back;
    // A child lies below every pending level, so this clears a bit only when going back.
    pending_ &= ~bit_or_zero(level_);
  }

  /// Queues the cursor for the next stage, or its parent for the host, and moves on.
  template <class Memory>
  MOHS_HOST_DEVICE void hand_over(const Launch& launch, Memory& memory) {
    const bool surfaces = too_large_;
    too_large_ = false;
    const unsigned ticket =
        surfaces ? take_ticket(launch.counts->surfaced) : take_ticket(launch.counts->descended);
    blocked_ = ticket >= (surfaces ? launch.surfaced_limit : launch.descended_limit);
    write_item(launch, surfaces ? launch.surfaced : launch.descended, ticket);
    backtrack(memory);
  }

  /// Queues all that the lane has left, and leaves it idle. Hand over first.
  template <class Memory>
  MOHS_HOST_DEVICE void park(const Launch& launch, Memory& memory) {
    for (; !is_idle(); backtrack(memory)) {
      write_item(launch, launch.parked, take_ticket(launch.counts->parked));
    }
  }

 private:
  /// Registers cannot be indexed, so every word is offered the coefficient.
  MOHS_HOST_DEVICE void set_coefficient() {
    constexpr int kBits = Lanes::kCoefficientBits;
    const unsigned bit = static_cast<unsigned>(level_) * kBits;
    const std::uint32_t mask = shifted((1U << kBits) - 1, bit);
    const std::uint32_t value = shifted(static_cast<std::uint32_t>(cursor_.position), bit);
    const std::uint32_t chosen = shifted(1, static_cast<unsigned>(level_) / (32 / kBits));
    MOHS_UNROLL
    for (int index = 0; index < kWindowWords; ++index) {
      std::uint32_t& word = path_.words[index];
#ifdef __CUDA_ARCH__
      // ptxas makes one predicated instruction of this branch, but two of anything written in C++.
      asm volatile(
          "{ .reg .pred p; setp.eq.u32 p, %1, 0; @p bra SKIP; lop3.b32 %0, %0, %2, %3, 0xD8; SKIP: "
          "}"
          : "+r"(word)
          : "r"(chosen & (1U << index)), "r"(value), "r"(mask));
#else
      if ((chosen & (1U << index)) != 0) word = (word & ~mask) | (value & mask);
#endif
    }
  }

  template <class Memory>
  MOHS_HOST_DEVICE void backtrack(Memory& memory) {
    level_ = highest_bit(pending_);
    if (level_ >= 0) {
      pending_ ^= 1U << level_;
      cursor_ = memory.sibling(level_);
    }
  }

  /// Words of the path below the cursor are left as they are: their mu are zero.
  MOHS_HOST_DEVICE void write_item(const Launch& launch, std::uint32_t* queue,
                                   unsigned index) const {
    std::uint32_t* item = queue + static_cast<std::size_t>(index) * launch.item_words;
    *reinterpret_cast<ItemHeader<Lanes>*>(item) = {
        cursor_, static_cast<Real>(launch.radius),
        static_cast<std::uint16_t>(launch.stage * kWindow<Lanes> + level_),
        static_cast<std::uint16_t>(audited_)};
    auto* windows = reinterpret_cast<Window*>(item + kHeaderWords<Lanes>);
    MOHS_DO_NOT_UNROLL
    for (int stage = 0; stage < launch.stage; ++stage) {
      windows[stage] = windows_of<Lanes>(item_)[stage];
    }
    windows[launch.stage] = path_;
  }

  Window path_ = {};
  Place cursor_ = {};
  int level_ = -1;
  std::uint32_t pending_ = 0;  ///< The levels whose Memory::sibling is still to be visited.
  const std::uint32_t* item_ = nullptr;
  bool too_large_ = false;  ///< The cursor is void: these siblings do not fit one.
  bool audited_ = false;
  bool blocked_ = false;
};

}  // namespace mohs::lattice
