#include "src/cli/workloads.hpp"

#include <algorithm>
#include <array>

#include "cuda/lattice/cuda_device.hpp"
#include "mohs/core/errors.hpp"
#include "src/lattice/svp_engine.hpp"
#include "src/lattice/svp_job.hpp"

namespace mohs::cli {
namespace {

struct Workload {
  std::string_view name;
  std::unique_ptr<Job> (*reopen)(const Record& saved, std::uint64_t seed);
  EngineFactory (*engines)(const Bytes& setup);
};

template <class Kind>
std::unique_ptr<Job> reopen(const Record& saved, std::uint64_t seed) {
  return std::make_unique<Kind>(saved, seed);
}

constexpr std::array kWorkloads{Workload{
    lattice::SvpJob::kWorkload, reopen<lattice::SvpJob>,
    [](const Bytes& setup) { return lattice::svp_engines(setup, lattice::make_cuda_device); }}};

const Workload& find(const std::string& name) {
  const auto* workload = std::ranges::find(kWorkloads, name, &Workload::name);
  if (workload == kWorkloads.end()) throw InputError("this mohs has no workload '" + name + "'");
  return *workload;
}

}  // namespace

std::unique_ptr<Job> reopen_job(const std::string& workload, const Record& saved,
                                std::uint64_t seed) {
  return find(workload).reopen(saved, seed);
}

EngineFactory open_engines(const std::string& workload, const Bytes& setup) {
  return find(workload).engines(setup);
}

}  // namespace mohs::cli
