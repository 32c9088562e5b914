/* What building commands write: -o, --sarif, --depfile and --save. */
#ifndef CLPROBE_CLI_OUTPUTS_H
#define CLPROBE_CLI_OUTPUTS_H

#include "cli/invocation.h"
#include "compile/batch.h"

/* If an output goes to standard output, sends all text for people to standard error instead. */
void outputs_claim_stdout(const struct options *options);
/* Fails if an output would harm an input or another output, or a depfile cannot be safe. */
bool outputs_check(const struct options *options, const struct batch *batch, struct text *error);
/* Checks again, and writes all but --save. The report must have the batch's builds. */
void outputs_write(struct invocation *invocation, const struct batch *batch);
/* Says why the input cannot be built, in a message and in a finding, and fails as wrong usage. */
void refuse_input(struct invocation *invocation, const char *subject, const char *reason);
/* Whether the round in hand has been refused, and so must write nothing more. */
bool outputs_were_refused(const struct invocation *invocation);
/* Checks again, and writes each --save that has content. `contents` is NULL if none has. */
void outputs_save(struct invocation *invocation, struct batch *batch, const struct text *contents);

#endif
