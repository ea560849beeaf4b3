#include "mohs/lattice/svp.hpp"

#include <algorithm>

#include "cuda/lattice/cuda_device.hpp"
#include "cuda/runtime/gpus.hpp"
#include "mohs/core/errors.hpp"
#include "mpi/farm/farm.hpp"
#include "src/core/cores.hpp"
#include "src/lattice/svp_engine.hpp"
#include "src/lattice/svp_job.hpp"

namespace mohs::lattice {
namespace {

const Basis& rectangular(const Basis& rows) {
  if (!std::ranges::all_of(rows, [&](const Vector& row) { return row.size() == rows[0].size(); })) {
    throw InputError("the generators differ in length");
  }
  return rows;
}

void solve(SvpJob& job, const Resources& resources) {
  farm::Transport alone;
  farm::Farm farm(alone, {share_of_cores(allowed_cores()), [] { return cuda::claim_gpu(0); },
                          [](const std::string& /*workload*/, const Bytes& setup) {
                            return svp_engines(setup, make_cuda_device);
                          }});
  farm.muster(resources);
  farm.complete(job);
}

}  // namespace

std::optional<Vector> shortest_vector(const Basis& generators, const Resources& resources) {
  SvpJob job(rectangular(generators), {}, 0);
  solve(job, resources);
  if (job.count() == 0) return std::nullopt;
  return job.vectors().front();
}

std::uint64_t count_vectors(const Basis& generators, const mpz_class& radius_sq,
                            const Resources& resources) {
  SvpJob job(rectangular(generators), {SvpQuery::Goal::kCount, radius_sq}, 0);
  solve(job, resources);
  return job.count();
}

}  // namespace mohs::lattice
