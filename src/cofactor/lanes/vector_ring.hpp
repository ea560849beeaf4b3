#pragma once

#include <cstdint>
#include <cstring>

#include "src/cofactor/arithmetic/with_size.hpp"
#include "src/cofactor/lanes/lanes.hpp"
#include "src/cofactor/methods/attempt.hpp"

// Files that include this are compiled for one instruction set each. So that none of their code is
// linked in place of another file's, everything here is a template over a type of their own.

namespace mohs::cofactor {

/// Montgomery arithmetic modulo a different number in each lane of a vector. R exceeds the moduli
/// by some spare bits, so nothing is ever reduced but by a product, and no lane branches.
///
/// `Radix` has Vector, kLimbBits, kSpareBits, and add, subtract and multiply on limbs. A
/// product has normal limbs and lies between -n and 2 n.
template <class Radix, int Limbs>
class VectorRing {
 public:
  using Vector = typename Radix::Vector;
  static constexpr int kLanes = sizeof(Vector) / 8;

  /// Copied limb by limb: GCC copies a plain struct in narrower pieces, and the next load of a
  /// whole vector then stalls.
  struct Element {
    Vector limbs[Limbs];

    Element() = default;
    [[gnu::always_inline]] Element(const Element& other) { *this = other; }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a limb may be copied to itself.
    [[gnu::always_inline]] Element& operator=(const Element& other) {
      MOHS_UNROLL
      for (int i = 0; i < Limbs; ++i) limbs[i] = other.limbs[i];
      return *this;
    }
  };

  explicit VectorRing(const Lane* lanes) : lanes_(lanes) {
    modulus_ = gather([&](int lane, std::uint64_t* words) {
      std::memcpy(words, lanes[lane].modulus, sizeof lanes[lane].modulus);
    });
    std::uint64_t inverses[kLanes];
    for (int i = 0; i < kLanes; ++i) inverses[i] = 0 - inverse_of(lanes[i].modulus[0]);
    std::memcpy(&minus_inverse_, inverses, sizeof inverses);
  }

  Element one() const {
    return gather([&](int lane, std::uint64_t* words) {
      power_of_two(lanes_[lane], Limbs * Radix::kLimbBits, words);
    });
  }

  Element scaled(std::uint64_t value) const { return multiply(constant(value), constant(1)); }

  [[gnu::always_inline]] Element add(const Element& a, const Element& b) const {
    return Radix::template add<Limbs>(a, b);
  }

  [[gnu::always_inline]] Element subtract(const Element& a, const Element& b) const {
    return Radix::template subtract<Limbs>(a, b, modulus_);
  }

  [[gnu::always_inline]] Element multiply(const Element& a, const Element& b) const {
    return product<false>(a, b);
  }

  [[gnu::always_inline]] Element square(const Element& a) const { return product<true>(a, a); }

  [[gnu::always_inline]] Element unless_zero(const Element& value, const Element& otherwise) const {
    const Vector zero = zero_lanes(value);
    Element result;
    MOHS_UNROLL
    for (int i = 0; i < Limbs; ++i) {
      result.limbs[i] = (otherwise.limbs[i] & zero) | (value.limbs[i] & ~zero);
    }
    return result;
  }

  void deliver(const Witness<VectorRing>& witness, Lane* lanes) const {
    const Element reduced = multiply(witness.last_nonzero, constant(1));  // It is 0 to n.
    const Vector zero = zero_lanes(witness.latest);
    std::uint64_t limbs[Limbs][kLanes];
    std::uint64_t is_zero[kLanes];
    std::memcpy(limbs, reduced.limbs, sizeof limbs);
    std::memcpy(is_zero, &zero, sizeof is_zero);
    for (int lane = 0; lane < kLanes; ++lane) {
      std::uint64_t words[kPaddedWords] = {};
      for (int i = 0; i < Limbs; ++i) {
        const int place = i * Radix::kLimbBits;
        const std::uint64_t limb = limbs[i][lane] & kLimbMask;
        words[place / 64] |= limb << (place % 64);
        words[place / 64 + 1] |= limb >> 1 >> (63 - place % 64);
      }
      std::memcpy(lanes[lane].witness, words, sizeof lanes[lane].witness);
      lanes[lane].has_found_all = is_zero[lane] != 0;
    }
  }

 private:
  static constexpr std::uint64_t kLimbMask = (std::uint64_t{1} << Radix::kLimbBits) - 1;
  static constexpr int kPaddedWords = Lane::kWords + 2;
  /// Beyond this a call costs little beside the product, and saves much code.
  static constexpr int kMostBitsInlined = 108;

  template <bool IsSquare>
  [[gnu::always_inline]] Element product(const Element& a, const Element& b) const {
    if constexpr (Limbs * Radix::kLimbBits <= kMostBitsInlined) {
      return Radix::template multiply<Limbs, IsSquare>(a, b, modulus_, minus_inverse_);
    } else {
      return called_product<IsSquare>(a, b);
    }
  }

  template <bool IsSquare>
  [[gnu::noinline]] Element called_product(const Element& a, const Element& b) const {
    return Radix::template multiply<Limbs, IsSquare>(a, b, modulus_, minus_inverse_);
  }

  static Element constant(std::uint64_t value) {
    Element result;
    for (int i = 0; i < Limbs; ++i, value >>= Radix::kLimbBits) {
      result.limbs[i] = Vector{} + (value & kLimbMask);
    }
    return result;
  }

  template <class Fill>
  static Element gather(Fill fill) {
    std::uint64_t limbs[Limbs][kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      std::uint64_t words[kPaddedWords] = {};
      fill(lane, words);
      for (int i = 0; i < Limbs; ++i) {
        const int place = i * Radix::kLimbBits;
        const std::uint64_t above = words[place / 64 + 1] << 1 << (63 - place % 64);
        limbs[i][lane] = (words[place / 64] >> (place % 64) | above) & kLimbMask;
      }
    }
    Element result;
    std::memcpy(result.limbs, limbs, sizeof limbs);
    return result;
  }

  /// All ones in the lanes where a product is 0 or n.
  [[gnu::always_inline]] Vector zero_lanes(const Element& product) const {
    Vector from_zero{};
    Vector from_modulus{};
    for (int i = 0; i < Limbs; ++i) {
      from_zero |= product.limbs[i] & kLimbMask;
      from_modulus |= (product.limbs[i] ^ modulus_.limbs[i]) & kLimbMask;
    }
    return Vector{} - (((from_zero - 1) | (from_modulus - 1)) >> 63);
  }

  const Lane* lanes_;
  Element modulus_;
  Vector minus_inverse_;
};

template <class Radix, int MostLimbs>
constexpr LaneKernel vector_kernel(const char* name) {
  // The words of a curve must fit.
  constexpr int kLeastLimbs = (62 + Radix::kSpareBits) / Radix::kLimbBits + 1;
  return {name, VectorRing<Radix, kLeastLimbs>::kLanes,
          MostLimbs * Radix::kLimbBits - Radix::kSpareBits,
          [](const Attempt& attempt, const std::uint32_t* code, int bits, Lane* lanes) {
            const int needed = (bits + Radix::kSpareBits - 1) / Radix::kLimbBits + 1;
            with_size<kLeastLimbs, MostLimbs>(needed, [&](auto limbs) {
              const VectorRing<Radix, limbs> ring(lanes);
              ring.deliver(run_attempt(ring, attempt, code), lanes);
            });
          }};
}

}  // namespace mohs::cofactor
