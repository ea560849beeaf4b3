#include "src/cofactor/job_record.hpp"

#include <fmt/core.h>

#include "src/cofactor/polynomial_text.hpp"

namespace mohs::cofactor {
namespace {

/// Calls `visit(name, field, units in one)` for each field.
template <class Visit>
void for_each_field(Tally& tally, Visit visit) {
  visit("survivors", tally.survivors, 1);
  visit("relations", tally.relations, 1);
  visit("bad_lines", tally.bad_lines, 1);
  visit("not_coprime", tally.not_coprime, 1);
  for (int stage = 0; stage < kStages; ++stage) {
    const std::string name(kStageNames[stage]);
    Tally::Work& work = tally.stages[stage];
    visit(name + "_count", work.numbers, 1);
    if (stage >= kSide0 && stage <= kHost) visit(name + "_attempts", work.attempts, 1);
    visit(name + "_microseconds", work.seconds, 1e6);
  }
}

}  // namespace

void put(Record& record, const Setup& setup) {
  record.put("polynomials", format_polynomials(setup.polynomials));
  for (int side = 0; side < kSides; ++side) {
    const SideBounds& bounds = setup.goal.bounds[side];
    record.put_integer(fmt::format("lim{}", side), static_cast<std::int64_t>(bounds.lim));
    record.put_integer(fmt::format("lpb{}", side), bounds.lpb);
    record.put_integer(fmt::format("mfb{}", side), bounds.mfb);
  }
  record.put_real("yield", setup.goal.yield);
  record.put_integer("seed", static_cast<std::int64_t>(setup.goal.seed));
  record.put_integer("skip_bad", setup.skips_bad ? 1 : 0);
}

Setup setup_in(const Record& record) {
  Setup setup;
  setup.polynomials = parse_polynomials({"the checkpoint", record.text("polynomials")}).pair;
  for (int side = 0; side < kSides; ++side) {
    setup.goal.bounds[side] = {
        static_cast<std::uint64_t>(record.integer(fmt::format("lim{}", side))),
        static_cast<int>(record.integer(fmt::format("lpb{}", side))),
        static_cast<int>(record.integer(fmt::format("mfb{}", side)))};
  }
  setup.goal.yield = record.real("yield");
  setup.goal.seed = static_cast<std::uint64_t>(record.integer("seed"));
  setup.skips_bad = record.integer("skip_bad") != 0;
  return setup;
}

void put(Record& record, const Source& source) {
  record.put("follow", source.follow);
  record.put_integer("path_count", static_cast<std::int64_t>(source.paths.size()));
  for (std::size_t i = 0; i < source.paths.size(); ++i) {
    record.put(fmt::format("paths/{}", i), source.paths[i]);
  }
}

Source source_in(const Record& record) {
  Source source{{}, record.text("follow")};
  for (std::int64_t i = 0; i < record.integer("path_count"); ++i) {
    source.paths.push_back(record.text(fmt::format("paths/{}", i)));
  }
  return source;
}

void put(Record& record, const Tally& tally) {
  for (const auto& [name, count] : counts_of(tally)) record.put_real("counts/" + name, count);
}

Tally tally_in(const Record& record) {
  Tally tally;
  for_each_field(tally, [&](const std::string& name, auto& field, double units) {
    field = record.real("counts/" + name) / units;
  });
  return tally;
}

Counts counts_of(const Tally& tally) {
  Counts counts;
  Tally fields = tally;
  for_each_field(fields, [&](const std::string& name, auto field, double units) {
    counts[name] = units * field;
  });
  return counts;
}

}  // namespace mohs::cofactor
