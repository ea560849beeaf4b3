#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "mohs/core/errors.hpp"
#include "src/core/file_output.hpp"

namespace mohs {

/// The input is cut short or corrupt here. All that came before the damage has been handed over.
class DamagedStream : public InputError {
 public:
  using InputError::InputError;
};

/// The content of a file or pipe, piece by piece, decompressed if it is gzip. TextStream describes
/// how it opens, waits and fails.
class ByteStream {
 public:
  ByteStream(const std::string& path, std::function<bool()> is_cancelled);
  ~ByteStream();

  const std::string& name() const { return name_; }

  /// Appends at least one byte; or none, and returns false, at the end or when cancelled.
  bool append_to(std::string& bytes);

  /// After append_to() has returned false: whether that was the end.
  bool has_ended() const { return has_ended_; }

  /// How much has been handed over.
  std::size_t size() const { return size_; }

 private:
  class Inflater;

  bool find_format();
  bool append_plain(std::string& bytes);
  bool append_inflated(std::string& bytes);
  bool append_from_file(std::string& bytes);
  bool await_input() const;
  [[noreturn]] void reject_system_error(const char* action, int error) const;

  std::string name_;
  std::function<bool()> is_cancelled_;
  Descriptor file_;
  bool has_ended_ = false;
  bool knows_format_ = false;
  std::string unread_;                  ///< Taken from the file, but not yet passed on.
  std::unique_ptr<Inflater> inflater_;  ///< Null unless the content is gzip.
  std::size_t size_ = 0;
};

}  // namespace mohs
