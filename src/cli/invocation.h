/* What the commands that look at devices share: the report, -d, warnings and the exit status. */
#ifndef CLPROBE_CLI_INVOCATION_H
#define CLPROBE_CLI_INVOCATION_H

#include "cli/options.h"
#include "device/probe.h"

/* Takes the name of a saved report. */
#define PARTIAL_REPORT "%s lacks most properties; save it with 'clprobe report'"

/* One run of a command. */
struct invocation {
    const struct options *options;
    /* Not used for a report from --from. */
    struct probe probe;
    struct report *report;
    /* Empty until devices are chosen. */
    struct selection selection;
    enum exit_status status;
};

/* Says so if a saved report is only a part of clinfo's output. */
void warn_if_cut(const struct report *report, const char *path);

/* Looks at the machine, or reads --from. False, after a message, if there is no report. */
bool invocation_open(struct invocation *invocation, const struct options *options,
                     enum cache_policy caches);
/* Marks the drivers that -d asks for. False, after a message, if it matches no device. */
bool invocation_mark_selected(struct invocation *invocation);
/* Does the work of `doctor`. False if -d matches no device. */
bool invocation_diagnose(struct invocation *invocation);
/*
 * Selects devices, asks for their properties up to the level, and warns of faulty drivers.
 * Without -d, `one` selects only the default device. False, after a message, if there is none.
 */
bool invocation_choose_devices(struct invocation *invocation, bool one, enum query_level level);
/* Selects every device, and asks for all its properties. */
void invocation_query_all(struct invocation *invocation, bool ungated);
void invocation_warn_of_drivers(const struct invocation *invocation);
/* Takes on the status of the runs, and names a full temporary directory that may explain it. */
void invocation_judge_runs(struct invocation *invocation);
/* Names a layer that has broken a driver since the listing, and fails as a driver's fault does. */
void invocation_name_layers(struct invocation *invocation);
void invocation_fail(struct invocation *invocation, enum exit_status status);
/* Says what is left to say of layers, and ends the workers. The report stays. */
void invocation_close(struct invocation *invocation);
/* Closes it, prints the JSON if that was asked for, frees the report, and gives the exit status. */
enum exit_status invocation_finish(struct invocation *invocation);

#endif
