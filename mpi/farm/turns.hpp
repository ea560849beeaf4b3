#pragma once

#include <functional>
#include <memory>
#include <string>

#include "src/core/file_output.hpp"
#include "src/core/time.hpp"

namespace mohs::farm {

/// Lets the processes that share a GPU use it a whole task at a time. Left to the driver they
/// would switch every few milliseconds, and lose a fifth of the GPU to saving its state.
///
/// The lock is an address in Linux's abstract socket namespace: binding it takes the lock, it
/// leaves no file, and it is freed when its holder dies. Only speed depends on it.
class Turns {
 public:
  /// Ends when destroyed. Null stands for going ahead out of turn.
  using Turn = std::unique_ptr<Descriptor>;

  /// After `patience` seconds of waiting the holder is taken to be frozen, and turns are ignored
  /// for twenty times as long.
  explicit Turns(const std::string& device_identity, double patience = 10);

  /// Waits for a turn, unless `gives_up` comes true.
  Turn take(const std::function<bool()>& gives_up);

 private:
  std::string name_;
  double patience_;
  Stopwatch clock_;
  double ignored_until_ = 0;
};

}  // namespace mohs::farm
