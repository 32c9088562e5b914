#include "base/digest.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(const void *bytes, size_t length)
{
    struct digest digest;
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes, length));
    memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
    return digest;
}

uint64_t short_digest_of(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}
