#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "src/lattice/lane.hpp"
#include "src/lattice/precision.hpp"

namespace mohs::lattice {

/// The little that a staged search needs from a GPU. Calls take effect in the order made.
class LaneDevice {
 public:
  /// Aligned to 16 bytes. It must not outlive its device.
  using Memory = std::shared_ptr<std::uint32_t>;

  LaneDevice() = default;
  LaneDevice(const LaneDevice&) = delete;
  LaneDevice& operator=(const LaneDevice&) = delete;
  virtual ~LaneDevice() = default;

  /// How many lanes a launch runs at once.
  virtual std::size_t lanes() const = 0;

  virtual Memory allocate(std::size_t words) = 0;

  /// Between any two of host and device. Host memory is free for other use on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  /// Supplies `launch.counts` itself, and waits for the end.
  virtual LaunchCounts run(Precision precision, Launch launch) = 0;
};

/// Runs the lanes one after another on the calling thread. It is the GPU's twin: given the same
/// items at a fixed radius, it visits the same nodes.
std::unique_ptr<LaneDevice> make_serial_device(std::size_t lanes);

}  // namespace mohs::lattice
