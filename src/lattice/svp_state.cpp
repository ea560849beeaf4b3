#include "src/lattice/svp_state.hpp"

#include <sstream>

#include "mohs/core/errors.hpp"

namespace mohs::lattice {
namespace {

void require(bool condition) {
  if (!condition) throw InputError("the checkpoint's entries contradict each other");
}

mpz_class integer_from(const std::string& digits) {
  mpz_class value;
  require(value.set_str(digits, 10) == 0);
  return value;
}

/// Plain rows, free of the limits on input: reduction can lengthen an entry.
std::string text_of(const Basis& basis) {
  std::ostringstream text;
  for (const Vector& row : basis) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text << row[i] << (i + 1 < row.size() ? ' ' : '\n');
  }
  return text.str();
}

Basis basis_from(const std::string& text) {
  Basis basis;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    Vector& row = basis.emplace_back();
    std::istringstream entries(line);
    for (std::string entry; entries >> entry;) row.push_back(integer_from(entry));
    require(!row.empty() && row.size() == basis.front().size());
  }
  return basis;
}

std::vector<Frontier::Piece> pieces_from(const Record& record, std::size_t rank) {
  const Record::Integers& numbers = record.integers("pending");
  std::vector<Frontier::Piece> pieces;
  auto next = numbers.begin();
  for (const double correction : record.reals("corrections")) {
    require(numbers.end() - next >= 3);
    const std::int64_t depth = next[0];
    require(static_cast<std::size_t>(depth) < rank && numbers.end() - next >= 3 + depth);
    pieces.push_back({{Path(next + 3, next + 3 + depth), next[1], next[2]}, correction});
    next += 3 + depth;
  }
  require(next == numbers.end());
  return pieces;
}

template <class Enum>
Enum enum_from(std::int64_t value, Enum last) {
  require(value >= 0 && value <= static_cast<std::int64_t>(last));
  return static_cast<Enum>(value);
}

}  // namespace

Record to_record(const SvpState& state,
                 const std::vector<std::span<const Frontier::Piece>>& pending,
                 const Findings& findings) {
  Record record;
  record.put_integer("query/goal", static_cast<std::int64_t>(state.query.goal));
  record.put("query/radius_sq", state.query.radius_sq ? state.query.radius_sq->get_str() : "");
  record.put_integer("query/reduce", state.query.reduce ? 1 : 0);
  record.put("fingerprint", state.fingerprint);
  record.put_integer("stage", static_cast<std::int64_t>(state.stage));
  record.put("basis", text_of(state.basis));
  record.put_integer("block_size", state.block_size);
  record.put_real("step_seconds", state.step_seconds);
  record.put_integer("lattice_rank", state.lattice_rank);
  record.put("passes", state.passes);

  Record::Integers numbers;
  Record::Reals corrections;
  for (const std::span<const Frontier::Piece> pieces : pending) {
    for (const Frontier::Piece& piece : pieces) {
      const Subtree& subtree = piece.subtree;
      numbers.insert(numbers.end(), {subtree.depth(), subtree.first, subtree.last});
      numbers.insert(numbers.end(), subtree.prefix.begin(), subtree.prefix.end());
      corrections.push_back(piece.correction);
    }
  }
  record.put("pending", std::move(numbers));
  record.put("corrections", std::move(corrections));

  record.put("radius_sq", state.radius_sq.get_str());
  record.put("best", findings.best);
  record.put_integer("count", static_cast<std::int64_t>(findings.count));
  record.put("listed", findings.listed);
  record.put_real("nodes", state.nodes);
  record.put_real("audited_nodes", state.audited_nodes);
  return record;
}

SvpState svp_state_from(const Record& record) {
  SvpState state;
  state.query.goal = enum_from(record.integer("query/goal"), SvpQuery::Goal::kList);
  if (const std::string& radius_sq = record.text("query/radius_sq"); !radius_sq.empty()) {
    state.query.radius_sq = integer_from(radius_sq);
  }
  state.query.reduce = record.integer("query/reduce") != 0;
  state.fingerprint = record.text("fingerprint");
  state.stage = enum_from(record.integer("stage"), SvpState::Stage::kSearching);
  state.basis = basis_from(record.text("basis"));
  state.block_size = static_cast<int>(record.integer("block_size"));
  state.step_seconds = record.real("step_seconds");
  state.lattice_rank = static_cast<int>(record.integer("lattice_rank"));
  state.passes = record.reals("passes");
  const std::size_t rank = state.basis.size();
  state.pending = pieces_from(record, rank);

  state.radius_sq = integer_from(record.text("radius_sq"));
  state.findings = {record.integers("best"), static_cast<std::uint64_t>(record.integer("count")),
                    record.integers("listed")};
  require(state.findings.best.empty() || state.findings.best.size() == rank);
  const bool lists = state.query.goal == SvpQuery::Goal::kList;
  require(state.findings.listed.size() == (lists ? state.findings.count * rank : 0));
  state.nodes = record.real("nodes");
  state.audited_nodes = record.real("audited_nodes");
  return state;
}

}  // namespace mohs::lattice
