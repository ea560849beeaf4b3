#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "src/core/task.hpp"
#include "src/spelt/evaluator.hpp"

namespace mohs::spelt {

struct Setup {
  System system;
  /// With a key, tasks are SegmentRanges and their results are bare bytes. Without, tasks and
  /// results are Traces.
  std::optional<KeyBlock> key;
  bool is_worth_compiling = false;
  std::uint64_t seed = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(system, key, is_worth_compiling, seed);
  }
};

struct SegmentRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(first, count);
  }
};

/// Steps of one stream. The result has the state after them, and their outputs.
struct Trace {
  Symbols state;
  int steps = 0;
  Symbols outputs;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state, steps, outputs);
  }
};

using GpuOpener = std::function<std::unique_ptr<Evaluator>(int gpu, const System&, bool compiles)>;

/// The engines for an encoded Setup. The CPU redoes samples of a GPU's work, and Fault is
/// thrown if they differ.
EngineFactory spelt_engines(const Bytes& setup, GpuOpener open_gpu);

}  // namespace mohs::spelt
