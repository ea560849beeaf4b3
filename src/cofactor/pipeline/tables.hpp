#pragma once

#include "src/cofactor/pipeline/workspace.hpp"
#include "src/cofactor/plan/plan.hpp"
#include "src/cofactor/polynomial.hpp"

namespace mohs::cofactor {

/// `polynomials` may be null: see Tables::has_polynomials.
Tables make_tables(const Plan& plan, const PolynomialPair* polynomials);

}  // namespace mohs::cofactor
