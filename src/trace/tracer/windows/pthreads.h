/* The few parts of POSIX's threads that the tracer uses. MinGW's own would be one more library. */
#ifndef CLPROBE_TRACE_TRACER_WINDOWS_PTHREADS_H
#define CLPROBE_TRACE_TRACER_WINDOWS_PTHREADS_H

#include <errno.h>
#include <windows.h>

typedef DWORD pthread_t;
typedef CONDITION_VARIABLE pthread_cond_t;
typedef struct {
    SRWLOCK lock;
    /* No thread has the id 0. */
    _Atomic pthread_t holder;
} pthread_mutex_t;

/* clang-format off */
#define PTHREAD_MUTEX_INITIALIZER {SRWLOCK_INIT, 0}
/* clang-format on */
#define PTHREAD_COND_INITIALIZER CONDITION_VARIABLE_INIT

#define pthread_self GetCurrentThreadId
#define pthread_equal(one, other) ((one) == (other))
#define pthread_cond_broadcast WakeAllConditionVariable
/* Windows neither forks a process nor cancels a thread. */
#define pthread_atfork(before, in_parent, in_child) ((void)(in_child))
#define pthread_setcancelstate(state, former) ((void)(former))

int pthread_mutex_lock(pthread_mutex_t *mutex);
int pthread_mutex_trylock(pthread_mutex_t *mutex);
void pthread_mutex_unlock(pthread_mutex_t *mutex);

#endif
