/* A board is shared memory with a name. A mapped file could not be removed while its process runs.
 */
#include "os/board.h"

#include "os/windows/win32.h"

struct board {
    HANDLE section;
    void *memory;
    size_t size;
    /* NULL if the system keeps the process from view. */
    HANDLE process;
};

struct board *board_open(const char *path, unsigned long process, const void *bytes, size_t size)
{
    struct board *board = xcalloc(1, sizeof *board);
    HANDLE section =
        CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, (DWORD)size, path);
    *board =
        (struct board){section, section ? MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, size) : NULL,
                       size, OpenProcess(SYNCHRONIZE, false, process)};
    if (board->memory)
        memcpy(board->memory, bytes, size);
    return board;
}

void board_read(const struct board *board, void *bytes)
{
    if (board->memory)
        memcpy(bytes, board->memory, board->size);
}

bool board_is_held(const struct board *board)
{
    return !board->process || WaitForSingleObject(board->process, 0) == WAIT_TIMEOUT;
}

void board_close(struct board *board)
{
    if (board->memory)
        UnmapViewOfFile(board->memory);
    close_handle(&board->section);
    close_handle(&board->process);
    free(board);
}
