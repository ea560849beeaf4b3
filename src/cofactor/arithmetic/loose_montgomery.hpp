#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/montgomery.hpp"

namespace mohs::cofactor {

/// As Montgomery, for a modulus that leaves four bits of the top word free. Then no sum or product
/// needs a conditional subtraction, which saves a GPU a third of its instructions.
template <class Word, int N>
class LooseMontgomery {
 public:
  using Element = Natural<Word, N>;

  MOHS_HOST_DEVICE explicit LooseMontgomery(const Element& modulus)
      : modulus_(modulus),
        twice_modulus_(add(modulus, modulus)),
        minus_inverse_(0 - inverse_of(modulus.words[0])) {}

  MOHS_HOST_DEVICE Element one() const { return Montgomery<Word, N>(modulus_).one(); }

  MOHS_HOST_DEVICE Element scaled(std::uint64_t value) const {
    return multiply(Element::of(value), Element::of(1));
  }

  static MOHS_HOST_DEVICE Element add(Element a, const Element& b) {
    Carry<Word> carry;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) a.words[i] = carry.add(a.words[i], b.words[i]);
    return a;
  }

  MOHS_HOST_DEVICE Element subtract(const Element& a, const Element& b) const {
    Element lifted = add(a, twice_modulus_);
    Carry<Word> borrow;
    MOHS_UNROLL
    for (int i = 0; i < N; ++i) lifted.words[i] = borrow.subtract(lifted.words[i], b.words[i]);
    return lifted;
  }

  MOHS_HOST_DEVICE Element multiply(const Element& a, const Element& b) const {
    Word top;
    return Product<Word, N, true>::of(a, b, modulus_, minus_inverse_, top);
  }

  MOHS_HOST_DEVICE Element square(const Element& a) const { return multiply(a, a); }

  MOHS_HOST_DEVICE bool is_zero(const Element& product) const {
    return product.is_zero() || product.equals(modulus_);
  }

  MOHS_HOST_DEVICE Element unless_zero(const Element& value, const Element& otherwise) const {
    return Element::select(is_zero(value) ? ~Word{0} : 0, otherwise, value);
  }

 private:
  Element modulus_;
  Element twice_modulus_;
  Word minus_inverse_;
};

}  // namespace mohs::cofactor
