/* Finds the function that comes after ours, in a layer or in a driver's own table. */
#ifndef CLPROBE_TRACE_TRACER_DISPATCH_H
#define CLPROBE_TRACE_TRACER_DISPATCH_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>

/* The table that an object points to. */
cl_icd_dispatch *own_table(const void *object);
/* Whether the object is of a driver of cl_khr_icd 2.0, whose own table may be empty. */
bool is_icd2(const void *object);
/* The table that a loader has filled for such a driver, or NULL. */
cl_icd_dispatch *loaders_table(const void *object);
/* The table through which a hook passes on a call on this object. */
const cl_icd_dispatch *next_for(const void *object);
/* Only the first layer's target counts. False if the drivers' tables are in use instead. */
bool dispatch_through_layer(const cl_icd_dispatch *target, size_t entries);
/* A copy of the table as it first was. NULL if a layer is in use, or there is no room. */
const cl_icd_dispatch *dispatch_through_driver(const cl_icd_dispatch *table, size_t entries);

#endif
