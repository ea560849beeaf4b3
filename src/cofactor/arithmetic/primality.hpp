#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/montgomery.hpp"

namespace mohs::cofactor {

/// The strong test of Miller and Rabin to base 2, by which a product is a doubling.
template <class Word, int N>
MOHS_HOST_DEVICE bool passes_base_two(const Montgomery<Word, N>& ring,
                                      const Natural<Word, N>& one) {
  using Element = Natural<Word, N>;
  const Element& n = ring.modulus();
  int twos = 1;
  while (!n.bit(twos)) ++twos;

  Element power = ring.add(one, one);
  for (int i = n.bits() - 2; i >= twos; --i) {
    power = ring.square(power);
    power = ring.add(power, Element::select(n.bit(i) ? ~Word{0} : 0, power, Element{}));
  }
  if (power.equals(one)) return true;
  const Element minus_one = ring.subtract(Element{}, one);
  for (; twos > 1 && !power.equals(minus_one); --twos) power = ring.square(power);
  return power.equals(minus_one);
}

/// The Jacobi symbol (small / odd).
MOHS_HOST_DEVICE int jacobi(std::uint32_t small, const Wide& odd) {
  int sign = 1;
  // Takes the twos out of `top` and turns the symbol over, given the low bits of its other part.
  const auto turn = [&sign](std::uint32_t& top, std::uint32_t bottom) {
    const int twos = lowest_bit(top);
    top >>= twos;
    if (twos % 2 == 1 && (bottom % 8 == 3 || bottom % 8 == 5)) sign = -sign;
    if (top % 4 == 3 && bottom % 4 == 3) sign = -sign;
  };
  turn(small, odd.limbs[0]);
  std::uint32_t rest = 0;
  for (int i = odd.size - 1; i >= 0; --i) rest = (std::uint64_t{rest} << 32 | odd.limbs[i]) % small;
  while (rest != 0) {
    turn(rest, small);
    const std::uint32_t next = small % rest;
    small = rest;
    rest = next;
  }
  return small == 1 ? sign : 0;
}

/// The "almost extra strong" Lucas test, with Q = 1 and the least P >= 3 for which P^2 - 4 is no
/// square. Two products for each bit. The modulus must be above 2^12.
template <class Word, int N>
MOHS_HOST_DEVICE bool passes_lucas(const Montgomery<Word, N>& ring, const Natural<Word, N>& one) {
  using Element = Natural<Word, N>;
  constexpr std::uint32_t kLastP = 4000;  // Only a square gets that far.
  const Element& n = ring.modulus();
  const Wide wide = n.wide();
  const Element two = ring.add(one, one);
  Element parameter = two;
  for (std::uint32_t p = 3;; ++p) {
    parameter = ring.add(parameter, one);
    const int symbol = jacobi(p * p - 4, wide);
    if (symbol == -1) break;
    if (symbol == 0 || p == kLastP) return false;
  }

  // n + 1 is d 2^twos. Above its lowest 1 it has the bits of n.
  const int bits = n.bits();
  int twos = 1;
  while (twos < bits && n.bit(twos)) ++twos;
  Element lower = two;
  Element upper = parameter;
  for (int i = twos < bits ? bits - 1 : bits; i >= twos; --i) {
    const Word is_set = i == twos || n.bit(i) ? ~Word{0} : 0;
    const Element between = ring.subtract(ring.multiply(lower, upper), parameter);
    const Element doubled = ring.subtract(ring.square(Element::select(is_set, upper, lower)), two);
    lower = Element::select(is_set, between, doubled);
    upper = Element::select(is_set, doubled, between);
  }
  if (lower.equals(two) || ring.add(lower, two).is_zero()) return true;
  for (; twos > 1; --twos) {
    if (lower.is_zero()) return true;
    lower = ring.subtract(ring.square(lower), two);
  }
  return false;
}

/// The test of Baillie, Pomerance, Selfridge and Wagstaff, for an odd n above 2^12. No composite
/// below 2^64 passes it, and none is known that does. Base 2 alone would take a smooth pseudoprime
/// for a prime that is too large, and lose its relation.
template <class Word, int N>
MOHS_HOST_DEVICE bool is_probable_prime(const Natural<Word, N>& n) {
  const Montgomery<Word, N> ring(n);
  const Natural<Word, N> one = ring.one();
  return passes_base_two(ring, one) && passes_lucas(ring, one);
}

}  // namespace mohs::cofactor
