/* Runs the launch that a bench has in hand, and gives it its status. */
#ifndef CLPROBE_REPLAY_JUDGE_H
#define CLPROBE_REPLAY_JUDGE_H

#include "model/replay.h"
#include "replay/bench.h"

/* The attempt is left with what the launch wrote, and is the caller's to free. */
void judge_launch(struct bench *bench, struct attempt *attempt, struct replayed_launch *result);
/* It takes over the reason. */
void skip_launch(struct replayed_launch *result, char *reason);
/* For a run or a build that has not ended well. */
enum replay_status status_of_outcome(enum outcome outcome);

#endif
