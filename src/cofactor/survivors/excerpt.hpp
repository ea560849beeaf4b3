#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "src/cofactor/survivors/syntax.hpp"

namespace mohs::cofactor {

/// The start of a line, with all that is needed to read on from there.
struct Place {
  std::uint64_t file = 0;   ///< Counted from 0 among the job's files.
  std::uint64_t lines = 0;  ///< Before it in that file.
  SpecialQ header;

  /// Moves past whole lines.
  void pass(std::string_view text);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(file, lines, header);
  }
};

/// Consecutive lines of one file.
struct Excerpt {
  std::string name;  ///< Of the file, for messages.
  Place start;
  std::string text;  ///< Every line ends in LF.
  /// What is wrong with the line after these, the file's last, if that is cut short or damaged.
  std::string defect;
  bool ends_file = false;
};

}  // namespace mohs::cofactor
