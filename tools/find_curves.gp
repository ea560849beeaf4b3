\\ Prints src/cofactor/methods/strong_curves.cpp: gp -q -s 100M < tools/find_curves.gp
\\
\\ The curves are -x^2 + y^2 = 1 - e^4 x^2 y^2 with e = (g - 1 / g) / 2, for fractions g of rising
\\ height. One is taken if 2-descent finds a point of infinite order whose coordinates fit words.

wanted = 32;

height(r) = max(abs(numerator(r)), denominator(r));

\\ The least point in a coset of the torsion, as [x, y]; or 0.
small_point(e) = {
  my(d = -e^4, A = 2 * (d - 1) / (-1 - d), B = 4 / (-1 - d), change, best = 0);
  my(E = ellinit([0, A * B, 0, B^2, 0]), minimal = ellminimalmodel(E, &change));
  my(found = ellrank(minimal)[4]);
  if (#found == 0, return(0));
  my(T = elltors(E)[3]);
  foreach (ellchangepointinv(found, change), P, for (i = 0, 3, for (j = 0, 1,
    my(Q = elladd(E, P, elladd(E, ellmul(E, T[1], i), ellmul(E, T[2], j))));
    my(u = Q[1] / B, point = abs([u * B^2 / Q[2], (u - 1) / (u + 1)]));
    if (best == 0 || vecmax(apply(height, point)) < vecmax(apply(height, best)), best = point))));
  if (vecmax(apply(height, best)) < 2^62, best, 0);
}

{
  setrand(1);
  print("// Printed by tools/find_curves.gp.\n");
  print("#include \"src/cofactor/methods/curves.hpp\"\n\nnamespace mohs::cofactor {\n");
  print("std::span<const Curve> strong_curves() {\n  // clang-format off");
  print("  static constexpr Curve kCurves[] = {");
  my(count = 0);
  \\ Coprime m > n of unlike parity give each curve once.
  for (m = 2, oo, forstep (n = m % 2 + 1, m - 1, 2,
    if (gcd(m, n) > 1, next);
    my(point = small_point((m / n - n / m) / 2));
    if (point == 0, next);
    printf("    {%d, %d, %d, %d},\n", numerator(point[1]), denominator(point[1]),
           numerator(point[2]), denominator(point[2]));
    if (count++ == wanted, break(2))));
  print("  };\n  // clang-format on\n  return kCurves;\n}\n");
  print("}  // namespace mohs::cofactor");
}
