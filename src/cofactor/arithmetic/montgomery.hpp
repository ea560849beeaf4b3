#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/product.hpp"

namespace mohs::cofactor {

/// The integers modulo an odd n > 1 of up to N words, each x held as x R mod n, where R is the
/// range of N words. Elements are fully reduced, so n may fill its top word. It is a Ring in the
/// sense of methods/attempt.hpp.
template <class Word, int N>
class Montgomery {
 public:
  using Element = Natural<Word, N>;

  MOHS_HOST_DEVICE explicit Montgomery(const Element& modulus)
      : modulus_(modulus), minus_inverse_(0 - inverse_of(modulus.words[0])) {}

  MOHS_HOST_DEVICE const Element& modulus() const { return modulus_; }

  /// Costs an addition for each bit by which the modulus falls short of R.
  MOHS_HOST_DEVICE Element one() const {
    const int top = modulus_.bits() - 1;
    Element power;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) {
      power.words[i] = i == top / Element::kWordBits ? Word{1} << (top % Element::kWordBits) : 0;
    }
    for (int i = top; i < N * Element::kWordBits; ++i) power = add(power, power);
    return power;
  }

  MOHS_HOST_DEVICE Element scaled(std::uint64_t value) const {
    return multiply(Element::of(value), Element::of(1));
  }

  MOHS_HOST_DEVICE Element add(const Element& a, const Element& b) const {
    Carry<Word> carry;
    Element sum;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) sum.words[i] = carry.add(a.words[i], b.words[i]);
    const Word top = carry.add(0, 0);
    return reduced(sum, top, modulus_);
  }

  MOHS_HOST_DEVICE Element subtract(Element a, const Element& b) const {
    const Word wrapped = a.subtract(b);
    Carry<Word> carry;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) a.words[i] = carry.add(a.words[i], modulus_.words[i] & wrapped);
    return a;
  }

  MOHS_HOST_DEVICE Element multiply(const Element& a, const Element& b) const {
    if constexpr (N <= kMostWordsInlined<Word>) {
      return product(a, b, modulus_, minus_inverse_);
    } else {
      return called_product(a, b, modulus_, minus_inverse_);
    }
  }

  MOHS_HOST_DEVICE Element square(const Element& a) const { return multiply(a, a); }

  static MOHS_HOST_DEVICE bool is_zero(const Element& product) { return product.is_zero(); }

  MOHS_HOST_DEVICE Element unless_zero(const Element& value, const Element& otherwise) const {
    return Element::select(value.is_zero() ? ~Word{0} : 0, otherwise, value);
  }

 private:
  /// (top, low) must be below twice the modulus.
  static MOHS_HOST_DEVICE Element reduced(const Element& low, Word top, const Element& modulus) {
    Carry<Word> borrow;
    Element less;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) less.words[i] = borrow.subtract(low.words[i], modulus.words[i]);
    return Element::select(borrow.subtract(top, 0), low, less);
  }

  static MOHS_HOST_DEVICE Element product(const Element& a, const Element& b,
                                          const Element& modulus, Word minus_inverse) {
    Word top;
    const Element low = Product<Word, N, false>::of(a, b, modulus, minus_inverse, top);
    return reduced(low, top, modulus);
  }

  static MOHS_CALLED Element called_product(Element a, Element b, Element modulus,
                                            Word minus_inverse) {
    return product(a, b, modulus, minus_inverse);
  }

  Element modulus_;
  Word minus_inverse_;
};

}  // namespace mohs::cofactor
