#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "src/core/file_output.hpp"

namespace mohs {

/// An answer that is written as it is computed, and can go on from a checkpoint with nothing lost
/// and nothing twice. Failures to write throw Fault.
class OutputStream {
 public:
  /// How much was safely written, and a hash of its end by which the file is recognised.
  struct Mark {
    std::uint64_t bytes = 0;
    std::string tail_hash;
  };

  /// Whether output to `path` can be resumed: it must be a regular file, or not exist yet.
  static bool can_resume(const std::string& path);

  /// To standard output if `path` is empty or "-". The first append() cuts off whatever follows
  /// `from`. Throws InputError, and changes nothing, if the file does not hold what `from`
  /// describes.
  OutputStream(const std::string& path, const Mark& from);

  void append(std::string_view bytes);

  std::uint64_t size() const { return bytes_; }

  /// Syncs. Needs can_resume().
  Mark mark() const;

 private:
  std::string tail_hash() const;

  std::string name_;
  Descriptor file_;
  std::uint64_t bytes_;
  bool has_surplus_;
};

}  // namespace mohs
