#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "src/cli/commands.hpp"
#include "src/cli/console.hpp"
#include "src/cli/saved_run.hpp"
#include "src/core/file_output.hpp"

namespace mohs::cli {

int status_command(Session& /*session*/, const Arguments& arguments) {
  const Options options({"status CHECKPOINT",
                         "Shows how far a job had come at its last checkpoint. It may be running.",
                         {}},
                        arguments);
  const auto [run, fallback, stamp] = find_run(options.operand("CHECKPOINT"));
  if (!fallback.empty()) print_message(fallback);

  Progress progress = run.progress;
  progress.best.clear();
  const double age = std::max(0.0, std::difftime(std::time(nullptr), run.saved_at));
  write_output(
      "",
      fmt::format("workload  {}\n"
                  "state     {}\n"
                  "done      {:.4g} {} in {}\n"
                  "result    {}\n"
                  "saved     {} ago\n",
                  run.workload, run.finished ? "finished" : describe(progress, run.rate),
                  progress.done, progress.unit, format_duration(run.seconds),
                  run.progress.best.empty() ? "none" : run.progress.best, format_duration(age)));
  return kSuccess;
}

}  // namespace mohs::cli
