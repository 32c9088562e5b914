/* A board is a file, which the process maps and locks, so no descriptor is held for it here. */
#include "os/board.h"

#include "os/file.h"
#include "os/requests.h"

#include <fcntl.h>
#include <sys/file.h>

struct board {
    char *path;
    size_t size;
};

/* Writing the bytes claims their room, so that a full disk cannot crash the process later. */
struct board *board_open(const char *path, unsigned long process, const void *bytes, size_t size)
{
    (void)process;
    struct board *board = xcalloc(1, sizeof *board);
    *board = (struct board){xstrdup(path), size};
    if (!file_append(path, bytes, size))
        path_remove(path);
    return board;
}

void board_read(const struct board *board, void *bytes)
{
    AUTO(text_free) struct text content = {0};
    if (file_read(board->path, board->size, &content, NULL) && content.length == board->size)
        memcpy(bytes, content.data, content.length);
}

bool board_is_held(const struct board *board)
{
    const int descriptor = open_descriptor(board->path, O_RDONLY);
    if (descriptor < 0)
        return false;
    const bool is_locked = flock(descriptor, LOCK_EX | LOCK_NB) != 0;
    close(descriptor);
    return is_locked;
}

void board_close(struct board *board)
{
    path_remove(board->path);
    free(board->path);
    free(board);
}
