int choose(int n) {
  for (int i = 0; i < n && n != 7; i++)
    switch (i) {
    case 1 ... 2: continue;
    default: n--;
    }
  void *target = &&done;
  goto *target;
done:
  return n;
}

int scratch(int n) {
  { int row[n]; row[0] = n; n = sizeof row; }
  return n;
}
