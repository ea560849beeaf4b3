#pragma once

#include <vector>

#include "src/cofactor/plan/odds.hpp"
#include "src/cofactor/plan/phases.hpp"

namespace mohs::cofactor {

/// The attempts of a phase, and when to give up. All numbers start at the first attempt, and the
/// parts of one that is split go on with the next.
struct Ladder {
  std::vector<const Level*> levels;
  Limits limits;
};

/// The numbers that a sifting phase gets.
struct Candidates {
  int least_prime_bits;  ///< Their primes should all be above 2^this.
  int lpb;
  int most_bits;
};

/// A ladder that loses at most the share `loss` of the smooth candidates of any one size.
Ladder sifting_ladder(const Candidates& candidates, double loss);

/// A ladder that all but surely splits every product of primes below 2^most_prime_bits, and is
/// fastest on those below 2^usual_prime_bits.
Ladder finishing_ladder(int usual_prime_bits, int most_prime_bits);

}  // namespace mohs::cofactor
