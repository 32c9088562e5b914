/* A property's value as text. */
#ifndef CLPROBE_RENDER_DEVICE_PROPERTY_H
#define CLPROBE_RENDER_DEVICE_PROPERTY_H

#include "opencl/queries.h"

/* For people: with units, and with short names for bits. The query may be NULL. */
void describe_readable(struct text *text, const struct query *query, const js *value);
/* For scripts: as the report has it, with lists separated by spaces. */
void describe_bare(struct text *text, const js *value);

#endif
