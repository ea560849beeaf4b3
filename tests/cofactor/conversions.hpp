#pragma once

#include <gmpxx.h>

#include <utility>

#include "src/cofactor/arithmetic/natural.hpp"

namespace mohs::test {

inline cofactor::Wide wide_of(const mpz_class& value) {
  cofactor::Wide wide{};
  std::size_t size = 0;
  mpz_export(wide.limbs, &size, -1, sizeof wide.limbs[0], 0, 0, value.get_mpz_t());
  wide.size = static_cast<int>(size);
  return wide;
}

inline mpz_class value_of(const cofactor::Wide& wide) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), wide.size, -1, sizeof wide.limbs[0], 0, 0, wide.limbs);
  return value;
}

template <class Word, int N>
mpz_class value_of(const cofactor::Natural<Word, N>& number) {
  return value_of(number.wide());
}

inline mpz_class power_of_two(int exponent) { return mpz_class(1) << exponent; }

/// Calls `action` with each of the sizes, as a std::integral_constant.
template <int... Sizes, class Action>
void for_sizes(Action action) {
  (action(std::integral_constant<int, Sizes>{}), ...);
}

}  // namespace mohs::test
