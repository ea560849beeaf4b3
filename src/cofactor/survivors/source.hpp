#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mohs::cofactor {

/// The files of a job: a list, or all that a running siever completes.
struct Source {
  std::vector<std::string> paths;  ///< "-" is standard input.
  /// If not empty, the files are BASE.0, BASE.1 and so on, until BASE.done exists. Only then
  /// does a BASE.N.part count.
  std::string follow;

  /// Waits for a followed file. Empty if there are no more, or once `is_cancelled` says so.
  /// Throws InputError at a gap in their numbers.
  std::optional<std::string> await_path(std::uint64_t index,
                                        const std::function<bool()>& is_cancelled) const;

  /// Whether it can be read a second time, as a pipe cannot.
  bool is_repeatable() const;

  /// A hash of the listed files' sizes and of samples of their content: 1 MiB of each, since a job
  /// may have terabytes. Throws InputError if one cannot be read.
  std::string signature() const;

  /// A guess at the bytes of text; 0 if there is none.
  double text_bytes() const;

  Source with_absolute_paths() const;
};

}  // namespace mohs::cofactor
