#include "src/cofactor/methods/curves.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

namespace mohs::cofactor {

// For t = u / v and e = 3 (t^2 - 1) / (8 t), the point is x = 1 / (4 e^3 + 3 e),
// y = (9 t^4 - 2 t^2 + 9) / (9 t^4 - 9).
std::vector<Curve> choose_curves(int count, std::uint64_t seed) {
  constexpr std::uint64_t kLargestParameter = 255;
  // Not std::shuffle or a distribution, which differ between standard libraries.
  std::mt19937_64 random(seed);
  std::vector<Curve> curves(strong_curves().begin(), strong_curves().end());
  for (std::size_t i = curves.size(); i > 1; --i) std::swap(curves[i - 1], curves[random() % i]);

  std::set<std::pair<std::uint64_t, std::uint64_t>> taken;
  while (static_cast<int>(curves.size()) < count) {
    const std::uint64_t u = random() % kLargestParameter + 1;
    const std::uint64_t v = random() % kLargestParameter + 1;
    if (u <= v) continue;
    const std::uint64_t common = std::gcd(3 * (u * u - v * v), 8 * u * v);
    const std::uint64_t top = 3 * (u * u - v * v) / common;
    const std::uint64_t bottom = 8 * u * v / common;
    // e and 1 / e give the same curve, and e = 1 none.
    if (top == bottom || !taken.emplace(std::minmax(top, bottom)).second) continue;
    const std::uint64_t u4 = u * u * u * u;
    const std::uint64_t v4 = v * v * v * v;
    curves.push_back({bottom * bottom * bottom, top * (4 * top * top + 3 * bottom * bottom),
                      9 * (u4 + v4) - 2 * u * u * v * v, 9 * (u4 - v4)});
  }
  curves.resize(count);
  return curves;
}

}  // namespace mohs::cofactor
