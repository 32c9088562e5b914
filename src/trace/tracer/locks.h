/* The locks and timed waits of the tracer's threads, in the terms of POSIX. */
#ifndef CLPROBE_TRACE_TRACER_LOCKS_H
#define CLPROBE_TRACE_TRACER_LOCKS_H

#ifdef _WIN32
#include "trace/tracer/windows/pthreads.h"
#else
#include <pthread.h>
#endif
/* Android cannot cancel a thread, and lacks this function. */
#ifdef __ANDROID__
#define pthread_setcancelstate(state, former) ((void)(former))
#endif

/* Makes the lock anew, unheld. A thread that takes it twice gets EDEADLK, and does not hang. */
void renew_lock(pthread_mutex_t *lock);
/* As pthread_mutex_timedlock and pthread_cond_timedwait, with a time that counts from now. */
int lock_within(pthread_mutex_t *lock, unsigned milliseconds);
void wait_within(pthread_cond_t *condition, pthread_mutex_t *lock, unsigned milliseconds);

#endif
