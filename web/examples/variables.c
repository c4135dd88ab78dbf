int sum(int n) {
  int s = 0;
  int i = 0;
  while (i < n) {
    if (odd(i))
      s = s + i;
    i = i + 1;
  }
  return s;
}
