#pragma once

#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "mohs/core/resources.hpp"
#include "src/cli/options.hpp"

namespace mohs::cli {

/// The options that every job takes. An empty path stands for none.
struct RunOptions {
  Resources resources;
  std::set<std::string> inputs;  ///< Absolute paths of files that must not be overwritten.
  std::string output;
  std::uint64_t seed = 0;
  std::string checkpoint;
  bool wants_checkpoint = false;  ///< An option was given that means nothing without one.
  double checkpoint_every = 600;
  double max_time = HUGE_VAL;
  std::string report;
  bool quiet = false;
  /// Why this job can have no checkpoint, if it cannot. Its command sets this, not an option.
  std::string unsavable;
};

/// `own`, followed by --backend and --threads.
std::vector<OptionSpec> with_resource_options(std::vector<OptionSpec> own);
Resources read_resources(const Options& options);

/// `own`, followed by the options of every job.
std::vector<OptionSpec> with_run_options(std::vector<OptionSpec> own);

/// `defaults`, with whatever `options` sets. Throws InputError if a file to be written cannot be,
/// or is also another of the job's files, `inputs` included.
RunOptions read_run_options(const Options& options, const Arguments& inputs,
                            RunOptions defaults = {});

}  // namespace mohs::cli
