#pragma once

#include "src/spelt/system_job.hpp"

namespace mohs::spelt {

/// The outputs of one stream from a given state, one step to a line. Each step needs the last, so
/// one task is out at a time.
class TraceJob final : public SystemJob {
 public:
  static constexpr const char* kWorkload = "spelt-steps";

  TraceJob(System system, Symbols state, std::uint64_t steps);

  /// Goes on from save()'s record.
  TraceJob(const Record& saved, std::uint64_t seed);

  std::string workload() const override { return kWorkload; }
  NominalRates nominal_rates() const override;
  std::string fingerprint() const override { return fingerprint_; }
  Record save() const override;
  void restore(const Record& saved) override;
  Progress progress() const override;
  Counts counts() const override { return {{"steps", static_cast<double>(done_)}}; }
  Facts facts() const override { return {}; }
  std::optional<Bytes> take_output() override;

  std::optional<Task> draw(TaskId id, double weight) override;
  void commit(TaskId id, Bytes&& result) override;
  double undrawn_weight() const override { return static_cast<double>(steps_ - done_); }
  bool finished() const override { return done_ == steps_; }

 private:
  std::string fingerprint_;
  Symbols state_;  ///< After the steps that are done, which means written.
  std::uint64_t steps_ = 0;
  std::uint64_t done_ = 0;
  bool is_leased_ = false;
  std::optional<Trace> waiting_;
};

}  // namespace mohs::spelt
