int f(void) { return unknown; }
