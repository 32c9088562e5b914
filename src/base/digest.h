/* A fast hash of much memory, which is wide enough to stand for its contents. */
#ifndef CLPROBE_BASE_DIGEST_H
#define CLPROBE_BASE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* XXH3 with 128 bits, in its canonical byte order. */
struct digest {
    unsigned char bytes[16];
};

struct digest digest_of(const void *bytes, size_t length);
/* XXH3 with 64 bits. */
uint64_t short_digest_of(const void *bytes, size_t length);

#endif
