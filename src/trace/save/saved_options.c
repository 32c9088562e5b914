#include "trace/programs.h"

/* An option string on its way into the manifest. */
struct rewriter {
    const struct traced_programs *programs;
    /* For a link, it has nothing but the options and their paths. */
    const struct translation_unit *unit;
    struct text result;
    /* A macro's path now leads into the archive. */
    bool has_moved_macro;
};

/* Adds the bytes with an x for each letter or digit, so that only their shape is left. */
static void add_masked(struct text *text, const char *bytes, size_t length)
{
    for (const char *at = bytes; at < bytes + length; at++)
        text_char(text, (char)(is_identifier_char(*at) || (unsigned char)*at > '~' ? 'x' : *at));
}

/* A source that has the name may depend on it, and gives it away anyway. */
static bool is_needed(const struct translation_unit *unit, const char *name)
{
    EACH (header, unit->headers, unit->header_count)
        if (contains(header->tail, name))
            return true;
    return unit->text && unit_has_name(unit, name);
}

/* The length of the user's or the host's name if it stands here after an option's "=", or 0. */
static size_t private_length_at(const struct rewriter *rewriter, const char *at)
{
    const char *string = rewriter->unit->options.exact;
    const struct map_entry *name = private_name_at(&rewriter->programs->redaction, string, at);
    while (name && at > string && at[-1] != '=' && !starts_with(at - 1, " -"))
        at--;
    const bool is_in_value = name && at > string && at[-1] == '=';
    return is_in_value && !is_needed(rewriter->unit, name->key) ? strlen(name->key) : 0;
}

static void add_plain(struct rewriter *rewriter, const char *at, const char *end)
{
    while (at < end) {
        const size_t length = size_min(private_length_at(rewriter, at), (size_t)(end - at));
        if (length)
            add_masked(&rewriter->result, at, length);
        else
            text_char(&rewriter->result, *at);
        at += size_max(length, 1);
    }
}

/* Adds the relative path between two directories of the archive, whose top is "". */
static void add_way(struct text *text, const char *from, const char *to)
{
    AUTO(list_free) struct list here = {0};
    AUTO(list_free) struct list there = {0};
    AUTO(text_free) struct text way = {0};
    size_t shared = 0;
    path_split(&here, from);
    path_split(&there, to);
    while (shared < size_min(here.count, there.count) &&
           equal(here.items[shared], there.items[shared]))
        shared++;
    for (size_t i = shared; i < here.count + there.count - shared; i++) {
        text_separate(&way, "/");
        text_put(&way, i < here.count ? ".." : there.items[shared + i - here.count]);
    }
    text_put(text, way.length ? way.data : ".");
}

/* The directory of the archive in which a replay's compiler works. */
static const char *replay_directory(const struct translation_unit *unit)
{
    return string_or(unit->directories->saved_as, "");
}

static void add_directory(struct rewriter *rewriter, const struct search_directory *directory,
                          const char *saved_as)
{
    const struct option_path *option = directory->option;
    AUTO_FREE char *spelling =
        xstrndup(rewriter->unit->options.exact + option->start, option->length);
    const bool is_macro = option->role == PATH_MENTIONED;
    /* A macro's path is looked up from any header, so it starts where an added -I leads. */
    add_way(&rewriter->result, is_macro ? "" : replay_directory(rewriter->unit), saved_as);
    rewriter->has_moved_macro |= is_macro;
    /* Some drivers stumble over a blank in a path, and must do so again. */
    if (strchr(spelling, ' ') && !contains(saved_as, " ")) {
        AUTO_FREE char *detour = path_join(saved_as, "a b");
        archive_add_directory(rewriter->programs->archive, detour);
        text_put(&rewriter->result, contains(spelling, "\\ ") ? "/a\\ b/.." : "/a b/..");
    }
    if (directory->file || path_ends_in_separator(spelling))
        text_format(&rewriter->result, "/%s", string_or(directory->file, ""));
}

/* As in `-include config.h`, which the compiler looks for on its search path. */
static bool is_name_of_a_header(const struct translation_unit *unit, const char *path)
{
    EACH (header, unit->headers, unit->header_count)
        if (equal(header->tail, path))
            return true;
    return false;
}

static void add_path(struct rewriter *rewriter, const struct option_path *path)
{
    const struct translation_unit *unit = rewriter->unit;
    const struct search_directory *directory = NULL;
    EACH (candidate, unit->directories, unit->directory_count)
        directory = candidate->option == path ? candidate : directory;
    if (directory && directory->saved_as) {
        add_directory(rewriter, directory, directory->saved_as);
    } else if (directory && !directory->file && path->role == PATH_SEARCHED) {
        /* The directory gave no header, but some compilers mind whether it exists. */
        AUTO_FREE char *unused = path_join(replay_directory(unit), "unused-dir");
        archive_add_directory(rewriter->programs->archive, unused);
        add_directory(rewriter, directory, unused);
    } else if (is_name_of_a_header(unit, path->path)) {
        text_add(&rewriter->result, unit->options.exact + path->start, path->length);
    } else {
        add_masked(&rewriter->result, unit->options.exact + path->start, path->length);
    }
}

char *saved_options(const struct traced_programs *programs, const struct translation_unit *unit)
{
    struct rewriter rewriter = {programs, unit};
    const char *string = unit->options.exact;
    const char *at = string;
    EACH (path, unit->paths.items, unit->paths.count) {
        add_plain(&rewriter, at, string + path->start);
        add_path(&rewriter, path);
        at = string + path->start + path->length;
    }
    add_plain(&rewriter, at, at + strlen(at));
    if (rewriter.has_moved_macro) {
        AUTO_FREE char *rest = text_take(&rewriter.result);
        text_put(&rewriter.result, "-I");
        add_way(&rewriter.result, replay_directory(unit), "");
        text_format(&rewriter.result, " %s", rest);
    }
    return text_take(&rewriter.result);
}

char *saved_link_options(const struct traced_programs *programs, const char *options)
{
    AUTO_FREE char *exact = xstrdup(options);
    AUTO(option_paths_free) const struct option_paths paths = option_paths_find(options);
    return saved_options(programs,
                         &(struct translation_unit){.options.exact = exact, .paths = paths});
}
