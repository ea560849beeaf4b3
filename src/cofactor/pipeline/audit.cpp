#include "src/cofactor/pipeline/audit.hpp"

#include <algorithm>

#include "mohs/core/errors.hpp"
#include "src/core/time.hpp"

namespace mohs::cofactor {

void Audit::check(const Batch& batch, const Outcome& outcome, double seconds,
                  const Pipeline::IsWanted& is_wanted) {
  constexpr double kShareOfTime = 0.03;
  constexpr std::size_t kSample = 128;
  credit_ += kShareOfTime * seconds;
  if (credit_ < 0 || batch.size() == 0) return;

  const Stopwatch clock;
  const std::size_t first = random_() % (batch.size() - std::min(kSample, batch.size()) + 1);
  Tally uncounted;
  const Outcome* redone = cpu_.run(batch.slice(first, kSample), uncounted, is_wanted);
  if (redone != nullptr &&
      !std::equal(redone->fates.begin(), redone->fates.end(), outcome.fates.begin() + first)) {
    throw Fault("the GPU computes wrongly: a sample of its verdicts differs from the CPU's");
  }
  credit_ -= clock.seconds();
}

}  // namespace mohs::cofactor
