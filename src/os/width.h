/* BRIDGE */
#include "base/unicode.h"
