/* Copies a unit's headers into the archive, below their own paths, and points its options there. */
#ifndef CLPROBE_TRACE_HEADERS_H
#define CLPROBE_TRACE_HEADERS_H

#include "trace/unit.h"

/* A header that changes while the application runs starts another tree. */
struct header_trees {
    size_t count;
    /* From the path of each header in the latest one to the hash of its bytes. */
    js *hashes;
};

/* Fills the unit's saved options, and adds a remark for each header that cannot travel. */
void headers_save(struct header_trees *trees, struct unit *unit, struct archive *archive);
/* Whether a saved unit reads the same headers with these directories in place of its own. */
bool finds_same_headers(const struct unit *unit, const struct list *directories,
                        struct archive *archive);

#endif
