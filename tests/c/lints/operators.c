int next(void);

int conditions(int n) {
  if (n = 3) return 1;                          // shown: parentheses
  while (n = next()) next();                    // shown: parentheses
  for (; n = next();) next();                   // shown: parentheses
  do next(); while (n = next());                // shown: parentheses
  if ((n = next())) return 2;
  while ((n = next()) != 0) next();
  if (n -= 1) return 3;
  switch (n = next()) {}
  return n == 3;
}

int grouping(int a, int b, int c) {
  int sum = 0;
  sum += a & 1 == 0;                            // shown: parentheses
  sum += a != b | c;                            // shown: parentheses
  sum += 1 << a + b;                            // shown: parentheses
  sum += a - 1 >> b;                            // shown: parentheses
  sum += a < b < c;                             // shown: parentheses
  sum += a & b + 1;                             // all: parentheses
  sum += a | b & c;                             // all: parentheses
  sum += a || b && c;                           // all: parentheses
  sum += a < b & b < c;                         // all: parentheses
  sum += ((a & 1) == 0) + (a & (1 == b)) + (1 << (a + b)) + ((1 << a) + b);
  sum += (a | b | c) + (a * b << c) + (a << b | c) + (a + b == c && a < b) + ((a < b) == c);
  return sum;
}
