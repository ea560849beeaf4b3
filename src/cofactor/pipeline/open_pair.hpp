#pragma once

#include <cstdint>

#include "src/cofactor/pipeline/workspace.hpp"

// The first step: from a pair to its pieces.

namespace mohs::cofactor {

/// Takes the next free place. A CPU processor has one thread.
MOHS_HOST_DEVICE std::uint32_t claim(std::uint32_t& counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, 1U);
#else
  return counter++;
#endif
}

/// False if the norm may have more than kWideBits bits.
MOHS_HOST_DEVICE bool evaluate_norm(const Tables::Side& side, const Pair& pair, Wide& norm) {
  const std::uint64_t a = pair.a < 0 ? 0 - static_cast<std::uint64_t>(pair.a) : pair.a;
  int term_bits = 0;
  for (int i = 0; i <= side.degree; ++i) {
    const int bits =
        side.coefficient_bits[i] + i * bit_length(a) + (side.degree - i) * bit_length(pair.b);
    if (side.coefficient_bits[i] > 0 && bits > term_bits) term_bits = bits;
  }
  constexpr int kBitsForSumAndSign = 5;
  const int size = (term_bits + kBitsForSumAndSign + 31) / 32;
  if (size > kWideLimbs) return false;

  std::uint32_t power_of_b[kWideLimbs];
  for (int i = 0; i < size; ++i) {
    norm.limbs[i] = 0;
    power_of_b[i] = i == 0 ? 1 : 0;
  }
  for (int i = side.degree; i >= 0; --i) {
    multiply_low(norm.limbs, a, size);
    if (pair.a < 0) negate(norm.limbs, size);
    add_low_product(norm.limbs, power_of_b, side.coefficients[i], size);
    multiply_low(power_of_b, pair.b, size);
  }
  if (norm.limbs[size - 1] >> 31 != 0) negate(norm.limbs, size);
  norm.size = size;
  norm.trim();
  return norm.bits() <= kWideBits;
}

MOHS_HOST_DEVICE void add_piece(const Workspace& space, const Wide& odd, std::uint32_t owner,
                                std::uint32_t phase) {
  if (!odd.is_one()) space.pieces[claim(space.counters->pieces)] = {odd, owner, phase};
}

MOHS_HOST_DEVICE Fate open_side(const Workspace& space, const Pair& pair, std::uint32_t owner) {
  const std::uint32_t side = owner % kSides;
  const Tables::Side& table = space.tables->sides[side];
  Wide cofactor =
      Wide::of(space.cofactors + std::size_t{owner} * space.cofactor_limbs, space.cofactor_limbs);
  Wide rest = cofactor;
  if (!space.tables->has_polynomials) {
    if (side != 0) return Fate::kAlive;
    cofactor.size = 0;
  } else if (!evaluate_norm(table, pair, rest)) {
    return Fate::kForHost;
  }
  if (rest.size == 0) return Fate::kDropped;

  int twos = rest.make_odd();
  if (pair.q != 0 && pair.q_side == side) {
    Wide q = Wide::of(pair.q);
    twos -= q.make_odd();
    if (twos < 0 || !rest.divide_exactly(q)) return Fate::kForHost;
  }
  if (cofactor.size == 0) {
    add_piece(space, rest, owner, sifting_phase(side, true));
    return Fate::kAlive;
  }

  const int cofactor_bits = cofactor.bits();
  twos -= cofactor.make_odd();
  if (twos < 0 || !rest.divide_exactly(cofactor)) return Fate::kForHost;
  if (cofactor_bits > table.mfb && cofactor_bits > 1) return Fate::kDropped;
  add_piece(space, cofactor, owner, sifting_phase(side, false));
  add_piece(space, rest, owner, kFinishing);
  return Fate::kAlive;
}

/// Adds at most kPiecesOfPair pieces.
constexpr int kPiecesOfPair = 2 * kSides;

MOHS_HOST_DEVICE void open_pair(const Workspace& space, std::uint32_t index) {
  const Pair pair = space.pairs[index];
  Fate fate = pair.has_wide_cofactor != 0 ? Fate::kForHost : Fate::kAlive;
  // A side that drops the pair does not excuse the other from its checks.
  MOHS_DO_NOT_UNROLL
  for (int side = 0; side < kSides && fate != Fate::kForHost; ++side) {
    const Fate verdict = open_side(space, pair, kSides * index + side);
    if (verdict != Fate::kAlive) fate = verdict;
  }
  space.fates[index] = fate;
}

}  // namespace mohs::cofactor
