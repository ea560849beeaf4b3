#pragma once

#include <span>
#include <vector>

#include "src/core/record.hpp"
#include "src/lattice/findings.hpp"
#include "src/lattice/frontier.hpp"

namespace mohs::lattice {

/// All that an SVP job must remember to go on. It holds no rounded number that an answer depends
/// on, and nothing about ranks, devices or precision.
struct SvpState {
  /// The values are stored in checkpoints.
  enum class Stage {
    kRaw = 0,       ///< `basis` is the input.
    kReducing = 1,  ///< `basis` is at least LLL-reduced.
    kSearching = 2  ///< `basis` is size-reduced and final: paths refer to it.
  };

  SvpQuery query;
  std::string fingerprint;
  Stage stage = Stage::kRaw;
  Basis basis;

  int block_size = 0;       ///< Of the last BKZ step.
  double step_seconds = 0;  ///< What that step took.
  int lattice_rank = 0;     ///< Of the whole lattice; `basis` drops rows that cannot matter.

  /// The head starts (see Tree::prune) of the passes to come, the current one first.
  std::vector<double> passes;
  /// What the current pass has yet to search.
  std::vector<Frontier::Piece> pending;
  mpz_class radius_sq;
  Findings findings;
  double nodes = 0;  ///< A week on a cluster overflows 64 bits.
  double audited_nodes = 0;
};

/// docs/checkpoints.md lists the entries. `pending` and `findings` stand for the state's own, so
/// that a running search need not copy its lists into one.
Record to_record(const SvpState& state,
                 const std::vector<std::span<const Frontier::Piece>>& pending,
                 const Findings& findings);

/// Throws InputError if the record is not whole.
SvpState svp_state_from(const Record& record);

}  // namespace mohs::lattice
