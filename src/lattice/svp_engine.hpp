#pragma once

#include <functional>
#include <memory>

#include "src/core/task.hpp"
#include "src/lattice/lane_device.hpp"

namespace mohs::lattice {

using DeviceOpener = std::function<std::unique_ptr<LaneDevice>(int gpu)>;

/// The engines for an SvpJob's engine_setup().
EngineFactory svp_engines(const Bytes& setup, DeviceOpener open_device);

}  // namespace mohs::lattice
