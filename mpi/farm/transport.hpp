#pragma once

#include <optional>

#include "src/core/task.hpp"

namespace mohs::farm {

/// Messages between ranks, in order between any two. No call blocks, and one thread makes them all.
/// This base class is a world of one rank, which has nobody to talk to.
class Transport {
 public:
  struct Envelope {
    int from = 0;
    Bytes content;
  };

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual int rank() const { return 0; }
  virtual int ranks() const { return 1; }
  virtual void send(int /*to*/, Bytes&& /*content*/) {}

  /// Also moves earlier sends along, so it must be called often.
  virtual std::optional<Envelope> receive() { return std::nullopt; }
};

}  // namespace mohs::farm
