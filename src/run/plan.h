/* BRIDGE */
#include "run/plan/plan.h"
