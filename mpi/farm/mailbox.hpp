#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "mohs/core/errors.hpp"
#include "mpi/farm/messages.hpp"

namespace mohs::farm {

/// Carries notices from a rank's threads to the one that talks to rank 0.
class Mailbox {
 public:
  void post(Notice notice) {
    {
      const std::scoped_lock lock(mutex_);
      notices_.push_back(std::move(notice));
    }
    arrived_.notify_one();
  }

  /// Runs `action`, and posts whatever it throws as a Failure.
  template <class Action>
  void post_failure_of(Action action) {
    try {
      action();
    } catch (const InputError& error) {
      post(Failure{true, error.what()});
    } catch (const std::exception& error) {
      post(Failure{false, error.what()});
    }
  }

  /// Waits up to `seconds` for the first notice.
  std::vector<Notice> collect(double seconds) {
    std::unique_lock lock(mutex_);
    if (seconds > 0) {
      arrived_.wait_for(lock, std::chrono::duration<double>(seconds),
                        [this] { return !notices_.empty(); });
    }
    return std::exchange(notices_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Notice> notices_;
};

}  // namespace mohs::farm
