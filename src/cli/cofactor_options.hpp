#pragma once

#include <vector>

#include "src/cli/options.hpp"
#include "src/cofactor/messages.hpp"

namespace mohs::cli {

/// `own`, after --poly and the six bounds.
std::vector<OptionSpec> with_sieve_options(std::vector<OptionSpec> own);

/// The polynomials and the bounds. A bound that the options lack comes from the polynomial file,
/// with a note. With `allows_example`, no --poly stands for the made-up job of `mohs generate`.
cofactor::Setup read_sieve_options(const Options& options, bool allows_example);

/// --yield.
double read_yield(const Options& options, double otherwise);

}  // namespace mohs::cli
