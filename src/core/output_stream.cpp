#include "src/core/output_stream.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/core/hash.hpp"

namespace mohs {
namespace {

constexpr std::uint64_t kTailBytes = std::uint64_t{1} << 16;

int open_output(const std::string& path, bool resumes) {
  if (is_standard_output(path)) return dup(STDOUT_FILENO);
  // A pipe opened for reading too would never report that its reader has gone.
  const int access = OutputStream::can_resume(path) ? O_RDWR : O_WRONLY;
  return open(path.c_str(), access | O_CLOEXEC | (resumes ? 0 : O_CREAT), 0666);
}

}  // namespace

bool OutputStream::can_resume(const std::string& path) {
  std::error_code ignored;
  return !is_standard_output(path) && !std::filesystem::is_other(path, ignored);
}

OutputStream::OutputStream(const std::string& path, const Mark& from)
    : name_(is_standard_output(path) ? "standard output" : path),
      file_(open_output(path, from.bytes > 0)),
      bytes_(from.bytes),
      has_surplus_(can_resume(path)) {
  if (from.bytes > 0 && tail_hash() != from.tail_hash) {
    throw InputError(fmt::format("{} does not hold the {} bytes that the checkpoint has counted",
                                 name_, from.bytes));
  }
  if (file_.get() < 0) fail_on("write", name_);
}

void OutputStream::append(std::string_view bytes) {
  // Not before there is something to add: a job that is refused, or has finished, changes nothing.
  const auto end = static_cast<off_t>(bytes_);
  if (std::exchange(has_surplus_, false) &&
      (ftruncate(file_.get(), end) != 0 || lseek(file_.get(), end, SEEK_SET) < 0)) {
    fail_on("write", name_);
  }
  if (!write_all(file_.get(), bytes)) fail_on("write", name_);
  bytes_ += bytes.size();
}

OutputStream::Mark OutputStream::mark() const {
  if (fsync(file_.get()) != 0) fail_on("sync", name_);
  return {bytes_, tail_hash()};
}

/// Empty if the file is too short or cannot be read.
std::string OutputStream::tail_hash() const {
  std::string tail(std::min(bytes_, kTailBytes), '\0');
  return read_all(file_.get(), bytes_ - tail.size(), tail) ? hash_of(tail) : "";
}

}  // namespace mohs
