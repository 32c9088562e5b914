/* The locks and timed waits of the tracer's threads. */
#ifndef CLPROBE_TRACE_TRACER_POSIX_LOCKS_H
#define CLPROBE_TRACE_TRACER_POSIX_LOCKS_H

#include <pthread.h>
#include <time.h>

/* Makes the lock anew, unheld. A thread that takes it twice gets EDEADLK, and does not hang. */
static inline void renew_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(lock, &attributes);
}

/* It is on the clock that the timed waits of pthreads use. */
static inline struct timespec deadline_in(long milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += milliseconds * 1000000;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return deadline;
}

#endif
