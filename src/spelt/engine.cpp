#include "src/spelt/engine.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/core/time.hpp"
#include "src/core/wire.hpp"

namespace mohs::spelt {
namespace {

/// The least sample can take the CPU longer than the GPU needs for a task, so audits get this share
/// of the time instead of one for each task.
constexpr double kAuditShare = 0.125;

[[noreturn]] void fail_audit() {
  throw Fault("the GPU computes wrongly: a sample of its output differs from the CPU's");
}

class SpeltEngine final : public Engine {
 public:
  SpeltEngine(std::shared_ptr<const Setup> setup, std::unique_ptr<Evaluator> gpu)
      : setup_(std::move(setup)),
        gpu_(std::move(gpu)),
        cpu_(make_cpu_evaluator(setup_->system)),
        random_(setup_->seed) {}

  TaskResult run(const Bytes& task, TaskContext& /*context*/) override {
    return {setup_->key ? keystream(decode<SegmentRange>(task))
                        : encode(trace(decode<Trace>(task)))};
  }

 private:
  Bytes bytes_from(Evaluator& evaluator, SegmentRange range) const {
    Bytes bytes;
    bytes.reserve(range.count * kSegmentBytes);
    evaluator.keystream(*setup_->key, range.first, range.count,
                        [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  Bytes keystream(SegmentRange range) {
    const Stopwatch clock;
    Bytes bytes = bytes_from(gpu_ ? *gpu_ : *cpu_, range);
    const double seconds = clock.seconds();
    audit_credit_ += kAuditShare * seconds;
    if (gpu_ && audit_credit_ >= 0) {
      const std::uint64_t count = std::min<std::uint64_t>(kCpuStreams, range.count);
      const std::uint64_t start = random_() % (range.count - count + 1);
      const Bytes sample = bytes_from(*cpu_, {range.first + start, count});
      if (bytes.compare(start * kSegmentBytes, sample.size(), sample) != 0) fail_audit();
      audit_credit_ -= clock.seconds() - seconds;
    }
    return bytes;
  }

  Trace trace(Trace task) {
    constexpr int kAuditedSteps = 16;
    Symbols start = task.state;
    task.outputs = (gpu_ ? gpu_ : cpu_)->advance(task.state, task.steps);
    if (gpu_) {
      const Symbols sample = cpu_->advance(start, std::min(task.steps, kAuditedSteps));
      if (!std::equal(sample.begin(), sample.end(), task.outputs.begin())) fail_audit();
    }
    return task;
  }

  std::shared_ptr<const Setup> setup_;
  std::unique_ptr<Evaluator> gpu_;
  std::unique_ptr<Evaluator> cpu_;
  std::mt19937_64 random_;
  double audit_credit_ = 0;  ///< In seconds.
};

}  // namespace

EngineFactory spelt_engines(const Bytes& setup, GpuOpener open_gpu) {
  return [shared = std::make_shared<const Setup>(decode<Setup>(setup)),
          open_gpu = std::move(open_gpu)](std::optional<int> gpu) {
    return std::make_unique<SpeltEngine>(
        shared, gpu ? open_gpu(*gpu, shared->system, shared->is_worth_compiling) : nullptr);
  };
}

}  // namespace mohs::spelt
