/* The codes that `explain` knows, and the ways in which they may be typed. */
#ifndef CLPROBE_MODEL_EXPLANATION_H
#define CLPROBE_MODEL_EXPLANATION_H

#include "base/codec.h"
#include "base/glossary.h"

enum code_kind { KIND_ERROR, KIND_FINDING, KIND_HINT };

/* One of OpenCL's error codes, or the code of a finding or a hint. It borrows from the tables. */
struct explanation {
    enum code_kind kind;
    const struct glossary_entry *entry;
    /* These two are for an error. The extension that defines it may be NULL. */
    int number;
    const char *extension;
};

struct explanations {
    struct explanation *items;
    size_t count;
};

/* Its key stands at the top of the report. */
extern const struct codec explanations_codec;

const char *code_kind_name(enum code_kind kind);
/* Errors come first, by their distance from 0. */
struct explanations explanations_all(void);
bool explanation_matches(const struct explanation *explanation, const char *typed);
/* Says that nothing matches, and what may have been meant. */
void describe_unknown_code(struct text *text, const struct explanations *all, const char *typed);
void explanations_free(struct explanations *explanations);

#endif
