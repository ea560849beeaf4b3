#pragma once

#include <span>
#include <vector>

#include "mohs/cofactor/factor.hpp"
#include "src/cofactor/pipeline/processor.hpp"
#include "src/cofactor/plan/plan.hpp"

namespace mohs::cofactor {

/// The goal under which a batch without polynomials is factored up to 2^bits.
Goal smoothness_goal(int bits, double yield, std::uint64_t seed);

/// As factor_smooth, on `threads` threads with a processor each.
std::vector<Factorization> factor_numbers(std::span<const mpz_class> numbers, const Goal& goal,
                                          int threads, const ProcessorFactory& make_processor);

}  // namespace mohs::cofactor
