#include <utility>

#include "src/cli/job_runner.hpp"
#include "src/cli/lattice_options.hpp"
#include "src/lattice/svp_job.hpp"

namespace mohs::cli {

int svp_command(Session& session, const Arguments& arguments) {
  const Options options(
      {"svp BASIS [OPTIONS]",
       "Prints a shortest nonzero vector of the lattice that the rows of BASIS generate.\n"
       "BASIS may be - for standard input. v and -v count as one vector.",
       with_run_options({
           {"radius-sq", "R", "take only vectors of squared norm at most R"},
           {"count", "", "print how many vectors lie within R, or without R how many are shortest"},
           {"list", "", "print those vectors, shortest first"},
           {"no-reduce", "", "enumerate the basis as given"},
           {"columns", "", "the columns of BASIS are the generators"},
       })},
      arguments);
  if (options.has("count") && options.has("list")) {
    throw InputError("--count and --list exclude each other");
  }
  lattice::SvpQuery query;
  if (options.has("count")) query.goal = lattice::SvpQuery::Goal::kCount;
  if (options.has("list")) query.goal = lattice::SvpQuery::Goal::kList;
  query.radius_sq = big_integer(options, "radius-sq");
  query.reduce = !options.has("no-reduce");
  const std::string& path = options.operand("BASIS");
  const RunOptions run = read_run_options(options, {path});

  session.farm.muster(run.resources);
  lattice::Basis basis = lattice::read_basis(path);
  if (options.has("columns")) basis = lattice::transposed(basis);
  return run_job(session, run,
                 std::make_unique<lattice::SvpJob>(std::move(basis), std::move(query), run.seed));
}

}  // namespace mohs::cli
