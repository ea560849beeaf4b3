#pragma once

#include <functional>
#include <string>

#include "src/cofactor/survivors/excerpt.hpp"
#include "src/core/text_stream.hpp"

namespace mohs::cofactor {

/// Cuts one survivors file into excerpts. Failures to read throw InputError.
class FileReader {
 public:
  /// Reads past the first `lines` lines of the job's file number `file`.
  FileReader(const std::string& path, std::uint64_t file, std::uint64_t lines,
             const std::function<bool()>& is_cancelled);

  /// Not after one that ends the file.
  Excerpt next();

 private:
  Excerpt read();
  void end(Excerpt& last) const;

  TextStream stream_;
  std::function<bool()> is_cancelled_;
  Place place_;
  std::uint64_t first_line_;
  std::string open_line_;         ///< What was read after the last LF.
  bool is_in_long_line_ = false;  ///< Its start has been handed on, and the rest is dropped.
  int last_field_count_ = 0;
};

}  // namespace mohs::cofactor
