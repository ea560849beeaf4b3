#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/bits.hpp"
#include "src/cofactor/methods/recipe.hpp"

// The baby-step giant-step second stage of both methods. Stage 1 leaves a group element Q, and a
// coordinate that is the same for k Q and -k Q. So (v + u) Q or (v - u) Q vanishes modulo p just if
// v Q and u Q agree in it, and one product tests two primes. Instead of an inversion, all the
// coordinates are brought to one denominator, at four products each.

namespace mohs::cofactor {

/// An attempt keeps a running product that is a multiple of each prime found so far. If that
/// reaches 0 it has found them all, and only an earlier value can still tell them apart.
template <class Ring>
struct Witness {
  typename Ring::Element latest;
  typename Ring::Element last_nonzero;

  MOHS_HOST_DEVICE void update(const Ring& ring, const typename Ring::Element& product) {
    latest = product;
    last_nonzero = ring.unless_zero(product, last_nonzero);
  }
};

template <class Ring>
struct Ratio {
  typename Ring::Element numerator;
  typename Ring::Element denominator;
};

/// Giant steps are taken in blocks of this many, which bounds a thread's memory.
constexpr int kGiantBlock = 48;

/// The baby steps, and after them a block of giant steps. It has nothing but its arrays, as all of
/// it goes to a GPU thread's memory instead of its registers.
template <class Ring>
class StepTable {
 public:
  using Element = typename Ring::Element;

  /// `prefix` is the product of all denominators so far.
  MOHS_HOST_DEVICE void put(const Ring& ring, int index, const Ratio<Ring>& step, Element& prefix) {
    numerators_[index] = ring.multiply(step.numerator, prefix);
    denominators_[index] = step.denominator;
    prefix = ring.multiply(prefix, step.denominator);
  }

  /// Brings the entries below `end` to one denominator. Those below `fresh` shared one before the
  /// others were put.
  MOHS_HOST_DEVICE void level(const Ring& ring, int fresh, int end) {
    Element suffix = denominators_[end - 1];
    MOHS_DO_NOT_UNROLL
    for (int i = end - 2; i >= 0; --i) {
      numerators_[i] = ring.multiply(numerators_[i], suffix);
      if (i >= fresh) suffix = ring.multiply(suffix, denominators_[i]);
    }
  }

  /// `product` times the differences between entry `giant` and those that `babies` names.
  MOHS_HOST_DEVICE Element pair_up(const Ring& ring, Element product, int giant,
                                   std::uint32_t babies) const {
    const Element value = numerators_[giant];
    MOHS_DO_NOT_UNROLL
    while (babies != 0) {
      Element factor = ring.subtract(value, numerators_[lowest_bit(babies)]);
      babies &= babies - 1;
      // Two at a time, as their product need not wait for the running one.
      if (babies != 0) {
        factor = ring.multiply(factor, ring.subtract(value, numerators_[lowest_bit(babies)]));
        babies &= babies - 1;
      }
      product = ring.multiply(product, factor);
    }
    return product;
  }

 private:
  Element numerators_[kMostBabySteps + kGiantBlock];
  Element denominators_[kMostBabySteps + kGiantBlock];
};

/// `Group::sum(ring, P, Q, P - Q)` gives P + Q; it is called, and takes a copy of the ring so
/// that this one can stay in registers. `once` and `twice` are Q and 2 Q.
template <class Group, class Ring>
MOHS_HOST_DEVICE void stage_two(const Ring& ring, const Recipe& recipe, const std::uint32_t* code,
                                const Ratio<Ring>& once, const Ratio<Ring>& twice,
                                Witness<Ring>& witness) {
  using Step = Ratio<Ring>;
  const int half = recipe.half_stride;
  StepTable<Ring> table;
  auto prefix = ring.scaled(1);

  // The multiples 6 k - 1 and 6 k + 1 take turns as `current`. It starts from 1 and 5, before which
  // come -5 and -1.
  const Step thrice = Group::sum(ring, twice, once, once);
  const Step five = Group::sum(ring, thrice, twice, once);
  const Step six = Group::sum(ring, five, once, Group::sum(ring, thrice, once, twice));
  Step current = once;
  Step current_before = five;
  Step other = five;
  Step other_before = once;
  Step giant = once;
  Step stride = once;
  int babies = 0;
  MOHS_DO_NOT_UNROLL
  for (int u = 1; u < half; u += u % 6 == 1 ? 4 : 2) {
    if (is_baby_step(u, half)) table.put(ring, babies++, current, prefix);
    if (2 * (u + 1) == half || u + 1 == half) {
      giant = stride;
      stride = Group::sum(ring, other, current, twice);
    }
    const Step next = Group::sum(ring, current, six, current_before);
    current_before = other_before;
    other_before = current;
    current = other;
    other = next;
  }

  Step giant_before = giant;
  MOHS_DO_NOT_UNROLL
  for (int first = 0; first < recipe.giant_steps; first += kGiantBlock) {
    const int left = recipe.giant_steps - first;
    const int count = left < kGiantBlock ? left : kGiantBlock;
    MOHS_DO_NOT_UNROLL
    for (int i = 0; i < count; ++i) {
      table.put(ring, babies + i, giant, prefix);
      const Step next = Group::sum(ring, giant, stride, giant_before);
      giant_before = giant;
      giant = next;
    }
    table.level(ring, first == 0 ? 0 : babies, babies + count);
    MOHS_DO_NOT_UNROLL
    for (int i = 0; i < count; ++i) {
      const std::uint32_t wanted = code[recipe.pairings + first + i];
      witness.update(ring, table.pair_up(ring, witness.latest, babies + i, wanted));
    }
  }
}

}  // namespace mohs::cofactor
