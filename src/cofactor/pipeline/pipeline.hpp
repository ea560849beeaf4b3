#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "src/cofactor/pipeline/batch.hpp"
#include "src/cofactor/pipeline/buffer.hpp"
#include "src/cofactor/plan/plan.hpp"
#include "src/cofactor/tally.hpp"

namespace mohs::cofactor {

struct Outcome {
  std::vector<Fate> fates;
  std::vector<Find> finds;  ///< Those of the pairs that are alive, by owner and then by size.

  std::span<const Find> finds_of(std::size_t pair) const;
};

/// Takes batches through the phases of a plan, on either kind of processor. A phase goes in rounds:
/// every composite gets the same attempt, the parts of those that split are tested, and what is
/// still composite is regrouped by size. The host only reads the lengths of the lists in between.
class Pipeline {
 public:
  /// Asked between rounds.
  using IsWanted = std::function<bool()>;

  /// The plan and the tables must outlive it.
  Pipeline(const Plan& plan, const Tables& tables, std::unique_ptr<Processor> processor);

  std::size_t batch_size() const { return processor_->batch_size(); }

  /// Valid until the next call. Null if the result ceased to be wanted.
  const Outcome* run(const Batch& batch, Tally& tally, const IsWanted& is_wanted = {});

 private:
  void open(const Batch& batch);
  bool run_phase(int phase, Tally::Work& work, const IsWanted& is_wanted);
  void begin_round(std::uint32_t most_added, std::uint32_t most_fresh);
  void end_round(std::uint32_t most_fresh);
  void collect(std::size_t pairs);

  const Plan& plan_;
  std::unique_ptr<Processor> processor_;
  Buffer<Tables> tables_{*processor_};
  Buffer<std::uint32_t> code_{*processor_};
  Buffer<Pair> pairs_{*processor_};
  Buffer<std::uint32_t> cofactors_{*processor_};
  Buffer<Fate> fates_{*processor_};
  Buffer<Piece> pieces_{*processor_};
  Buffer<Find> finds_{*processor_};
  Buffer<Counters> counters_{*processor_};
  Buffer<std::uint32_t> fresh_{*processor_};
  /// The lists of the rounds with an even number, and of the others.
  Buffer<std::uint32_t> even_lists_{*processor_};
  Buffer<std::uint32_t> odd_lists_{*processor_};

  Workspace space_{};
  Counters counts_{};  ///< As of the last round.
  Outcome outcome_;
};

}  // namespace mohs::cofactor
