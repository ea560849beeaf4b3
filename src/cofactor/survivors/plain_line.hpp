#pragma once

#include <string_view>

#include "src/cofactor/survivors/syntax.hpp"

namespace mohs::cofactor {

/// A short cut for survivors as programs write them, at a fraction of parse_survivor's cost:
/// numbers of up to 38 digits, with one separator between them. If `text` starts with such a line,
/// adds it to the batch and moves past it. Otherwise changes nothing and returns false.
bool take_plain_line(std::string_view& text, const SpecialQ& header, Batch& batch);

}  // namespace mohs::cofactor
