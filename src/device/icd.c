#include "device/icd.h"

#include "base/unicode.h"
#include "os/file.h"
#include "os/file_facts.h"

js *icd_entry(const char *icd, const char *library, const char *source)
{
    js *entry = js_object();
    js_set_text(entry, "icd", icd);
    js_set_text(entry, "library", library);
    js_set_text(entry, "path", NULL);
    js_set_text(entry, "source", source);
    js_set(entry, "visible", js_bool(true));
    js_set_text(entry, "status", "ok");
    js_set_text(entry, "call", NULL);
    js_set_text(entry, "detail", NULL);
    js_set_text(entry, "cause", NULL);
    js_set_text(entry, "output", "");
    return entry;
}

/* Whether a loader that takes so many bytes for the library's name gets a sound one. */
static bool check_name(const struct text *content, size_t length, struct text *error)
{
    const char *name = text_view(content);
    char *path = xstrndup(name, length);
    /* However odd, the name of a file that is there is meant. */
    const bool exists = strchr(path, '/') && is_regular_file(path);
    free(path);
    if (exists)
        return true;
    if (starts_with(name, UTF8_BOM) || wide_encoding(content))
        return fail(error, "byte 0 (0x%02x) starts %s", (unsigned char)*name,
                    starts_with(name, UTF8_BOM) ? "a byte order mark" : "UTF-16 or UTF-32 text");
    if (!length)
        return fail(error, content->length > 1 ? "its first line is empty" : "it is empty");
    for (size_t i = 0; i < length; i++) {
        const char *fault = NULL;
        if (name[i] == '#' && (!i || name[i - 1] == ' '))
            fault = "the start of a comment";
        else if (name[i] == '\r')
            fault = "a carriage return";
        else if (name[i] == '\n')
            fault = "the end of a line that is not the last";
        else if ((unsigned char)name[i] < ' ')
            fault = "a control character";
        else if (name[i] == ' ' && (!i || i + strspn(name + i, " ") == length))
            fault = "a stray space";
        if (fault)
            return fail(error, "byte %zu (0x%02x) is %s", i, (unsigned char)name[i], fault);
    }
    return true;
}

/* ocl-icd takes the first line, and other loaders all but a final newline. Both stop at a NUL. */
static size_t name_length(const struct text *content, bool first_line_only)
{
    const char *name = text_view(content);
    if (first_line_only)
        return strcspn(name, "\n");
    return strlen(name) - (strlen(name) == content->length && ends_with(name, "\n"));
}

/* The library that the author of a malformed file meant, or NULL. */
static char *intended_library(struct text *content)
{
    const char *encoding = wide_encoding(content);
    if (encoding)
        convert_to_utf8(content, encoding);
    strip_bom(content);
    for (const char *line = text_view(content); *(line += strspn(line, " \t\r\n"));
         line += strcspn(line, "\r\n")) {
        size_t length = strcspn(line, "#\t\r\n");
        while (length && line[length - 1] == ' ')
            length--;
        if (length)
            return xstrndup(line, length);
    }
    return NULL;
}

static void mark_malformed(js *entry, const char *detail, bool hangs)
{
    js_set_text(entry, "status", "load_failed");
    js_set_text(entry, "cause", "icd-malformed");
    js_set_text(entry, "detail", detail);
    if (hangs)
        js_set(entry, "hangs_loader", js_bool(true));
}

/* ocl-icd waits for a FIFO. The others take an empty name for themselves, and wait for that. */
static bool hangs_loader(const char *path, const struct text *content, bool ocl_icd)
{
    if (ocl_icd)
        return path_exists(path) && !is_regular_file(path) && !is_directory(path);
    return is_regular_file(path) && !name_length(content, false) &&
           file_facts_of(path).size == content->length;
}

static js *read_entry(const char *path, bool ocl_icd)
{
    struct text content = {0};
    struct text error = {0};
    struct text flaw = {0};
    /* Opening a FIFO would wait for ever, as it does in ocl-icd. */
    if (path_exists(path) && !is_regular_file(path))
        fail(&error, "it is not a regular file");
    else if (file_read(path, 16 * MIB, &content, &error) &&
             check_name(&content, name_length(&content, ocl_icd), &error))
        check_name(&content, name_length(&content, false), &flaw);

    const bool hangs = hangs_loader(path, &content, ocl_icd);
    char *library = error.length ? intended_library(&content)
                                 : xstrndup(text_view(&content), name_length(&content, ocl_icd));
    js *entry = icd_entry(path, library, "file");
    if (error.length)
        mark_malformed(entry, error.data, hangs);
    else if (flaw.length)
        js_set_text(entry, "flaw", flaw.data);
    free(library);
    text_free(&content);
    text_free(&error);
    text_free(&flaw);
    return entry;
}

js *icd_read(const char *path)
{
    return read_entry(path, false);
}

static bool is_ocl_icd(const js *loader)
{
    return js_is(loader, "family", "ocl-icd");
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool reads(const js *loader, const char *name)
{
    return js_has_string(js_get(loader, "variables"), name);
}

static char *default_directory(const js *loader, const char *root)
{
    if (variable("OPENCL_VENDOR_PATH") && reads(loader, "OPENCL_VENDOR_PATH"))
        return xstrdup(variable("OPENCL_VENDOR_PATH"));
    return xformat("%s%s", root, js_text_or(loader, "directory", "/etc/OpenCL/vendors"));
}

char *icd_directory(const js *loader, const char *root)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    const bool ocl_icd = is_ocl_icd(loader);
    if (!vendors || (ocl_icd && !*vendors) || !reads(loader, "OCL_ICD_VENDORS"))
        return default_directory(loader, root);
    /* CUDA's loader joins directory and file without a slash, as its default shows. */
    const bool lacks_slash =
        !ocl_icd && ends_with(js_text(loader, "directory"), "/") && !ends_with(vendors, "/");
    return is_directory(vendors) && !lacks_slash ? xstrdup(vendors) : NULL;
}

static void add_directory(js *entries, const js *loader, const char *directory)
{
    struct list names = {0};
    if (directory)
        directory_list(directory, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (!ends_with(names.items[i], ".icd") ||
            (is_ocl_icd(loader) && equal(names.items[i], ".icd")))
            continue;
        char *path = path_join(directory, names.items[i]);
        js_push(entries, read_entry(path, is_ocl_icd(loader)));
        free(path);
    }
    list_free(&names);
}

static void add_filenames(js *entries)
{
    struct list libraries = {0};
    list_split(&libraries, variable("OCL_ICD_FILENAMES"), ":");
    for (size_t i = 0; i < libraries.count; i++)
        js_push(entries, icd_entry(NULL, libraries.items[i], "OCL_ICD_FILENAMES"));
    list_free(&libraries);
}

/* A colon at the end is harmless. */
static void add_empty_filename(js *entries)
{
    const char *names = variable("OCL_ICD_FILENAMES");
    if (starts_with(names, ":") || contains(names, "::"))
        mark_malformed(js_push(entries, icd_entry(NULL, NULL, "OCL_ICD_FILENAMES")),
                       "it has an empty name before a colon", true);
}

/* OCL_ICD_VENDORS as ocl-icd takes it: a directory, an .icd file or a library. */
static void add_vendors_variable(js *entries, const js *loader, const char *root)
{
    const char *vendors = variable("OCL_ICD_VENDORS");
    if (!vendors)
        return;
    if (is_directory(vendors)) {
        add_directory(entries, loader, vendors);
    } else if (ends_with(vendors, ".icd")) {
        char *directory = default_directory(loader, root);
        char *inside = path_join(directory, vendors);
        js_push(entries, read_entry(!strchr(vendors, '/') && path_exists(inside) ? inside : vendors,
                                    is_ocl_icd(loader)));
        free(inside);
        free(directory);
    } else if (path_exists(vendors) || contains(path_base(vendors), ".so")) {
        js_push(entries, icd_entry(NULL, vendors, "OCL_ICD_VENDORS"));
    }
}

static bool is_listed(const js *entries, const js *entry)
{
    const char *library = js_text(entry, "library");
    JS_EACH (other, entries)
        if (js_is(other, "library", library) && js_is(other, "status", js_text(entry, "status")))
            return true;
    return false;
}

js *icd_discover(const js *loader, const char *root)
{
    const bool ocl_icd = is_ocl_icd(loader);
    js *loaded = js_array();
    js *passed_over = js_array();
    if (!js_is(loader, "family", "vendor")) {
        char *directory = icd_directory(loader, root);
        add_filenames(reads(loader, "OCL_ICD_FILENAMES") ? loaded : passed_over);
        if (reads(loader, "OCL_ICD_FILENAMES"))
            add_empty_filename(loaded);
        add_directory(loaded, loader, directory);
        if (!directory)
            add_vendors_variable(ocl_icd ? loaded : passed_over, loader, root);
        if (!reads(loader, "OPENCL_VENDOR_PATH") && !variable("OCL_ICD_VENDORS"))
            add_directory(passed_over, loader, variable("OPENCL_VENDOR_PATH"));
        free(directory);
    }
    js *drivers = js_array();
    js_extend(drivers, loaded);
    JS_EACH (entry, passed_over) {
        js_set(entry, "visible", js_bool(false));
        if (!is_listed(drivers, entry))
            js_push(drivers, js_share(entry));
    }
    js_free(loaded);
    js_free(passed_over);
    return drivers;
}
