#pragma once

#include <functional>
#include <memory>

#include "src/cofactor/pipeline/processor.hpp"
#include "src/core/task.hpp"

namespace mohs::cofactor {

using GpuOpener = std::function<std::unique_ptr<Processor>(int gpu)>;

/// Engines that turn lines of survivors into lines of relations. `setup` is an encoded EngineSetup.
EngineFactory cofactor_engines(const Bytes& setup, GpuOpener open_gpu);

}  // namespace mohs::cofactor
