#include "os/destination.h"

#include "os/file.h"
#include "os/requests.h"

static bool is_there(const struct destination *destination, const uv_stat_t *status)
{
    return !destination->new_file && status->st_ino && destination->device == status->st_dev &&
           destination->inode == status->st_ino;
}

/* Replacing the file that a standard stream is redirected to would lose all else in it. */
static void find_redirection(struct destination *destination)
{
    for (int stream = STANDARD_OUTPUT; stream <= STANDARD_ERROR; stream++) {
        REQUEST request = {0};
        if (destination->descriptor < 0 && FS_INTO(&request, fstat, stream) &&
            !S_ISCHR(request.statbuf.st_mode) && is_there(destination, &request.statbuf))
            destination->descriptor = stream;
    }
}

struct destination destination_of(const char *path)
{
    const bool dash = equal(path, "-");
    struct destination destination = {.path = path, .descriptor = dash ? STANDARD_OUTPUT : -1};
    destination.names_descriptor = dash || path_names_descriptor(path, &destination.descriptor);
    REQUEST request = {0};
    const bool exists = destination.descriptor >= 0
                            ? FS_INTO(&request, fstat, destination.descriptor)
                            : FS_INTO(&request, stat, path);
    if (!exists || !request.statbuf.st_ino) {
        destination.new_file = destination.names_descriptor ? NULL : path_resolve_new(path);
        return destination;
    }
    destination.device = request.statbuf.st_dev;
    destination.inode = request.statbuf.st_ino;
    destination.mode = request.statbuf.st_mode;
    find_redirection(&destination);
    return destination;
}

void destination_free(struct destination *destination)
{
    free(destination->new_file);
}

static bool fail_to_write(const struct destination *destination, const char *reason,
                          struct text *error)
{
    return fail(error, "cannot write %s: %s",
                equal(destination->path, "-") ? "to standard output" : destination->path, reason);
}

bool destination_check(const struct destination *destination, struct text *error)
{
    return destination->descriptor < 0 ||
           descriptor_was_given_for_writing(destination->descriptor) ||
           fail_to_write(destination, "it is not open for writing", error);
}

bool destination_is_terminal(const struct destination *destination)
{
    return uv_guess_handle(destination->descriptor) == UV_TTY;
}

bool destinations_collide(const struct destination *a, const struct destination *b)
{
    if (a->descriptor >= 0 && a->descriptor == b->descriptor)
        return true;
    if (a->new_file || b->new_file)
        return a->new_file && b->new_file && paths_are_equal(a->new_file, b->new_file);
    /* /dev/null and terminals keep nothing that could be spoilt. */
    return a->inode && a->device == b->device && a->inode == b->inode && !S_ISCHR(a->mode);
}

bool destination_changes(const struct destination *destination, const char *input)
{
    REQUEST request = {0};
    const bool is_stream = equal(input, "-");
    if ((is_stream ? FS_INTO(&request, fstat, STANDARD_INPUT) : FS_INTO(&request, stat, input)) &&
        request.statbuf.st_ino) {
        const uint64_t mode = request.statbuf.st_mode;
        /* A terminal or a socket is read and written independently. */
        return is_there(destination, &request.statbuf) &&
               (S_ISREG(mode) || S_ISFIFO(mode) || S_ISBLK(mode));
    }
    AUTO_FREE char *awaited = path_resolve_new(input);
    return !is_stream && destination->new_file && paths_are_equal(destination->new_file, awaited);
}

bool destination_write(const struct destination *destination, const struct text *content,
                       struct text *error)
{
    if (destination->descriptor < 0 && !destination->names_descriptor)
        return file_replace(destination->path, content->data, content->length, error);
    const bool is_foreign = destination->descriptor < 0;
    const int descriptor = is_foreign
                               ? open_descriptor(destination->path, UV_FS_O_WRONLY | UV_FS_O_APPEND)
                               : destination->descriptor;
    const bool written = descriptor >= 0 && write_all(descriptor, content->data, content->length);
    if (!written && !(descriptor == STANDARD_OUTPUT && errno == EPIPE))
        fail_to_write(destination, strerror(errno), error);
    if (is_foreign && descriptor >= 0)
        FS(close, descriptor);
    return written;
}
