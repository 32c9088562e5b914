/* Every platform and device query, with its own code so that old headers cost no coverage. */
#ifndef CLPROBE_OPENCL_QUERIES_H
#define CLPROBE_OPENCL_QUERIES_H

#include "base/js.h"
#include "opencl/constants.h"

enum value_type {
    AS_STRING,
    AS_WORDS, /* a string that holds a list */
    AS_BOOL,
    AS_UINT,
    AS_ULONG,
    AS_SIZE,
    AS_UINTS,
    AS_SIZES,
    AS_ENUM,
    AS_ENUMS,
    AS_BITS,
    AS_BITS_LIST,
    AS_PROPERTIES,      /* intptr_t names, up to a zero */
    AS_LONG_PROPERTIES, /* the same in 64 bits */
    AS_VERSION,
    AS_IP_VERSION, /* a version as Intel packs it */
    AS_NAME_VERSIONS,
    AS_UUID,
    AS_LUID,
    AS_PCI_ADDRESS,
    AS_AMD_TOPOLOGY,
    AS_DOT_PRODUCT,
    AS_QUEUE_FAMILIES,
    /* These hold pointers, which mean something only inside a worker. */
    AS_STRING_POINTERS,
    AS_PLATFORM,
    AS_DEVICE,
    AS_DEVICES,
};

enum measure {
    UNIT_NONE,
    UNIT_BYTES,
    UNIT_BITS,
    UNIT_PIXELS,
    UNIT_MEGAHERTZ,
    UNIT_NANOSECONDS,
    UNIT_HEX
};

enum group {
    GROUP_PLATFORM,
    GROUP_IDENTITY,
    GROUP_COMPILER,
    GROUP_COMPUTE,
    GROUP_ARITHMETIC,
    GROUP_MEMORY,
    GROUP_SHARING,
    GROUP_ATOMICS,
    GROUP_IMAGES,
    GROUP_PIPES,
    GROUP_EXECUTION,
    GROUP_PARTITIONING,
    GROUP_EXTENSIONS,
};

/* A command asks only what it needs, so a fault in an obscure query cannot spoil a build. */
enum query_level {
    LEVEL_FULL,   /* the rest, for `info` */
    LEVEL_LIMITS, /* what hints and launch checks read */
    LEVEL_BASIC,  /* what listing, selecting and the gates read */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered as a row is read */
struct query {
    const char *name;
    uint32_t code;
    const char *label;
    enum group group;
    enum value_type type;
    /* An OpenCL version and extensions, any one of which offers the query. */
    const char *gate;
    const struct constant *names;
    enum measure unit;
    enum query_level level;
    /* For a list that a driver shortens if asked for its size first: the bytes to ask for. */
    size_t room;
    /* Changes by itself between runs. */
    bool drifts;
    /* Tells one card from another of the same model. */
    bool identifies;
};

extern const struct query queries[];
extern const size_t query_count;

const char *group_title(enum group group);
/* By its exact name in a report. */
const struct query *query_named(const char *name);
/* As a person types it: any case, with or without prefix and _KHR, or by the value's other name. */
const struct query *query_lookup(const char *typed);
/* Adds "; did you mean ...?" where some name is close. */
void query_suggest(struct text *message, const char *typed);
/* The version is major * 100 + minor. */
bool query_is_offered(const struct query *query, unsigned version, const char *extensions);
/* The first "major.minor" in a string, as major * 100 + minor; 0 if there is none. */
unsigned version_in(const char *string);

#endif
