/* The user's files at one moment. Each is read once, however many programs use it. */
#ifndef CLPROBE_SOURCE_FILES_SNAPSHOT_H
#define CLPROBE_SOURCE_FILES_SNAPSHOT_H

#include "base/map.h"
#include "source/files/content.h"
#include "source/files/includes.h"

/* One file as it was read. It does not change afterwards. */
struct source_text {
    /* Absolute, through no linked directory; NULL for a pipe. */
    char *location;
    /* Why it cannot be built, or NULL. */
    char *refusal;
    bool unreadable;
    bool is_stream;
    /* The bytes come from an editor, and are not what the file on disk holds. */
    bool unsaved;
    enum form form;
    /* Such as "a Python program" if the file is a host program, else NULL. */
    const char *host_kind;
    struct text bytes;
    size_t line_count;
    struct repairs repairs;
    struct include_scan scan;
    /* Changes whenever the file does. */
    uint64_t fingerprint;
};

/* The texts that have been read, and every path that was looked at on the way to them. */
struct snapshot {
    struct source_text **texts;
    size_t text_count;
    /* From a path or a location to a pointer to its text: for cleaned texts, and for raw ones. */
    struct map by_path[2];
    /* From the bytes of an invented text to a pointer to that text. */
    struct map inventions;
    /* Each path whose change or appearance can change a result. Its number is its file_stamp. */
    struct map noted_paths;
    /* From a directory to a pointer to the struct list of its entries. */
    struct map listed_directories;
    /* The names and the wildcard patterns that matter if they appear in a listed directory. */
    struct map awaited_entries;
    struct map awaited_wildcards;
    /* The location that standard input stands for, or NULL; and its bytes. */
    char *unsaved_location;
    const struct text *unsaved_bytes;
};

struct snapshot *snapshot_new(void) NEVER_NULL;
/* The file at a path, or standard input for "-". `raw` leaves its bytes as they are. */
const struct source_text *snapshot_read(struct snapshot *snapshot, const char *path, bool raw)
    NEVER_NULL;
/* Makes these bytes what is read from that very path, or from standard input for "-". */
void snapshot_provide(struct snapshot *snapshot, const char *path, const struct text *bytes,
                      bool raw);
/* Makes these bytes, which it borrows, stand for the file at the path. That need not exist. */
void snapshot_substitute(struct snapshot *snapshot, const char *path, const struct text *bytes);
/* A text that is no file's, made once however often it is asked for. */
const struct source_text *snapshot_invent(struct snapshot *snapshot, const char *bytes) NEVER_NULL;
/* Whether the path leads to the file that snapshot_substitute has replaced. */
bool snapshot_is_unsaved(const struct snapshot *snapshot, const char *path);
/* Whether anything but a directory is at the path. It notes the path either way. */
bool snapshot_has_file(struct snapshot *snapshot, const char *path);
/* The names in a directory, in no particular order. */
const struct list *snapshot_list(struct snapshot *snapshot, const char *directory) NEVER_NULL;
/* Notes a path that matters even if nothing is read from it. Returns its stamp. */
uint64_t snapshot_note(struct snapshot *snapshot, const char *path);
/* Whether any path has changed since it was noted. It reads no file. */
bool snapshot_is_stale(const struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);

/* What identifies a file. It may be a link itself: cc looks for headers beside the link. */
char *location_of(const char *path) NEVER_NULL;
/* Whether the path stands for something that is open already, and so is in no directory. */
bool names_descriptor(const char *path);

#endif
