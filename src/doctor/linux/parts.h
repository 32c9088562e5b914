/* What the parts of the inventory share. A root goes before each path, and is "" for this machine.
 */
#ifndef CLPROBE_DOCTOR_LINUX_PARTS_H
#define CLPROBE_DOCTOR_LINUX_PARTS_H

#include "doctor/linux/inventory.h"
#include "os/file.h"

bool rooted_exists(const char *root, const char *path);
/* False unless it is a small regular file that this user may read. */
bool rooted_read(const char *root, const char *path, struct text *content);
/* The same, adding the lines that are not empty. */
bool rooted_lines(const char *root, const char *path, struct list *lines);
/* The first line of a file in the directory, or NULL. */
char *rooted_first_line(const char *root, const char *directory, const char *name);

void inventory_hardware(struct host *host, const char *root);
void inventory_software(struct host *host, const char *root);
/* Adds the directories below the root that may hold ROCm's driver, the newest release's first. */
void rocm_directories(const char *root, struct list *directories);
/* Whether the library of ROCm's driver reads PRE_VEGA_SWITCH. */
enum answer rocm_reads_switch(const char *library);

#endif
