#include "src/lattice/simd_step.hpp"

#include <algorithm>

#include "src/lattice/lane_format.hpp"

// Highway includes this file once for each instruction set, and chooses among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/lattice/simd_step.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mohs::lattice::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Place = Cursor<SingleLanes>;
using Ints = hn::CappedTag<std::int32_t, 16>;
using Floats = hn::Rebind<float, Ints>;
using IntVector = hn::Vec<Ints>;

HWY_INLINE IntVector load(const std::uint32_t* from) {
  return hn::BitCast(Ints(), hn::LoadU(hn::RebindToUnsigned<Ints>(), from));
}

template <class Vector>
HWY_INLINE void store(Vector value, std::uint32_t* to) {
  const hn::RebindToUnsigned<Ints> words;
  hn::StoreU(hn::BitCast(words, value), words, to);
}

HWY_INLINE IntVector add_products(IntVector sum, IntVector x, const std::uint32_t* mu) {
  const Ints ints;
#if HWY_TARGET == HWY_SCALAR
  const MuWords in_order{(mu[0] & 0xffff) | (mu[1] << 16), (mu[0] >> 16) | (mu[1] & 0xffff0000)};
  return hn::Set(ints, SingleLanes::add_products(hn::GetLane(sum), hn::GetLane(x), in_order));
#else
  const hn::Repartition<std::int16_t, Ints> halves;
  const auto products = [&](auto bytes, std::uint32_t factors) HWY_ATTR {
    IntVector high = hn::Zero(ints);
    const IntVector low = hn::ReorderWidenMulAccumulate(
        ints, hn::ShiftRight<8>(bytes),
        hn::BitCast(halves, hn::Set(ints, static_cast<std::int32_t>(factors))), hn::Zero(ints),
        high);
    return hn::RearrangeToOddPlusEven(low, high);
  };
  const auto pairs = hn::BitCast(halves, x);
  return hn::Add(sum, hn::Add(products(hn::ShiftLeft<8>(pairs), mu[0]), products(pairs, mu[1])));
#endif
}

/// The permutation that brings the chosen elements to the front.
HWY_INLINE auto packing(hn::Mask<Ints> chosen) {
  return hn::IndicesFromVec(Ints(), hn::Compress(hn::Iota(Ints(), 0), chosen));
}

std::size_t step(const SimdLevel& level, CursorQueue& queue, CursorQueue& children,
                 CursorQueue& surfaced) {
  constexpr std::size_t kColumn = CursorQueue::kColumn;
  const Ints ints;
  const Floats floats;
  const std::size_t words = level.depth / 4 + 1;
  const int shift = 8 * (level.depth % 4);
  const auto own_byte = hn::Set(ints, static_cast<std::int32_t>(0xffU << shift));
  const auto ratio = hn::Set(floats, level.ratio);
  const auto gain = hn::Set(floats, level.gain);
  const std::uint32_t* const mu = level.mu.data();
  std::uint32_t* const own = queue.columns;

  const std::size_t end = queue.size;
  const std::size_t count = std::min(end, CursorQueue::kBatch);
  std::uint32_t* sibling = own + end - count;  // Never ahead of `node`.
  std::uint32_t* child = children.columns + children.size;
  for (std::size_t at = end - count; at < end; at += hn::Lanes(ints)) {
    const std::uint32_t* const node = own + at;
    const std::uint32_t* const path = node + CursorQueue::kPath;
    const auto present = hn::FirstN(ints, end - at);
    const auto position = load(node + CursorQueue::kPosition);
    const auto room = hn::BitCast(floats, load(node + CursorQueue::kRoom));
    const auto last_word = hn::Or(hn::AndNot(own_byte, load(path + (words - 1) * kColumn)),
                                  hn::And(own_byte, hn::ShiftLeftSame(position, shift)));

    const auto y = hn::ConvertTo(
        floats, hn::ShiftRight<8>(hn::Add(position, hn::Set(ints, Place::kSpan / 2))));
    const auto next_y = hn::Add(y, hn::Set(floats, Place::kOne));
    const auto has_sibling =
        hn::And(present, hn::RebindMask(ints, hn::Le(hn::Mul(next_y, hn::Abs(next_y)), room)));

    auto sum = add_products(hn::Zero(ints), last_word, mu + 2 * (words - 1));
    for (std::size_t word = 0; word + 1 < words; ++word) {
      sum = add_products(sum, load(path + word * kColumn), mu + 2 * word);
    }
    const auto child_room = hn::MulAdd(hn::NegMulAdd(y, y, room), ratio, gain);
    const auto reach = hn::ConvertTo(ints, hn::Sqrt(hn::Min(hn::Max(child_room, hn::Set(floats, 1)),
                                                            hn::Set(floats, Place::kRoomCap))));
    const auto edge = hn::Add(sum, reach);
    const auto first_y = hn::Sub(hn::And(edge, hn::Set(ints, Place::kOne - 1)), reach);
    const auto has_child =
        hn::AndNot(hn::Gt(first_y, reach),
                   hn::And(present, hn::RebindMask(ints, hn::Ge(child_room, hn::Zero(floats)))));
    const auto fits = hn::Lt(hn::Add(hn::Abs(sum), reach), hn::Set(ints, Place::kReachLimit));

    const auto surfaces = hn::AndNot(fits, has_child);
    if (HWY_UNLIKELY(!hn::AllFalse(ints, surfaces))) {
      std::uint32_t* const to = surfaced.columns + CursorQueue::kPath + surfaced.size;
      for (std::size_t word = 0; word < words; ++word) {
        const auto x = word + 1 < words ? load(path + word * kColumn) : last_word;
        store(hn::Compress(x, surfaces), to + word * kColumn);
      }
      surfaced.size += hn::CountTrue(ints, surfaces);
    }

    const auto descends = hn::And(fits, has_child);
    const auto to_child = packing(descends);
    const auto to_sibling = packing(has_sibling);
    const auto pass_on = [&](std::size_t column, IntVector down, IntVector along) HWY_ATTR {
      store(hn::TableLookupLanes(down, to_child), child + column);
      store(hn::TableLookupLanes(along, to_sibling), sibling + column);
    };
    pass_on(CursorQueue::kPosition, hn::Sub(hn::ShiftLeft<8>(first_y), hn::ShiftRight<16>(edge)),
            hn::Add(position, hn::Set(ints, Place::kStride)));
    pass_on(CursorQueue::kRoom, hn::BitCast(ints, child_room), hn::BitCast(ints, room));
    for (std::size_t word = 0; word + 1 < words; ++word) {
      const auto x = load(path + word * kColumn);
      pass_on(CursorQueue::kPath + word * kColumn, x, x);
    }
    pass_on(CursorQueue::kPath + (words - 1) * kColumn, last_word, last_word);
    child += hn::CountTrue(ints, descends);
    sibling += hn::CountTrue(ints, has_sibling);
  }
  queue.size = sibling - own;
  children.size = child - children.columns;
  return count;
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace mohs::lattice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mohs::lattice {

HWY_EXPORT(step);
HWY_EXPORT(target_name);

std::size_t simd_step(const SimdLevel& level, CursorQueue& queue, CursorQueue& children,
                      CursorQueue& surfaced) {
  return HWY_DYNAMIC_DISPATCH(step)(level, queue, children, surfaced);
}

std::string simd_instruction_set() {
  const std::string name = HWY_DYNAMIC_DISPATCH(target_name)();
  return name.starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace mohs::lattice
#endif
