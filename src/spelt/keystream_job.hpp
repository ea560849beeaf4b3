#pragma once

#include <map>
#include <memory>

#include "src/core/raw_input.hpp"
#include "src/spelt/system_job.hpp"

namespace mohs::spelt {

/// Offsets and lengths stay within this.
constexpr std::uint64_t kMaxStreamBytes = std::uint64_t{1} << 62;

/// A range of the keystream, alone or added to a file. Tasks are ranges of segments, and their
/// results wait on rank 0 until those before them have been written.
class KeystreamJob final : public SystemJob {
 public:
  static constexpr const char* kWorkload = "spelt";

  struct Request {
    Bytes iv;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;            ///< Ignored with a `message`.
    std::unique_ptr<RawInput> message;  ///< May be null.
  };

  KeystreamJob(System system, const Bytes& key, Request request, std::uint64_t seed);

  /// Goes on from save()'s record. Throws InputError if the key is another, or the message has
  /// changed.
  KeystreamJob(const Record& saved, const Bytes& key, std::uint64_t seed);

  std::string workload() const override { return kWorkload; }
  NominalRates nominal_rates() const override;
  std::string fingerprint() const override;
  Record save() const override;
  void restore(const Record& saved) override;
  Progress progress() const override;
  Counts counts() const override { return {{"bytes", static_cast<double>(written_)}}; }
  Facts facts() const override { return {{"key_check", key_check_}}; }
  std::optional<Bytes> take_output() override;

  std::optional<Task> draw(TaskId id, double weight) override;
  void commit(TaskId id, Bytes&& result) override;
  double undrawn_weight() const override;
  bool finished() const override { return written_ == request_.bytes; }

 private:
  std::uint64_t position() const { return request_.offset + written_; }
  std::uint64_t end_segment() const;
  std::string message_hash() const { return request_.message ? request_.message->hash() : ""; }

  Request request_;
  std::string key_check_;
  std::uint64_t written_ = 0;
  std::uint64_t next_segment_;
  std::map<TaskId, std::uint64_t> leased_;  ///< Each task's first segment.
  std::map<std::uint64_t, Bytes> waiting_;  ///< By first segment.
};

}  // namespace mohs::spelt
