int NAME(int x) { return 2 * x; }
