#include "src/cofactor/smooth_numbers.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "mohs/core/errors.hpp"
#include "src/cofactor/host_factoring.hpp"
#include "src/cofactor/pipeline/pipeline.hpp"
#include "src/cofactor/pipeline/tables.hpp"
#include "src/cofactor/word_primes.hpp"

namespace mohs::cofactor {
namespace {

void factor_slice(Pipeline& pipeline, const Plan& plan, std::span<const mpz_class> numbers,
                  Factorization* results) {
  Batch batch(kWideBits);
  for (const mpz_class& number : numbers) batch.add(Pair{}, Cofactors{number, 0});
  Tally tally;
  const Outcome& outcome = *pipeline.run(batch, tally);
  const int bits = plan.bounds[0].lpb;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    if (outcome.fates[index] == Fate::kDropped) continue;
    std::vector<std::uint64_t> found;
    for (const Find& find : outcome.finds_of(index)) found.push_back(find.prime);
    if (outcome.fates[index] == Fate::kForHost &&
        !factor_on_host(plan, sifting_phase(0, true), numbers[index], bits, found,
                        tally.stages[kHost].attempts)) {
      continue;
    }
    mpz_class rest = numbers[index];
    std::vector<std::uint64_t> primes;
    complete_factorization(rest, found, primes);
    if (primes.empty() || primes.back() >> bits == 0) results[index] = std::move(primes);
  }
}

}  // namespace

Goal smoothness_goal(int bits, double yield, std::uint64_t seed) {
  return {{{{0, bits, kMostBits}, {0, bits, 0}}}, yield, seed};
}

std::vector<Factorization> factor_numbers(std::span<const mpz_class> numbers, const Goal& goal,
                                          int threads, const ProcessorFactory& make_processor) {
  if (std::ranges::any_of(numbers, [](const mpz_class& number) { return number <= 0; })) {
    throw InputError("only positive numbers can be factored");
  }
  const Plan plan(goal);
  const Tables tables = make_tables(plan, nullptr);
  std::vector<Factorization> results(numbers.size());
  std::atomic<std::size_t> taken = 0;
  const auto work = [&] {
    Pipeline pipeline(plan, tables, make_processor());
    const std::size_t slice = std::min(pipeline.batch_size(), numbers.size() / threads + 1);
    for (std::size_t first = 0; (first = taken.fetch_add(slice)) < numbers.size();) {
      const std::size_t count = std::min(slice, numbers.size() - first);
      factor_slice(pipeline, plan, numbers.subspan(first, count), &results[first]);
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(threads, numbers.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return results;
}

}  // namespace mohs::cofactor
