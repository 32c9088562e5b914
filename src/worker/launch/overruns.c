/* Finds the reads beyond a buffer: the results change with the bytes in its guard zones. */
#include "base/digest.h"
#include "worker/launch/bound_kernel.h"

/* A result that varies by itself follows the fill through all these launches once in millions. */
enum { CONFIRMATIONS = 24 };
enum { SMALLEST_BLOCK = 4, MOST_BLOCKS = 1 << 16, LARGEST_BLOCK = 1 << 23 };

/* A hash for each block of all that the kernel may write. */
struct fingerprint {
    uint64_t *hashes;
    size_t count;
    size_t block;
};

/* The results with the usual fill, and those of the latest launch. */
struct read_search {
    struct bound_kernel *bound;
    struct fingerprint usual;
    struct fingerprint latest;
    /* By block: whether it has changed with the fill so far. */
    bool *follows;
};

static void hash_piece(void *context, size_t at, const char *bytes, size_t length)
{
    (void)at;
    struct fingerprint *fingerprint = context;
    for (size_t start = 0; start < length; start += fingerprint->block)
        *APPEND(fingerprint->hashes, fingerprint->count) =
            short_digest_of(bytes + start, size_min(fingerprint->block, length - start));
}

static void fingerprint_free(struct fingerprint *fingerprint)
{
    free(fingerprint->hashes);
    *fingerprint = (struct fingerprint){0};
}

static bool take_fingerprint(const struct bound_kernel *bound, struct fingerprint *fingerprint)
{
    fingerprint_free(fingerprint);
    EACH (argument, bound->arguments, bound->argument_count) {
        fingerprint->block = SMALLEST_BLOCK;
        while (argument->spec->size / fingerprint->block > MOST_BLOCKS &&
               fingerprint->block < LARGEST_BLOCK)
            fingerprint->block *= 2;
        if (argument->memory && argument->spec->writable &&
            !argument_read(argument, hash_piece, fingerprint))
            return false;
    }
    return true;
}

static bool launch_again(struct read_search *search)
{
    cl_event event = NULL;
    const bool ran =
        bound_kernel_restore(search->bound) && bound_kernel_launch(search->bound, &event);
    if (event)
        CALL(clReleaseEvent, event);
    return ran && take_fingerprint(search->bound, &search->latest);
}

static bool fill_all(const struct bound_kernel *bound, enum fill fill)
{
    for (size_t i = 0; i < bound->argument_count; i++)
        if (!guards_write(&bound->arguments[i], fill))
            return false;
    return true;
}

static bool has_overrun(const struct bound_kernel *bound)
{
    EACH (argument, bound->arguments, bound->argument_count)
        if (argument->is_overrun)
            return true;
    return false;
}

/* Whether the latest launch differs from the usual one in a block that follows the fill. */
static bool has_changed(const struct read_search *search)
{
    for (size_t i = 0; i < search->usual.count; i++)
        if (search->follows[i] && search->latest.hashes[i] != search->usual.hashes[i])
            return true;
    return false;
}

/* Keeps the blocks that have the same contents whenever the fill is the same. */
static bool confirm(struct read_search *search, enum fill fill, bool *confirmed)
{
    AUTO(fingerprint_free) struct fingerprint other = search->latest;
    search->latest = (struct fingerprint){0};
    *confirmed = false;
    for (size_t i = 0; i < search->usual.count; i++)
        *confirmed |= search->follows[i] = other.hashes[i] != search->usual.hashes[i];
    bool good = true;
    for (unsigned round = 0; good && *confirmed && round < CONFIRMATIONS; round++) {
        /* The parity of the round has no period that a kernel's own state could share. */
        const bool filled = __builtin_parity(round);
        good = fill_all(search->bound, filled ? fill : FILL_USUAL) && launch_again(search);
        const struct fingerprint *wanted = filled ? &other : &search->usual;
        *confirmed = false;
        for (size_t i = 0; good && i < wanted->count; i++)
            *confirmed |= search->follows[i] &= search->latest.hashes[i] == wanted->hashes[i];
    }
    return good;
}

/* Fills one zone. If that changes the result, it reports the nearest byte that does. */
static bool try_zone(struct read_search *search, struct argument *argument, bool after,
                     enum fill fill)
{
    if (!guard_write_part(argument, after, fill, argument->guard) || !launch_again(search))
        return false;
    if (!has_changed(search))
        return true;
    size_t harmless = 0;
    size_t harmful = argument->guard;
    while (harmful - harmless > 1) {
        const size_t distance = size_min(2 * harmless + 1, (harmless + harmful) / 2);
        if (!guard_write_part(argument, after, fill, distance) || !launch_again(search))
            return false;
        *(has_changed(search) ? &harmful : &harmless) = distance;
    }
    if (!argument->is_overrun)
        guard_report(argument, after, harmless, true);
    return true;
}

/* Each zone is tried alone. If none matters by itself, they are filled one after another. */
static bool find_zones(struct read_search *search, enum fill fill)
{
    const struct bound_kernel *bound = search->bound;
    bool good = fill_all(bound, FILL_USUAL);
    for (int adding = 0; adding < 2 && !has_overrun(bound); adding++) {
        for (size_t i = 0; good && i < 2 * bound->argument_count && !(adding && has_overrun(bound));
             i++) {
            struct argument *argument = &bound->arguments[i / 2];
            const bool after = i % 2 == 0;
            good =
                !argument->guard || (try_zone(search, argument, after, fill) &&
                                     (adding || guard_write_part(argument, after, FILL_USUAL, 0)));
        }
    }
    return good;
}

bool overruns_search(struct bound_kernel *bound)
{
    bool has_guards = false;
    for (size_t i = 0; i < bound->argument_count; i++)
        has_guards |= bound->arguments[i].guard > 0;
    if (!has_guards || has_overrun(bound))
        return true;
    struct read_search search = {bound};
    bool good = take_fingerprint(bound, &search.usual);
    search.follows = xcalloc(search.usual.count, sizeof *search.follows);
    for (enum fill fill = FILL_NEGATIVE; good && fill < FILL_COUNT && !has_overrun(bound); fill++) {
        bool confirmed = false;
        good = fill_all(bound, fill) && launch_again(&search) && bound_kernel_check_guards(bound) &&
               (has_overrun(bound) || confirm(&search, fill, &confirmed)) &&
               (!confirmed || find_zones(&search, fill));
    }
    fingerprint_free(&search.usual);
    fingerprint_free(&search.latest);
    free(search.follows);
    return good;
}
