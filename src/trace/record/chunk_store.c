#include "trace/record/chunk_store.h"

#include "base/digest.h"

_Static_assert((int)CAPTURED_CHUNK_SIZE == (int)RECORDING_CHUNK_SIZE &&
                   CAPTURED_DIGEST_SIZE == sizeof(struct digest),
               "the tracer's digests go into the recording");

/* New chunks in a row are saved together, but in less time than clprobe waits for an answer. */
#define LARGEST_WRITE (8 * MIB)
#define NOT_STORED UINT64_MAX

/* One memory on its way into the store. */
struct addition {
    struct chunk_store *store;
    struct traced_call *call;
    uint64_t address;
    uint64_t size;
    const char *digests;
    /* The bytes that have been given their places, and are yet to be saved. */
    uint64_t pending_start;
    uint64_t pending_length;
};

static struct map_entry *entry_of(struct addition *addition, uint64_t at)
{
    uint64_t halves[2];
    memcpy(halves, addition->digests + at / RECORDING_CHUNK_SIZE * sizeof halves, sizeof halves);
    const struct number_key key = number_key(halves[0], halves[1]);
    struct map_entry *entry = map_find(&addition->store->places, key.text);
    if (!entry) {
        entry = map_put(&addition->store->places, key.text);
        entry->number = NOT_STORED;
    }
    return entry;
}

static uint64_t chunk_length(const struct addition *addition, uint64_t at)
{
    return addition->size - at < RECORDING_CHUNK_SIZE ? addition->size - at : RECORDING_CHUNK_SIZE;
}

/* A process that falls silent may yet write its bytes, so their room is not used again. */
static enum store_result save_pending(struct addition *addition)
{
    struct chunk_store *store = addition->store;
    const bool is_saved = !addition->pending_length ||
                          ask_to_save(addition->call, addition->address + addition->pending_start,
                                      (uint32_t)addition->pending_length, store->path, store->size);
    if (!is_saved && !addition->call->broken)
        return STORE_CANNOT_WRITE;
    store->size += addition->pending_length;
    if (!is_saved)
        return STORE_CANNOT_ASK;
    addition->pending_length = 0;
    return STORE_DONE;
}

static void add_piece(struct recorded_contents *contents, uint64_t at, uint64_t length)
{
    struct recorded_piece *last =
        contents->piece_count ? &contents->pieces[contents->piece_count - 1] : NULL;
    if (last && last->at == at && last->length == length)
        last->times++;
    else if (last && last->times == 1 && last->at + last->length == at)
        last->length += length;
    else
        *APPEND(contents->pieces, contents->piece_count) = (struct recorded_piece){at, length, 1};
}

static enum store_result add_chunk(struct addition *addition, uint64_t at, uint64_t limit,
                                   struct recorded_contents *contents)
{
    struct map_entry *entry = entry_of(addition, at);
    const uint64_t length = chunk_length(addition, at);
    if (entry->number == NOT_STORED) {
        const bool joins = addition->pending_start + addition->pending_length == at &&
                           addition->pending_length < LARGEST_WRITE;
        const enum store_result result = joins ? STORE_DONE : save_pending(addition);
        const uint64_t place = addition->store->size + addition->pending_length;
        if (result != STORE_DONE || place + length > limit)
            return result != STORE_DONE ? result : STORE_IS_FULL;
        entry->number = place;
        addition->pending_start = at - addition->pending_length;
        addition->pending_length += length;
    }
    add_piece(contents, entry->number, length);
    return STORE_DONE;
}

/* A process that has died has left places without bytes, which another process must not use. */
static void forget_pending(struct addition *addition)
{
    for (uint64_t done = 0; done < addition->pending_length; done += RECORDING_CHUNK_SIZE)
        entry_of(addition, addition->pending_start + done)->number = NOT_STORED;
}

enum store_result chunk_store_add(struct chunk_store *store, struct traced_call *call,
                                  struct captured_contents captured, uint64_t limit,
                                  struct recorded_contents *contents)
{
    struct addition addition = {store, call, captured.address, captured.size, captured.digests};
    enum store_result result = STORE_DONE;
    for (uint64_t at = 0; result == STORE_DONE && at < captured.size; at += RECORDING_CHUNK_SIZE)
        result = add_chunk(&addition, at, limit, contents);
    result = result == STORE_DONE ? save_pending(&addition) : result;
    if (result == STORE_CANNOT_ASK)
        forget_pending(&addition);
    const struct digest whole =
        digest_of(captured.digests, (size_t)captured_digests_size(captured.size));
    text_add(&contents->digest, whole.bytes, sizeof whole.bytes);
    return result;
}

void chunk_store_free(struct chunk_store *store)
{
    free(store->path);
    map_free(&store->places);
}
