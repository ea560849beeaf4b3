#pragma once

#include "src/spelt/evaluator.hpp"

namespace mohs::spelt {

/// One variable of every stream, as integers of magnitude at most q / 2.
struct alignas(64) StreamRow {
  float values[kCpuStreams] = {};
};

/// Evaluates all n + r polynomials at the n rows of `state`.
///
/// Floats hold integers exactly up to 2^24, and have the fastest multiplier. A product or a sum is
/// reduced only when its bound would pass 2^22, below which a reduction is exact without an FMA.
void simd_step(const System& system, const StreamRow* state, StreamRow* results);

}  // namespace mohs::spelt
