#include "os/command.h"

#include <errno.h>

void command_note_inheritance(void)
{
}

void command_restore_pipe_signal(void)
{
}

int command_start(const struct list *words, const struct list *settings)
{
    (void)words;
    (void)settings;
    return ENOSYS;
}

unsigned long command_process(void)
{
    return 0;
}

bool command_ended(struct ending *ending)
{
    (void)ending;
    return false;
}

void command_share_interrupt(struct ending ending)
{
    (void)ending;
}

bool is_interruption(int number)
{
    (void)number;
    return false;
}

int command_interruptions(void)
{
    return 0;
}
