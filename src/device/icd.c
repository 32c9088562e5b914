/* Finds the registered drivers as a loader would, and those that it would pass over. */
#include "device/loader.h"

#include "os/file.h"
#include "os/library.h"

/* UTF-32, and UTF-16 without a mark, show by zeros among the first four bytes. */
static bool is_wide(const struct text *content)
{
    return utf16_encoding(content) || (content->length >= 4 && memchr(content->data, 0, 4) &&
                                       memcmp(content->data, "\0\0\0", 4) != 0);
}

/* Whether a loader that takes so many bytes for the library's name gets a sound one. */
static bool check_name(const struct text *content, size_t length, struct text *error)
{
    const char *name = text_view(content);
    AUTO_FREE char *path = xstrndup(name, length);
    /* However odd, the name of a file that is there is meant. */
    if (path_has_directory(path) && is_regular_file(path))
        return true;
    if (starts_with(name, UTF8_BOM) || is_wide(content))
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
    if (!saved_text_to_utf8(content, NULL) && is_wide(content))
        return NULL;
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

static struct driver *malformed(struct driver *driver, const char *detail, bool hangs_loader)
{
    verdict_set(&driver->verdict, OUTCOME_LOAD_FAILED, NULL, detail);
    driver->cause = CODE_ICD_MALFORMED;
    driver->hangs_loader = hangs_loader;
    return driver;
}

static struct driver *read_driver(const char *path, bool ocl_icd)
{
    /* Opening a FIFO would wait for ever, as it does in ocl-icd. */
    if (path_exists(path) && !is_regular_file(path))
        return malformed(driver_new(path, NULL, DRIVER_FROM_FILE), "it is not a regular file",
                         ocl_icd && !is_directory(path));
    struct driver *driver = driver_new(path, NULL, DRIVER_FROM_FILE);
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text error = {0};
    if (file_read(path, 16 * MIB, &content, &error) &&
        check_name(&content, name_length(&content, ocl_icd), &error)) {
        driver->library = xstrndup(text_view(&content), name_length(&content, ocl_icd));
        if (!check_name(&content, name_length(&content, false), &error))
            driver->flaw = text_take(&error);
        return driver;
    }
    /* Other loaders than ocl-icd take an empty name for themselves, and wait for their own lock. */
    const bool hangs = !ocl_icd && is_regular_file(path) && !name_length(&content, false) &&
                       file_facts_of(path).size == content.length;
    driver->library = intended_library(&content);
    return malformed(driver, error.data, hangs);
}

struct driver *icd_read(const char *path)
{
    return read_driver(path, false);
}

static char *default_directory(const struct loader *loader, const char *root)
{
    if (variable_value("OPENCL_VENDOR_PATH") && loader_reads(loader, "OPENCL_VENDOR_PATH"))
        return xstrdup(variable_value("OPENCL_VENDOR_PATH"));
    return xformat("%s%s", root, loader_directory(loader));
}

char *icd_directory(const struct loader *loader, const char *root)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    const bool ocl_icd = loader->family == LOADER_OCL_ICD;
    if (!vendors || (ocl_icd && !*vendors) || !loader_reads(loader, "OCL_ICD_VENDORS"))
        return default_directory(loader, root);
    /* CUDA's loader joins directory and file without a slash, as its default shows. */
    const bool lacks_slash =
        !ocl_icd && path_ends_in_separator(loader->directory) && !path_ends_in_separator(vendors);
    return is_directory(vendors) && !lacks_slash ? xstrdup(vendors) : NULL;
}

static void add_directory(struct drivers *drivers, bool ocl_icd, const char *directory)
{
    AUTO(list_free) struct list names = {0};
    if (directory)
        directory_list(directory, &names);
    EACH (name, names.items, names.count) {
        AUTO_FREE char *path = path_join(directory, *name);
        if (ends_with(*name, ".icd") && !(ocl_icd && equal(*name, ".icd")))
            drivers_add(drivers, read_driver(path, ocl_icd));
    }
}

static void add_filenames(struct drivers *drivers, bool is_read)
{
    const char *value = variable_value("OCL_ICD_FILENAMES");
    AUTO(list_free) struct list libraries = {0};
    path_list_split(&libraries, value);
    EACH (library, libraries.items, libraries.count)
        drivers_add(drivers, driver_new(NULL, *library, DRIVER_FROM_FILENAMES));
    /* A separator at the end is harmless. */
    if (is_read && (starts_with(value, PATH_LIST_SEPARATOR) ||
                    contains(value, PATH_LIST_SEPARATOR PATH_LIST_SEPARATOR)))
        drivers_add(drivers, malformed(driver_new(NULL, NULL, DRIVER_FROM_FILENAMES),
                                       "it has an empty name before a colon", true));
}

/* OCL_ICD_VENDORS as ocl-icd takes it: a directory, an .icd file or a library. */
static void add_vendors_variable(struct drivers *drivers, const struct loader *loader,
                                 const char *root)
{
    const char *vendors = variable_value("OCL_ICD_VENDORS");
    const bool ocl_icd = loader->family == LOADER_OCL_ICD;
    if (!vendors)
        return;
    if (is_directory(vendors)) {
        add_directory(drivers, ocl_icd, vendors);
    } else if (ends_with(vendors, ".icd")) {
        AUTO_FREE char *directory = default_directory(loader, root);
        AUTO_FREE char *inside = path_join(directory, vendors);
        const bool is_inside = !path_has_directory(vendors) && path_exists(inside);
        drivers_add(drivers, read_driver(is_inside ? inside : vendors, ocl_icd));
    } else if (path_exists(vendors) || contains(path_base(vendors), LIBRARY_ENDING)) {
        drivers_add(drivers, driver_new(NULL, vendors, DRIVER_FROM_VENDORS));
    }
}

static bool is_listed(const struct drivers *drivers, const struct driver *driver)
{
    EACH (other, drivers->items, drivers->count)
        if (driver->library && equal((*other)->library, driver->library) &&
            (*other)->verdict.outcome == driver->verdict.outcome)
            return true;
    return false;
}

struct drivers icd_discover(const struct loader *loader, const char *root)
{
    struct drivers loaded = {0};
    if (loader->family == LOADER_VENDOR)
        return loaded;
    AUTO(drivers_free) struct drivers passed_over = {0};
    AUTO_FREE char *directory = icd_directory(loader, root);
    const bool ocl_icd = loader->family == LOADER_OCL_ICD;
    const bool reads_filenames = loader_reads(loader, "OCL_ICD_FILENAMES");
    add_filenames(reads_filenames ? &loaded : &passed_over, reads_filenames);
    add_directory(&loaded, ocl_icd, directory);
    if (!directory)
        add_vendors_variable(ocl_icd ? &loaded : &passed_over, loader, root);
    if (!loader_reads(loader, "OPENCL_VENDOR_PATH") && !variable_value("OCL_ICD_VENDORS"))
        add_directory(&passed_over, ocl_icd, variable_value("OPENCL_VENDOR_PATH"));
    EACH (driver, passed_over.items, passed_over.count) {
        if (!is_listed(&loaded, *driver)) {
            drivers_add(&loaded, *driver)->visible = ANSWER_NO;
            *driver = NULL;
        }
    }
    return loaded;
}
