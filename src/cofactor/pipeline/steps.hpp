#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/perfect_power.hpp"
#include "src/cofactor/arithmetic/primality.hpp"
#include "src/cofactor/pipeline/open_pair.hpp"

// What happens to one piece, on one thread of a GPU or in one turn of a CPU's loop. Threads race
// only in dropping a pair, which may save some work but changes no result.

namespace mohs::cofactor {

MOHS_HOST_DEVICE Fate& fate_of(const Workspace& space, const Piece& piece) {
  return space.fates[piece.owner / kSides];
}

MOHS_HOST_DEVICE void enlist(const SizeLists& lists, std::uint32_t* lengths, const Wide& value,
                             std::uint32_t index) {
  const int size_class = size_class_of(value.bits());
  lists.of(size_class)[claim(lengths[size_class])] = index;
}

MOHS_HOST_DEVICE void divide_by_trial(const Workspace& space, Wide& value) {
  const std::uint32_t bound = 1U << trial_bits(space.phase);
  for (const TrialPair& pair : space.tables->trial_pairs) {
    if (pair.members[0].prime > bound) break;
    const std::uint32_t residue = value.residue(pair.product, pair.inverse);
    for (const auto& member : pair.members) {
      if (residue * member.inverse > member.most) continue;
      while (value.residue(member.prime, member.inverse) == 0) {
        value.divide_exactly(Wide::of(member.prime));
      }
    }
  }
}

/// Lists the piece as fresh if it is for this phase. Few are, so trial division waits until they
/// lie side by side, unless a piece must shrink to fit a list.
MOHS_HOST_DEVICE void admit(const Workspace& space, std::uint32_t index) {
  Piece& piece = space.pieces[index];
  if (piece.phase != space.phase || fate_of(space, piece) != Fate::kAlive) return;
  if (piece.value.size > kMostLimbs) divide_by_trial(space, piece.value);
  if (piece.value.size > kMostLimbs) {
    fate_of(space, piece) = Fate::kForHost;
  } else {
    enlist(space.fresh, space.counters->round.fresh, piece.value, index);
  }
}

/// Decides whether a composite gets another attempt.
MOHS_HOST_DEVICE void requeue(const Workspace& space, std::uint32_t index) {
  Piece& piece = space.pieces[index];
  if (piece.phase != space.phase || fate_of(space, piece) != Fate::kAlive) return;
  const std::uint32_t limit = space.tables->limits[space.phase].by_bits[piece.value.bits()];
  if (limit == Limits::kPutOff) {
    piece.phase = kFinishing;
  } else if (space.tried >= limit) {
    fate_of(space, piece) = Fate::kDropped;
  } else {
    enlist(space.next, space.counters->round.next, piece.value, index);
  }
}

/// Reports a fresh piece if it is a prime or a prime's power, and else requeues it.
template <class Number>
MOHS_HOST_DEVICE void examine(const Workspace& space, std::uint32_t index) {
  Piece& piece = space.pieces[index];
  if (fate_of(space, piece) != Fate::kAlive) return;
  const int least_bits = trial_bits(space.phase);
  Wide value = piece.value;
  if (space.tried == 0) {
    divide_by_trial(space, value);
    piece.value = value;
  }
  while (value.bits() > 2 * least_bits && !is_probable_prime(Number::of(value))) {
    const std::uint64_t root = perfect_root(value, least_bits + 1);
    if (root == 0) {
      requeue(space, index);
      return;
    }
    piece.value = value = Wide::of(root);
  }

  // Where there is no header, q hides among the sieved primes and may pass lpb: the host decides.
  const int most_bits =
      space.phase == kFinishing ? 64 : space.tables->sides[piece.owner % kSides].lpb;
  piece.phase = Piece::kFactored;
  if (value.bits() > most_bits) {
    fate_of(space, piece) = Fate::kDropped;
  } else if (!value.is_one()) {
    space.finds[claim(space.counters->finds)] = {value.low_word(), piece.owner};
  }
}

/// Acts on the outcome of an attempt. It adds at most one piece, and lists at most two.
///
/// Primes that an attempt has found together are almost surely small enough. They are put off, as
/// the curves of the last phase are better at telling small primes apart.
template <class Number>
MOHS_HOST_DEVICE void conclude(const Workspace& space, std::uint32_t index, const Number& witness,
                               bool has_found_all) {
  Piece& piece = space.pieces[index];
  const Number divisor = gcd_with_odd(witness, Number::of(piece.value));
  if (has_found_all) piece.phase = kFinishing;
  if (divisor.equals(Number::of(1))) {
    requeue(space, index);
    return;
  }

  const Wide factor = divisor.wide();
  Wide rest = piece.value;
  rest.divide_exactly(factor);
  piece.value = rest;
  const std::uint32_t added = claim(space.counters->pieces);
  space.pieces[added] = {factor, piece.owner, kFinishing};
  enlist(space.fresh, space.counters->round.fresh, rest, index);
  enlist(space.fresh, space.counters->round.fresh, factor, added);
}

}  // namespace mohs::cofactor
