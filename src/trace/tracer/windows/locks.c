#include "trace/tracer/locks.h"

void renew_lock(pthread_mutex_t *lock)
{
    InitializeSRWLock(&lock->lock);
    lock->holder = 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (mutex->holder == pthread_self())
        return EDEADLK;
    AcquireSRWLockExclusive(&mutex->lock);
    mutex->holder = pthread_self();
    return 0;
}

int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    if (!TryAcquireSRWLockExclusive(&mutex->lock))
        return EBUSY;
    mutex->holder = pthread_self();
    return 0;
}

void pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    mutex->holder = 0;
    ReleaseSRWLockExclusive(&mutex->lock);
}

/* These locks have no timed wait. */
int lock_within(pthread_mutex_t *lock, unsigned milliseconds)
{
    if (lock->holder == pthread_self())
        return EDEADLK;
    for (const ULONGLONG end = GetTickCount64() + milliseconds; GetTickCount64() < end; Sleep(1))
        if (pthread_mutex_trylock(lock) == 0)
            return 0;
    return ETIMEDOUT;
}

void wait_within(pthread_cond_t *condition, pthread_mutex_t *lock, unsigned milliseconds)
{
    lock->holder = 0;
    SleepConditionVariableSRW(condition, &lock->lock, milliseconds, 0);
    lock->holder = pthread_self();
}
