#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cuda/cofactor/gpu_processor.hpp"
#include "cuda/runtime/gpus.hpp"
#include "src/cli/cofactor_options.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/report.hpp"
#include "src/cli/run_options.hpp"
#include "src/cofactor/benchmark.hpp"
#include "src/cofactor/cofactor_job.hpp"
#include "src/cofactor/generate/generate.hpp"
#include "src/cofactor/lanes/kernel_choice.hpp"
#include "src/core/output_stream.hpp"
#include "src/core/text_input.hpp"

namespace mohs::cli {
namespace {

using namespace cofactor;

/// A temporary file, removed by the destructor.
class ScratchFile {
 public:
  ScratchFile() : path_(std::filesystem::temp_directory_path() / "mohs-bench-XXXXXX") {
    if (Descriptor(mkstemp(path_.data())).get() < 0) fail_on("create", path_);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void print_row(std::string_view what, double survivors, double seconds, std::string_view remark) {
  write_output(
      "", fmt::format("{:<28} {:>10.3e} survivors/s  {}\n", what, survivors / seconds, remark));
}

void print_row(std::string_view what, const Measurement& run) {
  const auto survivors = static_cast<double>(run.tally.survivors);
  double busy = 0;
  for (const Tally::Work& work : run.tally.stages) busy += work.seconds;
  std::string remark;
  for (const Stage stage : {kNorms, kSide0, kSide1, kRefactoring}) {
    const Tally::Work& work = run.tally.stages[stage];
    remark += fmt::format("{} {:.0f}%", kStageNames[stage], 100 * work.seconds / busy);
    if (stage != kNorms) remark += fmt::format(" ({:.2f} attempts)", work.attempts / survivors);
    remark += ", ";
  }
  print_row(what, survivors, run.seconds,
            remark + fmt::format("{:.2f}% smooth", 100.0 * run.tally.relations / survivors));
}

void bench_files(farm::Farm& farm, const Setup& setup, const std::string& sample,
                 std::uint64_t count, bool is_bare) {
  constexpr std::uint64_t kSurvivorsOfPiece = 1'000'000;
  const ScratchFile input;
  const ScratchFile relations;
  const std::string piece = repeat_survivors(sample, std::min(count, kSurvivorsOfPiece), is_bare);
  OutputStream survivors(input.path(), {});
  for (; count > kSurvivorsOfPiece; count -= kSurvivorsOfPiece) survivors.append(piece);
  survivors.append(repeat_survivors(sample, count, is_bare));

  const Stopwatch clock;
  CofactorJob job(setup, {{input.path()}, {}});
  OutputStream output(relations.path(), {});
  farm.run(job, [&] {
    while (const std::optional<Bytes> lines = job.take_output()) output.append(*lines);
    return true;
  });
  const Counts counts = job.counts();
  print_row("file to file", counts.at("survivors"), clock.seconds(),
            fmt::format("{} survivors, {} relations, {} bad lines", counts.at("survivors"),
                        counts.at("relations"), counts.at("bad_lines")));
}

void bench_curves(std::string_view engine, std::size_t count,
                  const ProcessorFactory& make_processor) {
  for (const Effort effort : {Effort{Method::kEcm, 256, 16384}, Effort{Method::kEcm, 960, 57000}}) {
    for (const int bits : {92, 96, 128, 192}) {
      write_output("", fmt::format("{:<28} {:>10.3e} curves/s     {} bits, B1 = {}, B2 = {}\n",
                                   engine, measure_attempts(effort, bits, count, make_processor),
                                   bits, effort.b1, effort.b2));
    }
  }
}

std::string read_sample(const Options& options, const Setup& setup) {
  constexpr std::size_t kMostSampleBytes = std::size_t{1} << 30;
  std::string sample;
  for (const std::string& path : options.operands()) {
    sample += read_text(path, kMostSampleBytes).text + '\n';
  }
  if (options.operands().empty()) {
    cofactor::generate_survivors(setup.polynomials, {.bounds = setup.goal.bounds, .count = 20'000},
                                 [&](std::string_view lines) { sample += lines; });
  }
  return sample;
}

}  // namespace

int bench_cofactor(Session& session, const Arguments& arguments) {
  const Options options(
      {"bench cofactor [--poly P --lim0 L ... SURVIVORS...] [OPTIONS]",
       "Times the survivors, repeated as needed: from file to file on all ranks, then from parsed\n"
       "pairs to their primes on rank 0's GPU and on one core. Without SURVIVORS it takes those "
       "of\n"
       "mohs generate survivors.",
       with_resource_options(with_sieve_options(
           {{"yield", "Y", "the share of the relations to find (default 0.99)"},
            {"count", "N", "survivors from file to file (default 2e7 with a GPU, and 5e4 without)"},
            {"bare", "", "drop the cofactors"},
            {"curves", "", "time single curves instead"}}))},
      arguments);
  Setup setup = read_sieve_options(options, options.operands().empty());
  setup.goal.yield = read_yield(options, 0.99);
  setup.skips_bad = true;
  const std::optional<std::uint64_t> count = options.integer("count", 1, UINT64_MAX);
  const Resources resources = read_resources(options);
  farm::Farm& farm = session.farm;
  farm.muster(resources);
  const std::string sample = read_sample(options, setup);
  farm.await_crews();
  write_output("", '\n' + describe(farm, kGpuThreads) + '\n');

  const GpuClaim gpu = claim_for(resources.backend, [] { return cuda::claim_gpu(0); });
  const ProcessorFactory on_gpu = [&] { return make_gpu_processor(*gpu.device); };
  const ProcessorFactory on_cpu = [] { return make_cpu_processor(); };
  const std::string core = fmt::format("one core ({})", usable_kernels().front()->name);
  if (options.has("curves")) {
    bench_curves(gpu.device ? "GPU" : core, gpu.device ? 1 << 19 : 1 << 10,
                 gpu.device ? on_gpu : on_cpu);
    return kSuccess;
  }

  const bool is_bare = options.has("bare");
  bench_files(farm, setup, sample, count.value_or(gpu.device ? 20'000'000 : 50'000), is_bare);
  const std::string text = repeat_survivors(sample, kGpuBatch, is_bare);
  if (gpu.device) print_row("GPU", measure_pipelines(setup, text, kGpuThreads, 3, on_gpu));
  print_row(core, measure_pipelines(setup, text, 1, 1, on_cpu));
  return kSuccess;
}

}  // namespace mohs::cli
