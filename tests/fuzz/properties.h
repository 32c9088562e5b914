/* What must hold for any input. The seeded test and libFuzzer both drive these. */
#ifndef CLPROBE_TESTS_FUZZ_PROPERTIES_H
#define CLPROBE_TESTS_FUZZ_PROPERTIES_H

#include "base/text.h"

struct property {
    const char *name;
    /* Aborts, with the reason, if the property is broken. */
    void (*check)(const struct text *input);
    /* Pieces, separated by |, from which the seeded test builds inputs. ~ stands for a NUL. */
    const char *pieces;
};

#define HOLDS(condition) holds((condition), #condition)
void holds(bool condition, const char *text);

void check_clinfo(const struct text *input);
void check_recording(const struct text *input);
void check_report(const struct text *input);
void check_scan(const struct text *input);

extern const struct property properties[];
extern const size_t property_count;

#endif
