#pragma once

#include <deque>

namespace mohs::cli {

/// The rate of a growing count over the last half minute: long enough to smooth out whole tasks,
/// and short enough to follow a change.
class RateMeter {
 public:
  bool wants_sample(double now) const {
    return samples_.empty() || now - samples_.back().time >= kInterval;
  }

  void sample(double now, double count) {
    samples_.push_back({now, count});
    while (samples_.size() > 2 && now - samples_.front().time > kWindow) samples_.pop_front();
  }

  /// 0 until there are two samples.
  double rate() const {
    if (samples_.size() < 2) return 0;
    const Sample& first = samples_.front();
    return (samples_.back().count - first.count) / (samples_.back().time - first.time);
  }

 private:
  static constexpr double kInterval = 0.25;
  static constexpr double kWindow = 30;

  struct Sample {
    double time;
    double count;
  };
  std::deque<Sample> samples_;
};

}  // namespace mohs::cli
