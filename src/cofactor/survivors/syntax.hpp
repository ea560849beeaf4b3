#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "src/cofactor/pipeline/batch.hpp"

// The lines of a survivors file. Fields are separated by blanks, tabs or a comma, and '#' starts a
// comment. Functions that return a string give the cause of a refusal, or nothing.

namespace mohs::cofactor {

/// Lines that are longer before any comment are refused.
constexpr std::size_t kMaxLineBytes = 1 << 14;

struct SpecialQ {
  std::uint64_t q = 0;  ///< 0 if there is no header.
  std::uint32_t side = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(q, side);
  }
};

/// Whether the line starts as "# q = (q, root, side)" does.
bool is_header(std::string_view line);

/// For a line that is_header(). A bad one leaves no header in force.
std::string parse_header(std::string_view line, SpecialQ& header);

/// Leaves `header` as it is after these whole lines.
void follow_headers(std::string_view lines, SpecialQ& header);

int count_fields(std::string_view line);

/// Adds the survivor on the line to the batch, if there is one and not only a comment.
std::string parse_survivor(std::string_view line, const SpecialQ& header, Batch& batch);

}  // namespace mohs::cofactor
