#include "tests/support/oracle.hpp"

#include <algorithm>

namespace mohs::test {
namespace {

class FinckePohst {
 public:
  explicit FinckePohst(const Basis& basis) : basis_(basis), data_(basis), x_(basis.size()) {}

  void search(int row, const mpq_class& room) {
    if (row < 0) {
      keep();
      return;
    }
    mpq_class centre;
    for (std::size_t i = row + 1; i < x_.size(); ++i) centre -= x_[i] * data_.mu[i][row];
    mpz_class floor;
    mpz_fdiv_q(floor.get_mpz_t(), centre.get_num_mpz_t(), centre.get_den_mpz_t());
    for (const int direction : {-1, 1}) {
      for (x_[row] = direction < 0 ? floor : floor + 1;; x_[row] += direction) {
        const mpq_class rest = room - (x_[row] - centre) * (x_[row] - centre) * data_.norm_sq[row];
        if (rest < 0) break;
        search(row - 1, rest);
      }
    }
  }

  std::vector<Vector> found;

 private:
  void keep() {
    Vector vector(basis_.front().size());
    for (std::size_t i = 0; i < x_.size(); ++i) {
      for (std::size_t j = 0; j < vector.size(); ++j) vector[j] += x_[i] * basis_[i][j];
    }
    if (vector > Vector(vector.size())) found.push_back(vector);
  }

  const Basis& basis_;
  RationalGramSchmidt data_;
  Vector x_;
};

}  // namespace

RationalGramSchmidt::RationalGramSchmidt(const Basis& basis) {
  std::vector<std::vector<mpq_class>> orthogonal;
  for (const Vector& row : basis) {
    std::vector<mpq_class> rest(row.begin(), row.end());
    std::vector<mpq_class>& factors = mu.emplace_back(orthogonal.size());
    for (std::size_t k = 0; k < orthogonal.size(); ++k) {
      for (std::size_t j = 0; j < row.size(); ++j) factors[k] += row[j] * orthogonal[k][j];
      factors[k] /= norm_sq[k];
      for (std::size_t j = 0; j < row.size(); ++j) rest[j] -= factors[k] * orthogonal[k][j];
    }
    norm_sq.emplace_back();
    for (const mpq_class& entry : rest) norm_sq.back() += entry * entry;
    orthogonal.push_back(rest);
  }
}

mpz_class norm_sq_of(const Vector& vector) {
  mpz_class sum;
  for (const mpz_class& entry : vector) sum += entry * entry;
  return sum;
}

std::vector<Vector> all_short_vectors(const Basis& basis, const mpz_class& radius_sq) {
  FinckePohst enumeration(basis);
  enumeration.search(static_cast<int>(basis.size()) - 1, radius_sq);
  std::vector<Vector>& found = enumeration.found;
  std::sort(found.rbegin(), found.rend());
  std::ranges::stable_sort(found, {}, norm_sq_of);
  return found;
}

}  // namespace mohs::test
