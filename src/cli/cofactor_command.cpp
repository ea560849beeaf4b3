#include <algorithm>
#include <filesystem>
#include <regex>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/cli/cofactor_options.hpp"
#include "src/cli/job_runner.hpp"
#include "src/cofactor/cofactor_job.hpp"
#include "src/core/file_output.hpp"

namespace mohs::cli {
namespace {

CommandSpec cofactor_spec() {
  return {"cofactor --poly P --lim0 L --lim1 L --lpb0 B --lpb1 B --mfb0 M --mfb1 M SURVIVORS...",
          "Finds the relations among the survivors of a number field sieve, and prints them as\n"
          "CADO-NFS does. A survivor is a line 'a b cofactor0 cofactor1', or only 'a b'.",
          with_run_options(with_sieve_options({
              {"yield", "Y", "the share of the relations to find (default 0.999); 1 finds all"},
              {"follow", "BASE",
               "read BASE.0, BASE.1... as a siever completes them, until there "
               "is a file BASE.done"},
              {"skip-bad", "", "count and skip bad lines, instead of stopping at the first"},
          }))};
}

/// Refuses a base in a directory that does not exist, and files to be written that would be read.
void check_followed(const std::string& base, const RunOptions& run) {
  std::error_code failure;
  if (!std::filesystem::is_directory(std::filesystem::absolute(base).parent_path(), failure)) {
    throw InputError("--follow " + base + ": there is no such directory");
  }
  const std::string prefix = resolved(base + '.');
  for (const std::string& path : {run.output, run.report, run.checkpoint}) {
    const std::string full = path.empty() ? "" : resolved(path);
    if (full.starts_with(prefix) &&
        std::regex_match(full.substr(prefix.size()), std::regex("[0-9]+|done"))) {
      throw InputError(path + " cannot be both written and followed");
    }
  }
}

}  // namespace

int cofactor_command(Session& session, const Arguments& arguments) {
  const Options options(cofactor_spec(), arguments);
  cofactor::Source source{options.operands(), options.text("follow").value_or("")};
  if (source.paths.empty() == source.follow.empty()) {
    throw InputError("give either files of survivors, with - for standard input, or --follow");
  }
  Arguments inputs = source.paths;
  inputs.push_back(options.text("poly").value_or(""));
  if (std::ranges::count(inputs, "-") > 1) throw InputError("only one file can be standard input");
  RunOptions run = read_run_options(options, inputs);
  if (!source.follow.empty()) check_followed(source.follow, run);
  if (!source.is_repeatable()) run.unsavable = "its input is a pipe, which cannot be read again";

  session.farm.muster(run.resources);
  const double yield = read_yield(options, cofactor::kDefaultYield);
  cofactor::Setup setup = read_sieve_options(options, false);
  setup.goal.yield = yield;
  setup.goal.seed = run.seed;
  setup.skips_bad = options.has("skip-bad");
  return run_job(session, std::move(run),
                 std::make_unique<cofactor::CofactorJob>(std::move(setup), std::move(source)));
}

}  // namespace mohs::cli
