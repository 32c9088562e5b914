/* BRIDGE */
#include "worker/driver/driver.h"
