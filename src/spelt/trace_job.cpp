#include "src/spelt/trace_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "src/core/hash.hpp"
#include "src/core/wire.hpp"

namespace mohs::spelt {

TraceJob::TraceJob(System system, Symbols state, std::uint64_t steps)
    : SystemJob(std::move(system), 0), state_(std::move(state)), steps_(steps) {
  fingerprint_ = hash_of(
      fmt::format("spelt-steps {} {} {}", hash_of(system_text()), steps_, fmt::join(state_, " ")));
}

TraceJob::TraceJob(const Record& saved, std::uint64_t seed)
    : SystemJob(system_in(saved), seed), fingerprint_(saved.text("fingerprint")) {
  restore(saved);
}

NominalRates TraceJob::nominal_rates() const {
  // Multiplications a second on a lone stream. The GPU is no faster, but it is put ahead so that
  // this mode checks the engine that would make the keystream.
  constexpr double kRate = 1e9;
  return {kRate / multiplications(), 2 * kRate / multiplications()};
}

Record TraceJob::save() const {
  Record record;
  record.put("system", system_text());
  record.put("fingerprint", fingerprint_);
  record.put("state", fmt::format("{}", fmt::join(state_, " ")));
  record.put_integer("steps", static_cast<std::int64_t>(steps_));
  record.put_integer("done", static_cast<std::int64_t>(done_));
  return record;
}

void TraceJob::restore(const Record& saved) {
  state_ = parse_state({"the checkpoint's state", saved.text("state")}, setup().system);
  steps_ = saved.integer("steps");
  done_ = saved.integer("done");
}

Progress TraceJob::progress() const {
  return {"stepping", static_cast<double>(done_), undrawn_weight(), "steps",
          fmt::format("{} lines", done_)};
}

std::optional<Task> TraceJob::draw(TaskId /*id*/, double weight) {
  constexpr double kMostSteps = 4096;
  if (is_leased_ || finished()) return std::nullopt;
  is_leased_ = true;
  const int steps = static_cast<int>(std::min({1 + weight, kMostSteps, undrawn_weight()}));
  return Task{encode(Trace{state_, steps, {}}), static_cast<double>(steps)};
}

void TraceJob::commit(TaskId /*id*/, Bytes&& result) { waiting_ = decode<Trace>(result); }

std::optional<Bytes> TraceJob::take_output() {
  if (!waiting_) return std::nullopt;
  Bytes text;
  const std::size_t r = setup().system.r;
  for (std::span rest(waiting_->outputs); !rest.empty(); rest = rest.subspan(r)) {
    fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(rest.first(r), " "));
  }
  state_ = std::move(waiting_->state);
  done_ += waiting_->steps;
  waiting_.reset();
  is_leased_ = false;
  return text;
}

}  // namespace mohs::spelt
