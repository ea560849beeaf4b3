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

/// What is odd about the end of a file.
struct Ending {
  bool lacked_line_end = false;
  /// What is wrong with a last line that is cut short or damaged, and is not handed on.
  std::string defect;
  bool is_unreadable = false;  ///< From the defect on: more than a line may be lost.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(lacked_line_end, defect, is_unreadable);
  }
};

/// Consecutive lines of one file.
struct Excerpt {
  std::string name;  ///< Of the file, for messages.
  Place start;
  std::string text;  ///< Every line ends in LF.
  Ending ending;
  bool ends_file = false;

  /// Takes off the whole lines that hold the first `bytes` bytes, at least 1. If that is all of it,
  /// no text is left, and the ending goes along.
  Excerpt split_off(std::size_t bytes);
  /// Drops what it has of the file's first `lines` lines.
  void skip_to(std::uint64_t lines);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, start, text, ending, ends_file);
  }
};

}  // namespace mohs::cofactor
