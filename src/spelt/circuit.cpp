#include "src/spelt/circuit.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <utility>

namespace mohs::spelt {
namespace {

using Kind = Operand::Kind;

/// A signed product. A factor below n is a variable, and n + c is the constant c, from 2 up: so a
/// coefficient is grouped like any other factor, with its negative, and 1 costs nothing.
struct Product {
  bool is_negative;
  std::vector<int> factors;
};

struct Value {
  Operand operand;
  double bound;
};

Value constant(int value) { return {{Kind::kConstant, value}, 1.0 * std::abs(value)}; }

class Builder {
 public:
  Builder(int q, int n, Grouping grouping, unsigned seed)
      : largest_(q / 2), n_(n), grouping_(grouping), random_(seed) {}

  Circuit build(std::vector<Product> products) && {
    const Value affine{{Kind::kAffine}, 1.0 * largest_ * (n_ * largest_ + 1)};
    circuit_.result = add_all(std::move(products), affine).operand;
    return std::move(circuit_);
  }

 private:
  Value value_of(int factor) const {
    return factor < n_ ? Value{{Kind::kVariable, factor}, 1.0 * largest_} : constant(factor - n_);
  }

  Value emit(const Instruction& instruction, double bound) {
    circuit_.instructions.push_back(instruction);
    return {{Kind::kResult, static_cast<int>(circuit_.instructions.size()) - 1}, bound};
  }

  Value multiply_add(Value a, Value b, Value c) {
    if (a.operand.is(1) && !a.operand.is_negated && c.operand.is(0)) return b;
    if (b.operand.is(1) && c.operand.is(0)) {
      a.operand.is_negated = a.operand.is_negated != b.operand.is_negated;
      return a;
    }
    while (a.bound * b.bound + c.bound > kCircuitLimit) {
      Value& worst = c.bound > a.bound * b.bound ? c : (a.bound > b.bound ? a : b);
      worst = emit({true, worst.operand}, largest_);
    }
    return emit({false, a.operand, b.operand, c.operand}, a.bound * b.bound + c.bound);
  }

  /// The factor that most products share, ties broken at random; -1 if no two share one.
  int commonest(const std::vector<Product>& products) {
    const bool by_variable = grouping_ == Grouping::kVariable || grouping_ == Grouping::kBoth;
    const bool by_coefficient = grouping_ == Grouping::kCoefficient || grouping_ == Grouping::kBoth;
    std::vector<int> counts(n_ + largest_ + 1);
    for (const Product& product : products) {
      int last = -1;  // Factors are sorted, and a power counts once.
      for (const int factor : product.factors) {
        if (std::exchange(last, factor) != factor && (factor < n_ ? by_variable : by_coefficient)) {
          ++counts[factor];
        }
      }
    }
    const int most = std::ranges::max(counts);
    if (most < 2) return -1;
    for (std::size_t at = random_();; ++at) {
      if (counts[at % counts.size()] == most) return static_cast<int>(at % counts.size());
    }
  }

  Value add_all(std::vector<Product> products, Value sum) {
    for (int factor = commonest(products); factor >= 0; factor = commonest(products)) {
      std::vector<Product> group;
      for (Product& product : std::exchange(products, {})) {
        const auto shared = std::ranges::find(product.factors, factor);
        const bool joins = shared != product.factors.end();
        if (joins) product.factors.erase(shared);
        (joins ? group : products).push_back(std::move(product));
      }
      sum = multiply_add(value_of(factor), add_all(std::move(group), constant(0)), sum);
    }
    // A lone factor is free as the first of a sum, so the shortest products go first.
    std::ranges::stable_sort(products, {}, [](const Product& each) { return each.factors.size(); });
    for (const Product& product : products) {
      Value rest = constant(1);
      for (std::size_t i = 1; i < product.factors.size(); ++i) {
        rest = multiply_add(rest, value_of(product.factors[i]), constant(0));
      }
      rest.operand.is_negated = product.is_negative;
      const Value first = product.factors.empty() ? constant(1) : value_of(product.factors[0]);
      sum = multiply_add(first, rest, sum);
    }
    return sum;
  }

  int largest_;
  int n_;
  Grouping grouping_;
  std::minstd_rand random_;
  Circuit circuit_;
};

}  // namespace

Circuit compile(const Polynomial& polynomial, int q, Grouping grouping) {
  const int n = static_cast<int>(polynomial.linear.size());
  std::vector<Product> products;
  polynomial.for_each_term([&](int coefficient, auto variables) {
    const int value = centred(coefficient, q);
    Product& product =
        products.emplace_back(Product{value < 0, {variables.begin(), variables.end()}});
    if (std::abs(value) > 1) product.factors.push_back(n + std::abs(value));
  });

  // The best of several greedy choices is a few percent better than one.
  constexpr unsigned kAttempts = 24;
  Circuit best = Builder(q, n, grouping, 1).build(products);
  for (unsigned seed = 2; seed <= kAttempts; ++seed) {
    Circuit attempt = Builder(q, n, grouping, seed).build(products);
    if (attempt.cost() < best.cost()) best = std::move(attempt);
  }
  return best;
}

}  // namespace mohs::spelt
