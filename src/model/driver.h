/* A registered driver, and what has become of loading it. */
#ifndef CLPROBE_MODEL_DRIVER_H
#define CLPROBE_MODEL_DRIVER_H

#include "model/verdict.h"

/* BRIDGE: it becomes `struct driver`. Use it only through functions. */
typedef js driver_entry;

/* A driver for a device that is not here. The path of its .icd file may be NULL. */
driver_entry *driver_stand_in(const char *icd) NEVER_NULL;
void driver_free(driver_entry *driver);

/* These take NULL, as for a device that the report lacks. */

/* The file or variable entry that registers a driver, as short as identifies it. */
const char *driver_label(const driver_entry *driver) NEVER_NULL;
const char *driver_icd(const driver_entry *driver);
bool driver_is_stand_in(const driver_entry *driver);
enum outcome driver_outcome(const driver_entry *driver);
/* Whether the loader in use loads it. */
bool driver_is_visible(const driver_entry *driver);
/* Whether -d asks for it. */
bool driver_is_selected(const driver_entry *driver);
bool driver_has_faulted(const driver_entry *driver);
/* Whether it has failed with layers, and works without them. */
bool driver_is_layers_victim(const driver_entry *driver);
/* Such as "pocl.icd (libpocl.so) crashed in clFinish: SIGSEGV". NULL stands for its own fault. */
void driver_describe_fault(struct text *text, const driver_entry *driver,
                           const struct verdict *fault);

/* If the verdict is a fault, marks the driver with it, unless the driver has faulted before. */
void driver_record_fault(driver_entry *driver, const struct verdict *verdict);

#endif
