#include "src/cofactor/benchmark.hpp"

#include <algorithm>
#include <future>
#include <sstream>

#include "mohs/core/errors.hpp"
#include "src/cofactor/methods/curves.hpp"
#include "src/cofactor/pipeline/pipeline.hpp"
#include "src/cofactor/pipeline/tables.hpp"
#include "src/cofactor/smooth_numbers.hpp"
#include "src/cofactor/survivors/batcher.hpp"
#include "src/core/time.hpp"

namespace mohs::cofactor {
namespace {

std::string without_cofactors(std::string line) {
  std::ranges::replace(line, ',', ' ');
  std::string a;
  std::string b;
  std::istringstream(line) >> a >> b;
  return a + ' ' + b;
}

mpz_class random_prime(gmp_randclass& random, int bits) {
  mpz_class prime = (mpz_class(3) << (bits - 2)) + random.get_z_bits(bits - 3);
  mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
  return prime;
}

}  // namespace

std::string repeat_survivors(std::string_view text, std::uint64_t count, bool drops_cofactors) {
  std::vector<std::pair<std::string, bool>> lines;  // And whether each is a survivor.
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    const bool is_survivor = count_fields(line) > 0;
    lines.emplace_back((is_survivor && drops_cofactors ? without_cofactors(line) : line) + '\n',
                       is_survivor);
  }
  if (std::ranges::none_of(lines, [](const auto& line) { return line.second; })) {
    throw InputError("there are no survivors to time");
  }
  std::string repeated;
  for (std::size_t i = 0; count > 0; i = (i + 1) % lines.size()) {
    repeated += lines[i].first;
    if (lines[i].second) --count;
  }
  return repeated;
}

Measurement measure_pipelines(const Setup& setup, std::string_view text, int threads, int repeats,
                              const ProcessorFactory& make_processor) {
  const Plan plan(setup.goal);
  const Tables tables = make_tables(plan, &setup.polynomials);
  std::vector<std::unique_ptr<Pipeline>> pipelines(threads);
  for (auto& pipeline : pipelines)
    pipeline = std::make_unique<Pipeline>(plan, tables, make_processor());
  Batcher batcher(plan.bounds);
  Place place;
  batcher.read(text, place, pipelines.front()->batch_size());

  const auto measure = [&](int runs) {
    const auto work = [&](Pipeline* pipeline) {
      Tally tally;
      for (int i = 0; i < runs; ++i) {
        const Outcome& outcome = *pipeline->run(batcher.batch(), tally);
        tally.survivors += outcome.fates.size();
        tally.relations += outcome.fates.size() - std::ranges::count(outcome.fates, Fate::kDropped);
      }
      return tally;
    };
    const Stopwatch clock;
    std::vector<std::future<Tally>> tallies(threads);
    for (int i = 0; i < threads; ++i) {
      tallies[i] = std::async(std::launch::async, work, pipelines[i].get());
    }
    Measurement measurement;
    for (std::future<Tally>& tally : tallies) measurement.tally += tally.get();
    measurement.seconds = clock.seconds();
    return measurement;
  };
  measure(1);
  return measure(repeats);
}

double measure_attempts(const Effort& effort, int bits, std::size_t count,
                        const ProcessorFactory& make_processor) {
  constexpr int kAttempts = 8;
  constexpr int kDifferentNumbers = 256;
  Plan plan(smoothness_goal(kMaxLpb, kDefaultYield, 0));
  const Recipe recipe = compile(effort, plan.code);
  Plan::Phase& phase = plan.phases[sifting_phase(0, true)];
  phase.attempts.clear();
  for (const Curve& curve : choose_curves(kAttempts, 0)) phase.attempts.push_back({recipe, curve});
  std::ranges::fill(phase.limits.by_bits, kAttempts);
  const Tables tables = make_tables(plan, nullptr);
  Pipeline pipeline(plan, tables, make_processor());

  gmp_randclass random(gmp_randinit_default);
  std::vector<Cofactors> numbers(kDifferentNumbers);
  for (Cofactors& number : numbers) {
    number[0] = random_prime(random, bits / 2) * random_prime(random, bits - bits / 2);
  }
  Batch batch(bits);
  while (batch.size() < count) {
    batch.add(Pair{}, numbers[batch.size() % kDifferentNumbers]);
  }
  Tally warm_up;
  Tally tally;
  pipeline.run(batch, warm_up);
  pipeline.run(batch, tally);
  return static_cast<double>(tally.stages[kSide0].attempts) / tally.stages[kSide0].seconds;
}

}  // namespace mohs::cofactor
