#pragma once

#include <optional>
#include <string>
#include <utility>

#include "src/cli/job_checkpoint.hpp"
#include "src/core/job.hpp"
#include "src/core/output_stream.hpp"

namespace mohs::cli {

/// Where a job's answer goes: piece by piece if the job streams, or else all at the end.
class JobOutput {
 public:
  explicit JobOutput(std::string path) : path_(std::move(path)) {}

  /// For a job that streams. Goes on from where the checkpoint's earlier runs ended, and throws
  /// InputError if the file does not hold what they wrote.
  void open_stream(const JobCheckpoint& checkpoint);

  /// Writes all that the job has ready.
  void drain(Job& job);

  /// Syncs. Empty unless a stream is open.
  std::optional<OutputStream::Mark> mark() const;

  void complete(const Job::Answer& answer);

 private:
  std::string path_;
  std::optional<OutputStream> stream_;
};

}  // namespace mohs::cli
