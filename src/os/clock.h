/* Seconds on a clock that never steps back. */
#ifndef CLPROBE_OS_CLOCK_H
#define CLPROBE_OS_CLOCK_H

double clock_seconds(void);
void clock_pause(int milliseconds);

#endif
