/* Reads the reports that Oclgrind writes to standard error. A kernel's printf cannot get there. */
#ifndef CLPROBE_RUN_SIMULATOR_LOG_H
#define CLPROBE_RUN_SIMULATOR_LOG_H

#include "base/list.h"
#include "base/map.h"

/* Each is a bit. */
enum report_kind {
    REPORT_OTHER = 1,
    REPORT_GLOBAL_RACE = 2,
    REPORT_LOCAL_RACE = 4,
    /* A race between two writes to local memory. */
    REPORT_LOCAL_CLASH = 8,
    REPORT_GLOBAL_ACCESS = 16,
    REPORT_IMAGE_ACCESS = 32,
    REPORT_LOCAL_ACCESS = 64,
    REPORT_ARRAY_INDEX = 128,
    /* These two are clprobe's own. */
    REPORT_UNSET_PRIVATE = 256,
    REPORT_UNSET_LOCAL = 512,
};

enum { REPORTS_OF_RACES = REPORT_GLOBAL_RACE | REPORT_LOCAL_RACE | REPORT_LOCAL_CLASH };

/* A place in the program, by the compiler's name for its file. */
struct simulator_place {
    char *file;
    size_t line;
    size_t column;
    /* Which of the linked files it is in, from 1. Oclgrind does not tell that. */
    size_t compilation;
};

/* The reports that have the same words and places, and concern the same memory. */
struct simulator_report {
    enum report_kind kind;
    char *message;
    /* The first report's work-item, or NULL. */
    char *item;
    struct simulator_place places[2];
    /* The text of the lines at those places. */
    struct text source;
    size_t count;
    /* For an invalid access. */
    bool is_read;
    uint64_t lowest;
    uint64_t highest;
};

/* What a simulator has reported during one launch. */
struct simulator_log {
    /* For how many seconds reports may stream in. With 0, none are read. */
    double patience;
    bool is_flood;
    /* Oclgrind has met something that it cannot simulate. */
    bool is_fatal;
    struct simulator_report *reports;
    size_t report_count;
    /* With the repeats. */
    size_t total;
    /* The set of their kinds. */
    unsigned kinds;

    /* From what makes reports alike to the index of theirs. */
    struct map alike;
    double first_seen;
    /* The lines of the report in hand, and the start of the next line. */
    struct list lines;
    struct text partial;
};

void simulator_log_add(struct simulator_log *log, const char *bytes, size_t length);
void simulator_log_end(struct simulator_log *log, bool timed_out);
/* Takes over the report. */
void simulator_log_keep(struct simulator_log *log, struct simulator_report report);
/* Takes the reports that the log lacks from another launch's log. */
void simulator_log_merge(struct simulator_log *log, struct simulator_log *other);
void simulator_log_free(struct simulator_log *log);

#endif
