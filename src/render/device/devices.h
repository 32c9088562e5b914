/* The views of list, info, diff, doctor, targets and explain. */
#ifndef CLPROBE_RENDER_DEVICE_DEVICES_H
#define CLPROBE_RENDER_DEVICE_DEVICES_H

#include "model/comparison.h"
#include "model/explanation.h"
#include "model/report.h"
#include "model/targets.h"
#include "opencl/queries.h"
#include "render/terminal/terminal.h"

void render_list(const struct report *report, enum stream stream);
/* A few lines for each device, and one for a platform without any. */
void render_summaries(const struct report *report);
/* The summaries, and the commands that give the rest. */
void render_overview(const struct report *report);
void render_info(const struct report *report);
/* Whatever properties the report has left, a line each, by their OpenCL names. */
void render_properties(const struct report *report);
void render_image_formats(const struct report *report);
/* The groups of `diff`, and how each differs from the first. */
void render_differences(const struct report_groups *groups, bool quiet, bool verbose);
void render_explanations(const struct explanations *explanations);
/* Only the numbers and names, one per line. */
void render_code_list(const struct explanations *explanations);
/* Prints the JSON report of a command that looks at no machine. */
void put_results(const char *command, const struct codec *codec, const void *results);

/* The system and the variables that steer drivers, as far as the report has them. */
void render_system(const struct host *host);
/* `examined` is false if -d matched no device. */
void render_doctor(const struct report *report, bool examined, bool quiet, bool verbose);

/* The list of offline targets. */
void render_targets(const struct offline_targets *targets);

/* For people: with units, and with short names for bits. The query may be NULL. */
void describe_readable(struct text *text, const struct query *query, const js *value);
/* For scripts: as the report has it, with lists separated by spaces. */
void describe_bare(struct text *text, const js *value);

#endif
