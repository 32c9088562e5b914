#include "trace/tracer/locks.h"

#include <time.h>

void renew_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(lock, &attributes);
}

/* It is on the clock that the timed waits of pthreads use. */
static struct timespec deadline_in(long milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += milliseconds * 1000000;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return deadline;
}

int lock_within(pthread_mutex_t *lock, unsigned milliseconds)
{
    const struct timespec deadline = deadline_in((long)milliseconds);
    return pthread_mutex_timedlock(lock, &deadline);
}

void wait_within(pthread_cond_t *condition, pthread_mutex_t *lock, unsigned milliseconds)
{
    const struct timespec deadline = deadline_in((long)milliseconds);
    pthread_cond_timedwait(condition, lock, &deadline);
}
