/* BRIDGE */
#include "run/values/value.h"
#define value_compare(...) (compare_values(__VA_ARGS__).count ? "" : NULL)
