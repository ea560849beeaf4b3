#include <fmt/core.h>

#include "cuda/runtime/gpus.hpp"
#include "src/checkpoint/store.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/report.hpp"
#include "src/cli/run_options.hpp"
#include "src/core/file_output.hpp"
#include "src/lattice/simd_step.hpp"

namespace mohs::cli {

int info_command(Session& session, const Arguments& arguments) {
  const Options options(
      {"info [OPTIONS]", "Shows this build, this machine, and what a job would use on each rank.",
       with_resource_options({})},
      arguments);
  if (!options.operands().empty()) throw InputError("mohs info takes no file");
  farm::Farm& farm = session.farm;
  farm.muster(read_resources(options));
  farm.await_crews();

  const std::string toolkit = cuda::toolkit_version();
  std::string text =
      fmt::format("mohs         {}\ncheckpoints  format {}\nCUDA         {}\nCPU vectors  {}\n",
                  MOHS_VERSION, checkpoint::kFormatVersion, toolkit.empty() ? "not built" : toolkit,
                  lattice::simd_instruction_set());
  const cuda::GpuSurvey survey = cuda::survey_gpus();
  if (survey.gpus.empty()) text += fmt::format("GPU          none: {}\n", survey.absence);
  for (std::size_t i = 0; i < survey.gpus.size(); ++i) {
    text += fmt::format("GPU {:<8} {}\n", i, survey.gpus[i]);
  }
  text += fmt::format("workers      {}\n", describe(farm));
  for (std::size_t rank = 0; farm.crews().size() > 1 && rank < farm.crews().size(); ++rank) {
    const farm::Ready& crew = farm.crews()[rank];
    text += fmt::format("rank {:<7} threads: {}, GPU: {}\n", rank, crew.workers,
                        crew.has_gpu ? crew.gpu : "none");
  }
  write_output("", text);
  return kSuccess;
}

}  // namespace mohs::cli
