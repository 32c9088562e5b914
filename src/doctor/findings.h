/* BRIDGE */
#include "doctor/doctor.h"
