#pragma once

#include <vector>

#include "src/spelt/system.hpp"

// A polynomial's terms of degree 2 and more, as straight-line code over floats that hold integers.

namespace mohs::spelt {

/// No value passes this magnitude. Floats are exact to 2^24, and below 2^23 the nearest integer to
/// v * fl(1/q), taken with an FMA, is the nearest to v / q: so a reduction is exact, and centred.
constexpr double kCircuitLimit = 0x1p23 - 1;

/// Which common factors are taken out of a sum. Taking one out of m terms saves m - 1 products.
enum class Grouping { kNone, kVariable, kCoefficient, kBoth };

struct Operand {
  enum class Kind {
    kConstant,
    kVariable,  ///< Centred: of magnitude at most q / 2.
    kAffine,  ///< The polynomial's affine part, from centred numbers, plus a constant up to q / 2.
    kResult,  ///< Of an earlier instruction.
  };

  Kind kind = Kind::kConstant;
  int value = 0;  ///< The constant, or an index.
  bool is_negated = false;

  bool is(int constant) const { return kind == Kind::kConstant && value == constant; }
};

/// a * b + c, or else the centred remainder of a.
struct Instruction {
  bool reduces = false;
  Operand a;
  Operand b = {};
  Operand c = {};
};

struct Circuit {
  std::vector<Instruction> instructions;
  Operand result;  ///< Congruent to the polynomial, and not reduced.

  /// In machine instructions.
  int cost() const {
    int sum = 0;
    for (const Instruction& instruction : instructions) sum += instruction.reduces ? 3 : 1;
    return sum;
  }
};

/// Reduces only where a bound on the magnitude would otherwise pass kCircuitLimit. The result
/// depends on the arguments alone. Costs the square of the number of terms.
Circuit compile(const Polynomial& polynomial, int q, Grouping grouping);

}  // namespace mohs::spelt
