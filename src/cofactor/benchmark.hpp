#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "src/cofactor/messages.hpp"
#include "src/cofactor/methods/compile.hpp"
#include "src/cofactor/pipeline/processor.hpp"

namespace mohs::cofactor {

/// `count` survivors: those of `text` with their headers, over and over. Throws InputError if there
/// are none.
std::string repeat_survivors(std::string_view text, std::uint64_t count, bool drops_cofactors);

struct Measurement {
  Tally tally;  ///< Its relations are the pairs that were not dropped.
  double seconds = 0;
};

/// Times `threads` pipelines side by side, from parsed survivors to their primes. Each takes the
/// first batch of `text` once to warm up, and then `repeats` times.
Measurement measure_pipelines(const Setup& setup, std::string_view text, int threads, int repeats,
                              const ProcessorFactory& make_processor);

/// Attempts a second on `count` numbers of `bits` bits that they do not split, with the gcds.
double measure_attempts(const Effort& effort, int bits, std::size_t count,
                        const ProcessorFactory& make_processor);

}  // namespace mohs::cofactor
