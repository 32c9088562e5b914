/* What a compiler says about a program, in bounded memory. */
#ifndef CLPROBE_MODEL_DIAGNOSTIC_H
#define CLPROBE_MODEL_DIAGNOSTIC_H

#include "base/map.h"
#include "model/codes.h"

enum { MOST_DIAGNOSTICS = 100000, MOST_NOTES = 200000 };

/* The message of a diagnostic's note that says how a header was reached. */
#define INCLUDED_FROM "in the file included from here"

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_COUNT };

/* Where something is. Lines and columns count from 1, and 0 means unknown. */
struct place {
    /* NULL if there is no place. Until it is located, the name that the compiler gave. */
    char *file;
    size_t line;
    size_t column;
    /* The line's text, or of a long one the part that starts at source_column. May be NULL. */
    char *source;
    size_t source_column;
    /* The same start, counted in characters rather than bytes. */
    size_t source_character;
    /* The echo_hash of the line that the compiler showed with it; 0 if it showed none. */
    uint64_t echo;
};

/* A remark that goes with a diagnostic. */
struct note {
    struct place place;
    char *message;
};

/* One error, warning or note of a build. */
struct diagnostic {
    struct place place;
    enum severity severity;
    char *message;
    /* The warning's option, or NULL. */
    char *flag;
    struct note *notes;
    size_t note_count;
    /* It is about an undefined function, and any place is clprobe's addition. */
    bool from_linker;
    /* It is clprobe's and no compiler's. It may then have the code of a hint that says the same. */
    bool is_own;
    enum problem_code code;
    /* Which compilation of a linked program gave it. */
    size_t compilation;
    /* Its line's number with all headers expanded; NO_ORDER outside the user's text. */
    size_t order;
    /* Its position in the log. */
    size_t arrival;
};

#define NO_ORDER SIZE_MAX

/* The diagnostics of one build. */
struct diagnostics {
    struct diagnostic *items;
    size_t count;
    /* By severity: how many there are in `items`, and how many more there was no room for. */
    size_t kept[SEVERITY_COUNT];
    size_t omitted[SEVERITY_COUNT];
    size_t note_count;
    /* The hashes of those in `items`, until the list is sorted. */
    struct map seen;
    /* Those of the omitted, which can be millions, and so get no entries in a map. */
    uint64_t *omitted_hashes;
    size_t omitted_hash_count;
};

extern const struct codec severity_codec;
/* These encode a struct diagnostics, and its counts of the omitted. The first also releases. */
extern const struct codec diagnostics_codec, omissions_codec;

/* Tells lines apart, whatever blanks they have. */
uint64_t echo_hash(const char *line, size_t length);
const char *severity_name(enum severity severity);
/*
 * Copies the strings, and returns the copy, which is valid until the next addition. NULL for a
 * repeat, and for one that is only counted.
 */
struct diagnostic *diagnostics_add(struct diagnostics *list, const struct diagnostic *model);
/* Copies the place's file and the message. Past the limit, notes are left out. */
void diagnostics_add_note(struct diagnostics *list, struct diagnostic *diagnostic,
                          const struct place *place, const char *message);
/* Takes the repeats out of the counts of the omitted. It is due after each log. */
void diagnostics_recount(struct diagnostics *list);
/* Leaves the first MOST_DIAGNOSTICS, errors before the others. */
void diagnostics_trim(struct diagnostics *list);
void diagnostics_drop_errors(struct diagnostics *list);
void diagnostics_set_severity(struct diagnostics *list, struct diagnostic *diagnostic,
                              enum severity severity);
/* Puts them in source order, without repeats. */
void diagnostics_sort(struct diagnostics *list);
void diagnostics_free(struct diagnostics *list);
void diagnostic_drop_note(struct diagnostic *diagnostic, size_t index);
void diagnostic_free(struct diagnostic *diagnostic);
void note_free(struct note *note);

#endif
