#pragma once

#include <gmpxx.h>

namespace mohs {

/// The bits of the absolute value; 1 for zero.
inline int bits_of(const mpz_class& value) {
  return static_cast<int>(mpz_sizeinbase(value.get_mpz_t(), 2));
}

}  // namespace mohs
