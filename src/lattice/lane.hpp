#pragma once

#include <cstddef>
#include <cstdint>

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

#ifndef MOHS_WINDOW_WORDS
#define MOHS_WINDOW_WORDS 8
#endif
constexpr int kWindowWords = MOHS_WINDOW_WORDS;

template <class Lanes>
constexpr int kWindow = kWindowWords * 32 / Lanes::kCoefficientBits;

/// Lanes look for new items and for a reason to stop after this many steps.
constexpr int kStepsPerRound = 8;

/// A queued piece of work: this header, then the path by slots, in kWindowWords words a stage.
template <class Lanes>
struct alignas(16) ItemHeader {
  Cursor<Lanes> cursor;
  typename Lanes::Real radius;  ///< The radius that the cursor's room belongs to.
  std::uint16_t slot;
  std::uint16_t audited;  ///< Descendants inherit it, and their nodes are also counted apart.
};

template <class Lanes>
constexpr int kHeaderWords = sizeof(ItemHeader<Lanes>) / sizeof(std::uint32_t);

/// Counted during one launch.
struct LaunchCounts {
  unsigned long long nodes;
  unsigned long long audited_nodes;
  unsigned claimed;  ///< May overshoot the number of input items.
  unsigned parked;
  unsigned descended;
  unsigned surfaced;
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
  /// For the next stage, and for the host. Lanes stop at the limit, and may each pass it by
  /// kStepsPerRound.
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

/// The part of the centre below `level` that the stages above contribute to `item`.
template <class Lanes>
MOHS_HOST_DEVICE typename Lanes::Fixed inherited_sum(const Launch& launch,
                                                     const std::uint32_t* item, int level) {
  const std::uint32_t* path = item + kHeaderWords<Lanes>;
  const MuWords* mu = launch.mu + launch.stage * kWindow<Lanes> + level;
  typename Lanes::Fixed sum = 0;
  for (int stage = 0; stage < launch.stage; ++stage) {
    MOHS_UNROLL
    for (int word = 0; word < kWindowWords; ++word) {
      sum = Lanes::add_products(sum, *path++, *mu);
      mu += launch.slots;
    }
  }
  return sum;
}

/// `Memory` is where a lane keeps what it indexes by level, counted from the top of the stage:
///   Fixed centre_sum(level, path)   inherited_sum plus the products of the stage's own path
///   Real ratio(level), Real gain(level)   LevelScale::ratio, and growth times the radius
///   Cursor& sibling(level)
template <class Lanes>
class Lane {
 public:
  using Place = Cursor<Lanes>;
  using Fixed = typename Lanes::Fixed;
  using Real = typename Lanes::Real;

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
    MOHS_UNROLL
    for (int word = 0; word < kWindowWords; ++word) {
      path_[word] = item[kHeaderWords<Lanes> + launch.stage * kWindowWords + word];
    }
  }

  /// Visits one node and moves to the next. The lane must not be idle.
  template <class Memory>
  MOHS_HOST_DEVICE void step(const Launch& launch, Memory& memory) {
    set_coefficient();
    const auto y = static_cast<Real>(cursor_.y());
    const Real next_y = y + static_cast<Real>(Place::kOne);
    if (next_y * std::abs(next_y) <= cursor_.room) {
      memory.sibling(level_) = {cursor_.position + Place::kStride, cursor_.room};
      pending_ |= 1U << level_;
    }

    const Fixed sum = memory.centre_sum(level_, path_);
    const Real room =
        std::fma(std::fma(-y, y, cursor_.room), memory.ratio(level_), memory.gain(level_));
    const auto reach = static_cast<Fixed>(
        Lanes::square_root(std::fmin(std::fmax(room, Real{1}), Real{Place::kRoomCap})));
    // The first child has the least y = x * kOne + sum that is at least -reach.
    const Fixed edge = sum + reach;
    const Fixed first_y = (edge & (Place::kOne - 1)) - reach;
    const bool has_child = room >= 0 && first_y <= reach;
    cursor_ = {first_y * Place::kSpan - (edge >> Lanes::kFractionBits), room};
    ++level_;

    const bool fits = std::abs(sum) + reach < Place::kReachLimit;
    const bool leaves_stage =
        (static_cast<int>(!fits) | static_cast<int>(level_ == kWindow<Lanes>)) != 0;
    if (__builtin_expect(leaves_stage, 0) && has_child) hand_over(launch, fits);
    if (leaves_stage || !has_child) backtrack(memory);
  }

  /// Queues all that the lane has left, and leaves it idle.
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
    const std::uint32_t mask = ((1U << kBits) - 1) << (bit % 32);
    const std::uint32_t value = static_cast<std::uint32_t>(cursor_.position) << (bit % 32);
    const std::uint32_t chosen = 1U << (bit / 32);
    MOHS_UNROLL
    for (int word = 0; word < kWindowWords; ++word) {
#ifdef __CUDA_ARCH__
      asm volatile(
          "{ .reg .pred p; setp.eq.u32 p, %1, 0; @p bra SKIP; lop3.b32 %0, %0, %2, %3, 0xD8; SKIP: "
          "}"
          : "+r"(path_[word])
          : "r"(chosen & (1U << word)), "r"(value), "r"(mask));
#else
      if ((chosen & (1U << word)) != 0) path_[word] = (path_[word] & ~mask) | (value & mask);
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

  MOHS_HOST_DEVICE void hand_over(const Launch& launch, bool to_next_stage) {
    if (to_next_stage) {
      const unsigned ticket = take_ticket(launch.counts->descended);
      blocked_ |= ticket >= launch.descended_limit;
      write_item(launch, launch.descended, ticket);
    } else {
      const unsigned ticket = take_ticket(launch.counts->surfaced);
      blocked_ |= ticket >= launch.surfaced_limit;
      write_item(launch, launch.surfaced, ticket);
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
    struct alignas(kWindowWords % 4 == 0 ? 16 : 8) Window {
      std::uint32_t words[kWindowWords];
    };
    auto* windows = reinterpret_cast<Window*>(item + kHeaderWords<Lanes>);
    const auto* inherited = reinterpret_cast<const Window*>(item_ + kHeaderWords<Lanes>);
    for (int stage = 0; stage < launch.stage; ++stage) windows[stage] = inherited[stage];
    Window own;
    MOHS_UNROLL
    for (int word = 0; word < kWindowWords; ++word) own.words[word] = path_[word];
    windows[launch.stage] = own;
  }

  std::uint32_t path_[kWindowWords] = {};
  Place cursor_ = {};
  int level_ = -1;
  std::uint32_t pending_ = 0;  ///< The levels whose Memory::sibling is still to be visited.
  const std::uint32_t* item_ = nullptr;
  bool audited_ = false;
  bool blocked_ = false;
};

}  // namespace mohs::lattice
