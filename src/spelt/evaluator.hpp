#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "src/spelt/segment.hpp"
#include "src/spelt/system.hpp"

namespace mohs::spelt {

/// Runs one system on many streams at once. All evaluators give the same results.
class Evaluator {
 public:
  /// Called with the keystream piece by piece, in order. A piece is valid during the call.
  using Consumer = std::function<void(std::string_view bytes)>;

  Evaluator() = default;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  /// Takes each of the `states`, which lie end to end, `steps` steps on. Returns their outputs:
  /// for each stream, for each step, r symbols.
  virtual Symbols advance(Symbols& states, int steps) = 0;

  /// Throws InputError if the system's output is so far from uniform that a segment never fills.
  virtual void keystream(const KeyBlock& key, std::uint64_t first_segment, std::uint64_t segments,
                         const Consumer& consume) = 0;
};

/// The steps that fill a segment, but for about one segment in 10^8, if the symbols are uniform.
int steps_per_segment(const System& system);

/// The CPU's evaluator takes this many streams through each term together.
constexpr int kCpuStreams = 64;

/// Keeps a reference to `system`.
std::unique_ptr<Evaluator> make_cpu_evaluator(const System& system);

}  // namespace mohs::spelt
