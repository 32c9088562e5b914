/* Memory that another process writes in, and that can be read however that process has ended. */
#ifndef CLPROBE_OS_BOARD_H
#define CLPROBE_OS_BOARD_H

#include "base/text.h"

struct board;

/* The process finds it by the path. One that could not be made stays empty. */
struct board *board_open(const char *path, unsigned long process, const void *bytes, size_t size)
    NEVER_NULL;
/* Copies as many bytes as the board was given, or none. */
void board_read(const struct board *board, void *bytes);
/* Whether the process is still there. That is known only once it has taken the board. */
bool board_is_held(const struct board *board);
void board_close(struct board *board);

#endif
