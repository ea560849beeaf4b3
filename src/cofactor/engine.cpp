#include "src/cofactor/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/cofactor/messages.hpp"
#include "src/cofactor/pipeline/audit.hpp"
#include "src/cofactor/pipeline/tables.hpp"
#include "src/cofactor/relation_writer.hpp"
#include "src/cofactor/survivors/batcher.hpp"
#include "src/core/time.hpp"

namespace mohs::cofactor {
namespace {

/// What the engines of a rank have in common.
struct Shared : EngineSetup {
  explicit Shared(const Bytes& encoded)
      : EngineSetup(decode<EngineSetup>(encoded)), tables(make_tables(plan, &polynomials)) {}

  Tables tables;
};

class CofactorEngine final : public Engine {
 public:
  CofactorEngine(std::shared_ptr<const Shared> shared, std::unique_ptr<Processor> gpu)
      : shared_(std::move(shared)),
        audit_(gpu ? std::make_unique<Audit>(shared_->plan, shared_->tables) : nullptr),
        pipeline_(shared_->plan, shared_->tables, gpu ? std::move(gpu) : make_cpu_processor()),
        batcher_(shared_->plan.bounds),
        writer_(shared_->polynomials, shared_->plan) {}

  TaskResult run(const Bytes& task, TaskContext& context) override {
    label_ = label_of<Excerpt>(task);
    result_ = {{}, label_.start, {}, {}, {}};
    relations_.clear();
    open_line_ = 0;
    context_ = &context;
    is_out_of_time_ = false;
    const std::string_view all = text_of(task);
    for (std::string_view text = all; !text.empty() && !has_failed() && !is_out_of_time_;) {
      do_batch(text);
      is_out_of_time_ = is_out_of_time_ || (!text.empty() && context.overrun() > 0);
    }

    double share = 1;
    if (is_out_of_time_ && !has_failed()) {
      Excerpt& rest = result_.rest.emplace(label_);
      rest.text = all;
      rest.skip_to(result_.end.lines);
      share -= static_cast<double>(rest.text.size()) / static_cast<double>(all.size());
    } else if (!label_.ending.defect.empty() && !has_failed()) {
      const BadLine last{result_.end.lines + 1, label_.ending.defect};
      if (label_.ending.is_unreadable) result_.damage = describe(last);
      reject(last);
    }
    return {with_label(std::move(relations_), result_), share};
  }

 private:
  bool has_failed() const { return !result_.first_error.empty() && !shared_->skips_bad; }

  std::string describe(const BadLine& bad) const {
    return fmt::format("{}:{}: {}{}", label_.name, bad.line,
                       bad.line == open_line_ ? "the last line may be cut short: " : "", bad.cause);
  }

  void reject(const BadLine& bad) {
    if (result_.tally.bad_lines++ > 0) return;
    result_.first_error = describe(bad);
    if (has_failed()) result_.end.lines = bad.line - 1;
  }

  void stop_before(std::uint64_t line) {
    result_.end.lines = line - 1;
    is_out_of_time_ = true;
  }

  void do_batch(std::string_view& text) {
    Tally& tally = result_.tally;
    const Stopwatch clock;
    const std::uint64_t first_line = result_.end.lines;
    batcher_.read(text, result_.end, pipeline_.batch_size());
    open_line_ = text.empty() && label_.ending.lacked_line_end ? result_.end.lines : 0;
    const double parsed_at = clock.seconds();
    tally.stages[kParsing].numbers += result_.end.lines - first_line;
    tally.stages[kParsing].seconds += parsed_at;

    const auto is_wanted = [this] { return context_->overrun() != HUGE_VAL; };
    const Outcome* outcome = pipeline_.run(batcher_.batch(), tally, is_wanted);
    if (outcome == nullptr) return stop_before(first_line + 1);
    const double factored_at = clock.seconds();
    const double earlier_host_seconds = tally.stages[kHost].seconds;
    if (audit_) audit_->check(batcher_.batch(), *outcome, factored_at - parsed_at, is_wanted);
    write_relations(*outcome);
    tally.stages[kChecking].seconds +=
        clock.seconds() - factored_at - (tally.stages[kHost].seconds - earlier_host_seconds);
  }

  /// In the order of the lines, so that all before the first bad one is kept and nothing after it.
  void write_relations(const Outcome& outcome) {
    auto bad = batcher_.bad_lines().begin();
    const auto reject_before = [&](std::uint64_t line) {
      for (; bad != batcher_.bad_lines().end() && bad->line < line && !has_failed(); ++bad) {
        reject(*bad);
      }
    };
    for (std::size_t index = 0; index < outcome.fates.size(); ++index) {
      reject_before(batcher_.line_of(index));
      if (has_failed()) return;
      // The host may take a thousand times longer than the task was planned for.
      if (outcome.fates[index] == Fate::kForHost && result_.tally.stages[kHost].numbers > 0 &&
          context_->overrun() > 0) {
        return stop_before(batcher_.line_of(index));
      }
      if (outcome.fates[index] == Fate::kAlive) {
        writer_.write(batcher_.batch(), index, outcome.finds_of(index), relations_, result_.tally);
        ++result_.tally.stages[kChecking].numbers;
      } else if (outcome.fates[index] == Fate::kForHost && !take_over(index)) {
        continue;
      }
      ++result_.tally.survivors;
    }
    reject_before(UINT64_MAX);
  }

  /// False if the line is bad.
  bool take_over(std::size_t index) {
    const Stopwatch clock;
    std::string cause =
        writer_.factor_and_write(batcher_.batch(), index, relations_, result_.tally);
    ++result_.tally.stages[kHost].numbers;
    result_.tally.stages[kHost].seconds += clock.seconds();
    if (cause.empty()) return true;
    reject({batcher_.line_of(index), std::move(cause)});
    return false;
  }

  std::shared_ptr<const Shared> shared_;
  std::unique_ptr<Audit> audit_;
  Pipeline pipeline_;
  Batcher batcher_;
  RelationWriter writer_;

  // Of the task in hand.
  Excerpt label_;
  std::uint64_t open_line_ = 0;  ///< The line that had no end, if there is one.
  TaskContext* context_ = nullptr;
  bool is_out_of_time_ = false;
  std::string relations_;
  ResultLabel result_;
};

}  // namespace

EngineFactory cofactor_engines(const Bytes& setup, GpuOpener open_gpu) {
  return [shared = std::make_shared<const Shared>(setup),
          open_gpu = std::move(open_gpu)](std::optional<int> gpu) {
    return std::make_unique<CofactorEngine>(shared, gpu ? open_gpu(*gpu) : nullptr);
  };
}

}  // namespace mohs::cofactor
