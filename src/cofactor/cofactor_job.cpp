#include "src/cofactor/cofactor_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/cofactor/job_record.hpp"
#include "src/cofactor/pipeline/processor.hpp"
#include "src/cofactor/polynomial_text.hpp"
#include "src/core/hash.hpp"

namespace mohs::cofactor {
namespace {

/// No task is drawn while the results that wait for an earlier one are this large.
constexpr std::size_t kMostWaitingBytes = std::size_t{256} << 20;

/// A round takes a GPU about as long for a few numbers as for thousands, and harder bounds have
/// more rounds. Beyond this size, page faults and the idle ends of a job cost more than that gains.
double largest_task(const Plan& plan) {
  constexpr double kBytesForEachWordProduct = 6;
  return std::clamp<double>(kBytesForEachWordProduct * plan.word_products, 4 << 20, 10 << 20);
}

const Goal& validated(const Goal& goal) {
  validate(goal);
  return goal;
}

}  // namespace

CofactorJob::CofactorJob(Setup setup, Source source)
    : setup_(std::move(setup)),
      source_(std::move(source)),
      signature_(source_.signature()),
      text_bytes_(source_.text_bytes()),
      plan_(validated(setup_.goal)) {}

CofactorJob::CofactorJob(const Record& saved, bool skips_bad)
    : CofactorJob(setup_in(saved), source_in(saved)) {
  if (signature_ != saved.text("signature")) {
    throw InputError("the survivors have changed since the checkpoint was written");
  }
  setup_.skips_bad = setup_.skips_bad || skips_bad;
  restore(saved);
}

NominalRates CofactorJob::nominal_rates() const {
  constexpr double kBytesOfLine = 60;
  // A tenth of the truth, as bare pairs may cost that much more, and a batch is not cut short.
  constexpr double kCpuWordProducts = 5e8;
  constexpr double kGpuWordProducts = 1e13;
  // With small bounds, other work than the attempts sets the rate.
  constexpr double kLeastWordProducts = 2e5;
  const double per_byte = std::max(plan_.word_products, kLeastWordProducts) / kBytesOfLine;
  const double gpu = kGpuWordProducts / per_byte;
  return {kCpuWordProducts / per_byte, gpu / kGpuThreads, kGpuThreads,
          std::min(0.75 * largest_task(plan_), gpu)};
}

Bytes CofactorJob::engine_setup() const {
  return encode(EngineSetup{setup_.polynomials, plan_, setup_.skips_bad});
}

std::string CofactorJob::fingerprint() const {
  const Goal& goal = setup_.goal;
  std::string text = fmt::format("cofactor {} {} {} {}", format_polynomials(setup_.polynomials),
                                 goal.yield, goal.seed, signature_);
  for (const SideBounds& side : goal.bounds) {
    text += fmt::format(" {} {} {}", side.lim, side.lpb, side.mfb);
  }
  return hash_of(text);
}

Record CofactorJob::save() const {
  Record record;
  put(record, setup_);
  put(record, source_.with_absolute_paths());
  put(record, tally_);
  record.put("signature", signature_);
  record.put_integer("file", static_cast<std::int64_t>(file_));
  record.put_integer("lines", static_cast<std::int64_t>(lines_));
  record.put_real("bytes", written_bytes_);
  record.put("first_skipped", first_skipped_);
  record.put("damage", damage_);
  return record;
}

void CofactorJob::restore(const Record& saved) {
  tally_ = tally_in(saved);
  file_ = saved.integer("file");
  lines_ = saved.integer("lines");
  drawn_bytes_ = written_bytes_ = saved.real("bytes");
  first_skipped_ = saved.text("first_skipped");
  damage_ = saved.text("damage");
}

Progress CofactorJob::progress() const {
  const auto done = static_cast<double>(tally_.survivors);
  const bool can_guess = written_bytes_ > 0 && text_bytes_ > written_bytes_ && !finished();
  return {"factoring", done, can_guess ? done * (text_bytes_ / written_bytes_ - 1) : 0, "survivors",
          fmt::format("{} relation{}", tally_.relations, tally_.relations == 1 ? "" : "s")};
}

Counts CofactorJob::counts() const { return counts_of(tally_); }

Facts CofactorJob::facts() const {
  return {{"first_skipped", first_skipped_}, {"damage", damage_}};
}

Job::Answer CofactorJob::answer() const {
  if (tally_.bad_lines == 0) return {};
  std::string warning = fmt::format("skipped {} bad line{}; the first was {}", tally_.bad_lines,
                                    tally_.bad_lines == 1 ? "" : "s", first_skipped_);
  if (!damage_.empty()) warning += "; nothing could be read after " + damage_;
  return {.warning = warning};
}

Feed& CofactorJob::feed() {
  if (!feed_) feed_ = std::make_unique<Feed>(source_, file_, lines_);
  return *feed_;
}

bool CofactorJob::finished() const {
  if (!drawn_.empty() || !error_.empty()) return false;
  return feed_ ? feed_->has_ended() : source_.follow.empty() && file_ == source_.paths.size();
}

double CofactorJob::undrawn_weight() const {
  return text_bytes_ > drawn_bytes_ ? text_bytes_ - drawn_bytes_ : HUGE_VAL;
}

std::optional<Excerpt> CofactorJob::take_input(std::size_t bytes) {
  if (returned_.empty()) {
    if (waiting_bytes_ > kMostWaitingBytes) return std::nullopt;
    std::optional<Excerpt> excerpt = feed().take(bytes);
    if (excerpt) drawn_bytes_ += static_cast<double>(excerpt->text.size());
    return excerpt;
  }
  Excerpt rest = std::move(returned_.extract(returned_.begin()).mapped());
  Excerpt head = rest.split_off(bytes);
  if (!rest.text.empty()) give_back(std::move(rest));
  return head;
}

void CofactorJob::give_back(Excerpt excerpt) {
  drawn_[position_of(excerpt)] = {};
  returned_[position_of(excerpt)] = std::move(excerpt);
}

std::optional<Task> CofactorJob::draw(TaskId id, double weight) {
  if (!error_.empty()) return std::nullopt;
  std::optional<Excerpt> excerpt =
      take_input(static_cast<std::size_t>(std::clamp(weight, 1.0, largest_task(plan_))));
  if (!excerpt) return std::nullopt;
  const std::size_t bytes = excerpt->text.size();
  leased_[id] = position_of(*excerpt);
  drawn_[position_of(*excerpt)] = {bytes, excerpt->ends_file, std::nullopt, {}};
  return Task{task_of(std::move(*excerpt)), static_cast<double>(bytes)};
}

void CofactorJob::commit(TaskId id, Bytes&& result) {
  Drawn& drawn = drawn_.at(leased_.extract(id).mapped());
  drawn.label = label_of<ResultLabel>(result);
  result.resize(text_of(result).size());
  waiting_bytes_ += result.size();
  drawn.relations = std::move(result);
  if (std::optional<Excerpt> rest = std::exchange(drawn.label.rest, std::nullopt)) {
    drawn.bytes -= rest->text.size();
    drawn.ends_file = false;
    // In halves, so that a slow stretch spreads over the workers whatever they ask for.
    give_back(rest->split_off(rest->text.size() / 2 + 1));
    if (!rest->text.empty()) give_back(std::move(*rest));
  }
}

std::optional<Bytes> CofactorJob::take_output() {
  if (!error_.empty()) throw InputError(error_ + " (--skip-bad goes past such lines)");
  if (drawn_.empty() && !finished()) feed().check();
  if (drawn_.empty() || !drawn_.begin()->second.relations) return std::nullopt;
  Drawn next = std::move(drawn_.extract(drawn_.begin()).mapped());
  waiting_bytes_ -= next.relations->size();

  ResultLabel& label = next.label;
  if (!setup_.skips_bad) {
    error_ = std::exchange(label.first_error, {});
    label.tally.bad_lines = 0;
    label.damage.clear();
  }
  const bool ends_file = next.ends_file && error_.empty();
  file_ = label.end.file + (ends_file ? 1 : 0);
  lines_ = ends_file ? 0 : label.end.lines;
  written_bytes_ += static_cast<double>(next.bytes);
  tally_ += label.tally;
  if (first_skipped_.empty()) first_skipped_ = label.first_error;
  if (!label.damage.empty()) damage_ += (damage_.empty() ? "" : "; ") + label.damage;
  return std::move(next.relations);
}

}  // namespace mohs::cofactor
