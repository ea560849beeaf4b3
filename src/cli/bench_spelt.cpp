#include <fmt/core.h>

#include <bit>

#include "cuda/runtime/gpus.hpp"
#include "cuda/spelt/gpu_evaluator.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/run_options.hpp"
#include "src/cli/spelt_options.hpp"
#include "src/core/file_output.hpp"

namespace mohs::cli {
namespace {

using spelt::Grouping;
using spelt::KernelStyle;

void print_row(std::string_view what, double bits_a_second, std::string_view remark = "") {
  write_output("", fmt::format("{:<44} {:>9.4g} Gbit/s  {}\n", what, bits_a_second / 1e9, remark));
}

/// Bits a second, after a first round that allocates.
double delivery_rate(spelt::Evaluator& evaluator, std::uint64_t segments, std::uint64_t warm_up) {
  evaluator.keystream({}, 0, warm_up, [](std::string_view /*bytes*/) {});
  double bytes = 0;
  const Stopwatch clock;
  evaluator.keystream({}, 0, segments, [&](std::string_view piece) { bytes += piece.size(); });
  return 8 * bytes / clock.seconds();
}

/// Counts each symbol as a whole number of bits, as Chou does: 480 a step for the default set.
void print_stepping(std::string_view what, const spelt::System& system,
                    const spelt::GpuEvaluator::Timing& timing) {
  const double bits =
      1.0 * system.r * std::bit_width(system.q - 1U) * timing.steps * timing.streams;
  const double per_polynomial = 1.0 * timing.instructions / (system.n + system.r);
  print_row(what, bits / timing.stepping_seconds,
            timing.instructions == 0
                ? "general kernel"
                : fmt::format("{:.1f} instructions for a polynomial's terms", per_polynomial));
}

void bench_gpu(int gpu, const spelt::System& system, bool every_style) {
  const auto evaluator = spelt::make_gpu_evaluator(gpu, system, KernelStyle{});
  const spelt::GpuEvaluator::Timing timing = evaluator->time_launch();
  print_stepping("symbols, in device memory", system, timing);
  print_row("packed bytes, in device memory",
            8.0 * spelt::kSegmentBytes * timing.streams / timing.segment_seconds);
  const std::uint64_t launches = timing.segment_seconds < 0.1 ? 16 : 2;
  print_row("packed bytes, delivered to the host",
            delivery_rate(*evaluator, launches * timing.streams, 2 * timing.streams));
  if (!every_style) return;

  const std::pair<const char*, std::optional<KernelStyle>> others[] = {
      {"symbols: terms not grouped", KernelStyle{.grouping = Grouping::kNone}},
      {"symbols: grouped by variable", KernelStyle{.grouping = Grouping::kVariable}},
      {"symbols: grouped by coefficient", KernelStyle{.grouping = Grouping::kCoefficient}},
      {"symbols: affine part without tensor cores", KernelStyle{.tensor_cores = false}},
      {"symbols: no generated kernel", std::nullopt}};
  for (const auto& [name, style] : others) {
    print_stepping(name, system, spelt::make_gpu_evaluator(gpu, system, style)->time_launch());
  }
}

}  // namespace

int bench_spelt(Session& /*session*/, const Arguments& arguments) {
  const Options options(
      {"bench spelt [OPTIONS]", "Times the keystream on rank 0's GPU, and on one core.",
       with_resource_options(with_system_options(
           {{"every-style", "", "also time each other way of writing the kernel"}}))},
      arguments);
  if (!options.operands().empty()) throw InputError("mohs bench spelt takes only options");
  const Backend backend = read_resources(options).backend;
  const spelt::System system = read_system(options, 0);
  const GpuClaim gpu = claim_for(backend, [] { return cuda::claim_gpu(0); });
  write_output("", fmt::format("\nq = {}, n = {}, r = {}: {} multiplications a step, on {}\n",
                               system.q, system.n, system.r, system.multiplications(),
                               gpu.device ? gpu.description : "the CPU"));
  if (gpu.device) bench_gpu(*gpu.device, system, options.has("every-style"));

  constexpr double kMultiplications = 3e10;
  const double per_batch =
      system.multiplications() * spelt::steps_per_segment(system) * spelt::kCpuStreams;
  const auto batches =
      static_cast<std::uint64_t>(1 + std::min(kMultiplications / per_batch, 256.0));
  print_row("packed bytes, one core",
            delivery_rate(*spelt::make_cpu_evaluator(system), batches * spelt::kCpuStreams, 0));
  return kSuccess;
}

}  // namespace mohs::cli
