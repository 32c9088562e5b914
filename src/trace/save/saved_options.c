#include "trace/save/saved_options.h"

#include "os/file.h"

struct rewriter {
    /* NULL for a link. */
    const struct translation_unit *unit;
    const js *names;
    struct archive *archive;
    const char *string;
    struct text result;
    bool has_moved_macro;
};

/* A source that has the name may depend on it, and gives it away anyway. */
static bool is_needed(const struct translation_unit *unit, const char *name)
{
    for (size_t i = 0; unit && i < unit->header_count; i++)
        if (contains(unit->headers[i].tail, name))
            return true;
    return unit && unit_has_name(unit, name);
}

/* The length of the user's or the host's name if it stands here in a value, or 0. */
static size_t private_name_at(const struct rewriter *rewriter, const char *at)
{
    const char *word = at;
    while (word > rewriter->string && word[-1] != '=' && !starts_with(word - 1, " -"))
        word--;
    if (word == rewriter->string || word[-1] != '=' || is_alphanumeric(at[-1]))
        return 0;
    JS_MEMBERS (name, rewriter->names) {
        const size_t length = strlen(name.key);
        if (starts_with(at, name.key) && !is_alphanumeric(at[length]) &&
            !is_needed(rewriter->unit, name.key))
            return length;
    }
    return 0;
}

static void add_plain(struct rewriter *rewriter, const char *at, const char *end)
{
    while (at < end) {
        const size_t length = size_min(private_name_at(rewriter, at), (size_t)(end - at));
        if (length)
            add_masked(&rewriter->result, at, length);
        else
            text_char(&rewriter->result, *at);
        at += size_max(length, 1);
    }
}

/* Both are within the archive, and "" is its top. */
static void add_way(struct text *text, const char *from, const char *to)
{
    struct list there = {0};
    struct list here = {0};
    struct text way = {0};
    size_t shared = 0;
    list_split(&here, from, "/");
    list_split(&there, to, "/");
    while (shared < size_min(here.count, there.count) &&
           equal(here.items[shared], there.items[shared]))
        shared++;
    for (size_t i = shared; i < here.count + there.count - shared; i++) {
        text_separate(&way, "/");
        text_put(&way, i < here.count ? ".." : there.items[shared + i - here.count]);
    }
    text_put(text, way.length ? way.data : ".");
    text_free(&way);
    list_free(&here);
    list_free(&there);
}

static const char *compilers_place(const struct translation_unit *unit)
{
    return unit->directories->place ? unit->directories->place : "";
}

static void add_root(struct rewriter *rewriter, const struct search_directory *root,
                     const char *place)
{
    const struct option_path *option = root->option;
    char *spelling = xstrndup(rewriter->string + option->start, option->length);
    const bool is_macro = option->role == PATH_MENTIONED;
    /* A macro's path is looked up from any header, so it starts where an added -I leads. */
    add_way(&rewriter->result, is_macro ? "" : compilers_place(rewriter->unit), place);
    rewriter->has_moved_macro |= is_macro;
    /* Some drivers stumble over a blank in a path, and must do so again. */
    if (strchr(spelling, ' ') && !contains(place, " ")) {
        char *detour = path_join(place, "a b");
        archive_add_directory(rewriter->archive, detour);
        text_put(&rewriter->result, contains(spelling, "\\ ") ? "/a\\ b/.." : "/a b/..");
        free(detour);
    }
    if (root->file || ends_with(spelling, "/"))
        text_format(&rewriter->result, "/%s", root->file ? root->file : "");
    free(spelling);
}

static const struct search_directory *root_of(const struct translation_unit *unit,
                                              const struct option_path *option)
{
    for (size_t i = 0; unit && i < unit->directory_count; i++)
        if (unit->directories[i].option == option)
            return &unit->directories[i];
    return NULL;
}

/* As in `-include config.h`, which the compiler looks for on its search path. */
static bool is_name_of_a_header(const struct translation_unit *unit, const char *path)
{
    for (size_t i = 0; unit && i < unit->header_count; i++)
        if (equal(unit->headers[i].tail, path))
            return true;
    return false;
}

/* For a directory that gave no header. Some compilers mind whether it exists. */
static void add_unused(struct rewriter *rewriter, const struct search_directory *root)
{
    char *place = path_join(compilers_place(rewriter->unit), "unused-dir");
    archive_add_directory(rewriter->archive, place);
    add_root(rewriter, root, place);
    free(place);
}

static void rewrite(struct rewriter *rewriter, const struct option_paths *paths)
{
    const char *at = rewriter->string;
    for (const struct option_path *path = paths->items; path < paths->items + paths->count;
         path++) {
        const struct search_directory *root = root_of(rewriter->unit, path);
        add_plain(rewriter, at, rewriter->string + path->start);
        at = rewriter->string + path->start;
        if (root && root->place)
            add_root(rewriter, root, root->place);
        else if (root && !root->file && path->role == PATH_SEARCHED)
            add_unused(rewriter, root);
        else if (is_name_of_a_header(rewriter->unit, path->path))
            text_add(&rewriter->result, at, path->length);
        else
            add_masked(&rewriter->result, at, path->length);
        at += path->length;
    }
    add_plain(rewriter, at, at + strlen(at));
}

char *saved_options(const struct translation_unit *unit, const js *names, struct archive *archive)
{
    struct rewriter rewriter = {unit, names, archive, unit->options.exact};
    struct text options = {0};
    rewrite(&rewriter, &unit->paths);
    if (rewriter.has_moved_macro) {
        text_put(&options, "-I");
        add_way(&options, compilers_place(unit), "");
        text_char(&options, ' ');
    }
    text_put(&options, text_view(&rewriter.result));
    text_free(&rewriter.result);
    return text_take(&options);
}

char *saved_link_options(const char *options, const js *names)
{
    struct rewriter rewriter = {.names = names, .string = options};
    struct option_paths paths = option_paths_find(options);
    rewrite(&rewriter, &paths);
    option_paths_free(&paths);
    return text_take(&rewriter.result);
}
