#include "src/cofactor/pipeline/pipeline.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "src/cofactor/pipeline/open_pair.hpp"
#include "src/core/time.hpp"

namespace mohs::cofactor {
namespace {

std::uint32_t total(const std::uint32_t (&lengths)[kSizeClasses]) {
  return std::accumulate(std::begin(lengths), std::end(lengths), 0U);
}

SizeLists lists_in(Buffer<std::uint32_t>& buffer, std::uint32_t capacity) {
  return {buffer.reserve(std::size_t{capacity} * kSizeClasses), capacity};
}

}  // namespace

std::span<const Find> Outcome::finds_of(std::size_t pair) const {
  const auto first_of = [&](std::size_t index) {
    return std::ranges::lower_bound(finds, kSides * index, {}, &Find::owner);
  };
  return {first_of(pair), first_of(pair + 1)};
}

Pipeline::Pipeline(const Plan& plan, const Tables& tables, std::unique_ptr<Processor> processor)
    : plan_(plan), processor_(std::move(processor)) {
  space_.tables = tables_.upload(&tables, 1);
  space_.code = code_.upload(plan.code.data(), plan.code.size());
  space_.counters = counters_.reserve(1);
}

const Outcome* Pipeline::run(const Batch& batch, Tally& tally, const IsWanted& is_wanted) {
  const Stopwatch clock;
  open(batch);
  tally.stages[kNorms].numbers += batch.size();
  tally.stages[kNorms].seconds += clock.seconds();

  for (const int side : {plan_.first_side, 1 - plan_.first_side}) {
    for (const bool is_whole_norm : {false, true}) {
      Tally::Work& work = tally.stages[side == 0 ? kSide0 : kSide1];
      if (!run_phase(sifting_phase(side, is_whole_norm), work, is_wanted)) return nullptr;
    }
  }
  if (!run_phase(kFinishing, tally.stages[kRefactoring], is_wanted)) return nullptr;
  collect(batch.size());
  return &outcome_;
}

void Pipeline::open(const Batch& batch) {
  counts_ = {};
  if (batch.size() == 0) return;
  space_.pairs = pairs_.upload(batch.pairs().data(), batch.size());
  space_.cofactors =
      cofactors_.upload(batch.cofactor_words().data(), batch.cofactor_words().size());
  space_.cofactor_limbs = batch.cofactor_limbs();
  space_.fates = fates_.reserve(batch.size());
  space_.pieces = pieces_.reserve(kPiecesOfPair * batch.size());
  processor_->clear(space_.counters, sizeof counts_);
  processor_->open_pairs(space_, batch.size());
  processor_->download(&counts_, space_.counters, sizeof counts_);
}

bool Pipeline::run_phase(int phase, Tally::Work& work, const IsWanted& is_wanted) {
  if (counts_.pieces == 0) return true;
  const Stopwatch clock;
  space_.phase = phase;
  space_.tried = 0;
  begin_round(0, counts_.pieces);
  processor_->admit_pieces(space_, counts_.pieces);
  end_round(counts_.pieces);
  work.numbers += total(counts_.round.fresh);

  while (const std::uint32_t composites = total(counts_.round.next)) {
    if (is_wanted && !is_wanted()) return false;
    const Attempt& attempt = plan_.phases[phase].attempts.at(space_.tried++);
    space_.current = space_.next;
    begin_round(composites, 2 * composites);
    for (int size_class = kSizeClasses - 1; size_class >= 0; --size_class) {
      const std::uint32_t count = counts_.round.next[size_class];
      if (count > 0) processor_->attempt(space_, attempt, size_class, count);
    }
    end_round(2 * composites);
    work.attempts += composites;
  }
  work.seconds += clock.seconds();
  return true;
}

void Pipeline::begin_round(std::uint32_t most_added, std::uint32_t most_fresh) {
  space_.pieces = pieces_.reserve(counts_.pieces + most_added, counts_.pieces);
  space_.finds = finds_.reserve(counts_.finds + most_fresh, counts_.finds);
  space_.fresh = lists_in(fresh_, most_fresh);
  space_.next = lists_in(space_.tried % 2 == 0 ? even_lists_ : odd_lists_, most_fresh);
  processor_->clear(&space_.counters->round, sizeof counts_.round);
}

void Pipeline::end_round(std::uint32_t most_fresh) {
  processor_->examine_fresh(space_, most_fresh);
  processor_->download(&counts_, space_.counters, sizeof counts_);
}

void Pipeline::collect(std::size_t pairs) {
  fates_.download(outcome_.fates, pairs);
  finds_.download(outcome_.finds, counts_.finds);
  std::erase_if(outcome_.finds, [&](const Find& find) {
    return outcome_.fates.at(find.owner / kSides) != Fate::kAlive;
  });
  std::ranges::sort(outcome_.finds, {},
                    [](const Find& find) { return std::tuple(find.owner, find.prime); });
}

}  // namespace mohs::cofactor
