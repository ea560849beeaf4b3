#include "src/cli/job_output.hpp"

#include <fmt/core.h>

#include "mohs/core/errors.hpp"

namespace mohs::cli {

void JobOutput::open_stream(const JobCheckpoint& checkpoint) {
  try {
    stream_.emplace(path_, checkpoint.earlier_output());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{0}; to start over, delete {1} and {1}.prev", error.what(),
                                 checkpoint.path()));
  }
}

void JobOutput::drain(Job& job) {
  if (!stream_) return;
  while (const std::optional<Bytes> piece = job.take_output()) stream_->append(*piece);
}

std::optional<OutputStream::Mark> JobOutput::mark() const {
  return stream_ ? std::optional(stream_->mark()) : std::nullopt;
}

void JobOutput::complete(const Job::Answer& answer) {
  if (!stream_) {
    write_output(path_, answer.text);
  } else if (stream_->size() == 0) {
    stream_->append({});  // An empty answer, too, replaces what the file held.
  }
}

}  // namespace mohs::cli
