/* What the installed ocloc is, which chips it knows, and what it says of one. */
#include "os/file.h"
#include "os/library.h"
#include "worker/intel/intel.h"
#include "worker/intel/internal.h"

/* Older releases answer in a file, and newer ones as text only in the log. NULL on failure. */
static char *ask(const char *const *words)
{
    struct ocloc_files outputs = {0};
    struct text log = {0};
    const int code = ocloc_run(words, NULL, &outputs, &log);
    const struct text *source = !log.length && outputs.count ? &outputs.items[0].content : &log;
    char *answer = code ? NULL : xstrdup(text_view(source));
    ocloc_files_free(&outputs);
    text_free(&log);
    return answer;
}

/* The chip's architecture as major * 100 + minor, or 0. */
static uint64_t architecture_of(const char *chip)
{
    /* These stand for several chips, and give an archive. */
    if (starts_with_nocase(chip, "gen") || starts_with_nocase(chip, "xe"))
        return 0;
    char *ids = ask((const char *[]){"ids", chip, NULL});
    const char *at = starts_with(ids, "Matched ids") ? ids + strcspn(ids, "0123456789") : "";
    uint64_t major = 0;
    uint64_t minor = 0;
    const bool good = scan_unsigned(&at, &major) && *at++ == '.' && scan_unsigned(&at, &minor);
    free(ids);
    return good ? major * 100 + minor : 0;
}

/* Only the help lists them in every release. */
static js *list_chips(void)
{
    static const char lead[] = "<device_type> can be:";
    struct ocloc_files outputs = {0};
    struct text help = {0};
    struct list names = {0};
    ocloc_run((const char *[]){"compile", "--help", NULL}, NULL, &outputs, &help);
    const char *found = strstr(text_view(&help), lead);
    const char *start = found ? found + strlen(lead) : "";
    char *line = xstrndup(start, strcspn(start, "\n"));
    list_split(&names, line, ", ");
    js *chips = js_object();
    for (size_t i = 0; i < names.count; i++) {
        const uint64_t architecture = architecture_of(names.items[i]);
        if (architecture)
            js_set_uint(chips, names.items[i], architecture);
    }
    free(line);
    list_free(&names);
    text_free(&help);
    ocloc_files_free(&outputs);
    return chips;
}

/* ocloc loads its front and back ends before it refuses an empty text, which takes no time. */
static bool check_stages(const char *chip, struct text *error)
{
    enum { STAGE_DID_NOT_LOAD = -6 };
    struct ocloc_files inputs = {0};
    struct ocloc_files outputs = {0};
    struct text log = {0};
    ocloc_files_add(&inputs, "empty", "", 1);
    const int code = ocloc_run(
        (const char *[]){"compile", "-file", "empty", "-device", chip, "-options", "-w", NULL},
        &inputs, &outputs, &log);
    if (code == STAGE_DID_NOT_LOAD)
        fail(error, "libocloc cannot load libigc or libigdfcl: %.*s",
             (int)strcspn(text_view(&log), "\n"), text_view(&log));
    text_free(&log);
    ocloc_files_free(&outputs);
    ocloc_files_free(&inputs);
    return code != STAGE_DID_NOT_LOAD;
}

/* Older releases ask for a name that only a package for developers has, so a link supplies it. */
static bool provide_disassembler(const char *link_directory)
{
    static const char *const names[] = {"libiga64.so", "libiga64.so.1", "libiga64.so.2"};
    const char *path = NULL;
    for (size_t i = 0; !path && i < COUNT_OF(names); i++) {
        void *library = library_open(names[i], LIBRARY_PRIVATE);
        path = library ? library_path_of(library, "iga_disassemble") : NULL;
    }
    if (!path)
        return false;
    char *target = path_resolve(path);
    char *link = path_join(link_directory, names[0]);
    const bool linked = make_link(target, link);
    free(link);
    free(target);
    return linked;
}

static bool describe(const struct order *order, struct text *error)
{
    js *chips = list_chips();
    struct js_member first = js_members(chips);
    const bool works = js_next_member(&first)
                           ? check_stages(first.key, error)
                           : fail(error, "this libocloc lists no chips, and may be too old");
    char *version = ask((const char *[]){"query", "OCL_DRIVER_VERSION", NULL});
    send_field("chips", chips);
    send_field("version", version ? js_format("%.*s", (int)strcspn(version, "\n"), version)
                                  : js_string("unknown"));
    send_field("disassembles",
               js_bool(provide_disassembler(js_text_or(order->fields, "link_directory", ""))));
    free(version);
    return works;
}

void serve_ocloc_describe(const struct order *order)
{
    struct text error = {0};
    announce("ocloc", NULL);
    if (!ocloc_load(order->fields, &error) || !describe(order, &error))
        send_field("error", js_string(text_view(&error)));
    text_free(&error);
}

void serve_ocloc_chip(const struct order *order)
{
    static const char *const queries[] = {"CL_DEVICE_EXTENSIONS", "CL_DEVICE_OPENCL_C_FEATURES",
                                          "CL_DEVICE_OPENCL_C_ALL_VERSIONS"};
    const char *chip = js_text_or(order->fields, "chip", "");
    struct text error = {0};
    announce("ocloc", NULL);
    if (!ocloc_load(order->fields, &error))
        die("%s", text_view(&error));
    const uint64_t architecture = architecture_of(chip);
    send_field("architecture", js_uint(architecture));
    for (size_t i = 0; architecture && i < COUNT_OF(queries); i++) {
        char *answer = ask((const char *[]){"query", "-device", chip, queries[i], NULL});
        send_field(queries[i], js_string(answer));
        free(answer);
    }
}
