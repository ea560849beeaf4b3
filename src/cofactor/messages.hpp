#pragma once

#include <cereal/types/array.hpp>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "src/cofactor/plan/plan.hpp"
#include "src/cofactor/polynomial.hpp"
#include "src/cofactor/survivors/excerpt.hpp"
#include "src/cofactor/tally.hpp"
#include "src/core/wire.hpp"

namespace mohs::cofactor {

/// A job, but for its input.
struct Setup {
  PolynomialPair polynomials;
  Goal goal;
  bool skips_bad = false;
};

template <class Archive>
void serialize(Archive& archive, Attempt& attempt) {
  auto& [method, stage_one, length, half_stride, pairings, giant_steps] = attempt.recipe;
  auto& [x_numerator, x_denominator, y_numerator, y_denominator] = attempt.curve;
  archive(method, stage_one, length, half_stride, pairings, giant_steps);
  archive(x_numerator, x_denominator, y_numerator, y_denominator);
}

/// What engines are made from.
struct EngineSetup {
  PolynomialPair polynomials;
  Plan plan;
  bool skips_bad = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(polynomials.sides, plan.code, plan.first_side, skips_bad);
    for (SideBounds& side : plan.bounds) archive(side.lim, side.lpb, side.mfb);
    for (Plan::Phase& phase : plan.phases) archive(phase.attempts, phase.limits.by_bits);
  }
};

/// What a result says beside its relations. Unless bad lines are skipped, both are of the lines
/// before the first bad one.
struct ResultLabel {
  Tally tally;
  Place end;
  std::string first_error;      ///< With file and line; empty if there is none.
  std::string damage;           ///< The same, if the rest of the file could not be read.
  std::optional<Excerpt> rest;  ///< What the task had no time for.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(tally, end, first_error, damage, rest);
  }
};

// The label follows the text, so that megabytes need not be copied to attach or remove it.

template <class Label>
Bytes with_label(std::string text, const Label& label) {
  const std::uint64_t length = text.size();
  text += encode(label);
  text.append(reinterpret_cast<const char*>(&length), sizeof length);
  return text;
}

/// A task is an excerpt's text, with the rest of the excerpt as its label.
inline Bytes task_of(Excerpt excerpt) {
  std::string text = std::exchange(excerpt.text, {});
  return with_label(std::move(text), excerpt);
}

inline std::string_view text_of(const Bytes& message) {
  std::uint64_t length = 0;
  std::memcpy(&length, message.data() + message.size() - sizeof length, sizeof length);
  return {message.data(), length};
}

template <class Label>
Label label_of(const Bytes& message) {
  return decode<Label>(message.substr(text_of(message).size()));
}

}  // namespace mohs::cofactor
