#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mohs::cofactor {

/// Where a pair's time goes.
enum Stage { kParsing, kNorms, kSide0, kSide1, kRefactoring, kHost, kChecking, kStages };

constexpr std::array<std::string_view, kStages> kStageNames{"parse",    "norms", "side0", "side1",
                                                            "refactor", "host",  "check"};

struct Tally {
  struct Work {
    std::uint64_t numbers = 0;   ///< The lines, pairs or numbers that the stage took in.
    std::uint64_t attempts = 0;  ///< Runs of p - 1 or of a curve.
    double seconds = 0;          ///< Summed over threads.

    template <class Archive>
    void serialize(Archive& archive) {
      archive(numbers, attempts, seconds);
    }
  };

  std::uint64_t survivors = 0;
  std::uint64_t relations = 0;
  std::uint64_t bad_lines = 0;
  std::uint64_t not_coprime = 0;  ///< Smooth, but no relation as gcd(a, b) > 1.
  std::array<Work, kStages> stages;

  Tally& operator+=(const Tally& other) {
    survivors += other.survivors;
    relations += other.relations;
    bad_lines += other.bad_lines;
    not_coprime += other.not_coprime;
    for (int stage = 0; stage < kStages; ++stage) {
      stages[stage].numbers += other.stages[stage].numbers;
      stages[stage].attempts += other.stages[stage].attempts;
      stages[stage].seconds += other.stages[stage].seconds;
    }
    return *this;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(survivors, relations, bad_lines, not_coprime);
    for (Work& work : stages) archive(work);
  }
};

}  // namespace mohs::cofactor
