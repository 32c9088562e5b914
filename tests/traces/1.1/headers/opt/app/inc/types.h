#define T int
