/* What the installed ocloc is, which chips it knows, and what it says of one. */
#include "os/file.h"
#include "os/library.h"
#include "worker/intel/intel.h"
#include "worker/intel/internal.h"

/* Older releases answer in a file, and newer ones as text only in the log. NULL on failure. */
static char *ask(const char *const *words)
{
    AUTO(ocloc_files_free) struct ocloc_files outputs = {0};
    AUTO(text_free) struct text log = {0};
    const int code = ocloc_run(words, NULL, &outputs, &log);
    const struct text *source = !log.length && outputs.count ? &outputs.items[0].content : &log;
    return code ? NULL : xstrdup(text_view(source));
}

/* The chip's architecture as major * 100 + minor, or 0. */
static unsigned architecture_of(const char *chip)
{
    /* These names stand for several chips, and give an archive. */
    if (starts_with_nocase(chip, "gen") || starts_with_nocase(chip, "xe"))
        return 0;
    AUTO_FREE char *ids = ask((const char *[]){"ids", chip, NULL});
    const char *at = starts_with(ids, "Matched ids") ? ids + strcspn(ids, "0123456789") : "";
    uint64_t major = 0;
    uint64_t minor = 0;
    const bool good = scan_unsigned(&at, &major) && *at++ == '.' && scan_unsigned(&at, &minor);
    return good ? (unsigned)(major * 100 + minor) : 0;
}

/* Only the help lists the chips in every release. */
static void list_chips(struct map *chips)
{
    static const char lead[] = "<device_type> can be:";
    AUTO(ocloc_files_free) struct ocloc_files outputs = {0};
    AUTO(text_free) struct text help = {0};
    AUTO(list_free) struct list names = {0};
    ocloc_run((const char *[]){"compile", "--help", NULL}, NULL, &outputs, &help);
    const char *found = strstr(text_view(&help), lead);
    const char *start = found ? found + strlen(lead) : "";
    AUTO_FREE char *line = xstrndup(start, strcspn(start, "\n"));
    list_split(&names, line, ", ");
    EACH (name, names.items, names.count) {
        const unsigned architecture = architecture_of(*name);
        if (architecture)
            map_put(chips, *name)->number = architecture;
    }
}

/* ocloc loads its front and back ends before it refuses an empty text, which takes no time. */
static bool check_stages(const char *chip)
{
    enum { STAGE_DID_NOT_LOAD = -6 };
    AUTO(ocloc_files_free) struct ocloc_files inputs = {0};
    AUTO(ocloc_files_free) struct ocloc_files outputs = {0};
    AUTO(text_free) struct text log = {0};
    ocloc_files_add(&inputs, "empty", "", 1);
    const int code = ocloc_run(
        (const char *[]){"compile", "-file", "empty", "-device", chip, "-options", "-w", NULL},
        &inputs, &outputs, &log);
    return code != STAGE_DID_NOT_LOAD ||
           send_failure("libocloc cannot load libigc or libigdfcl: %.*s",
                        (int)strcspn(text_view(&log), "\n"), text_view(&log));
}

/*
 * Older releases ask for "libiga64.so", a name that only a Linux package for developers has. A link
 * supplies the name, since a copy would not load where the temporary directory is mounted noexec.
 */
static bool provide_disassembler(const char *directory)
{
    static const char *const names[] = {"libiga64.so", "libiga64.so.1", "libiga64.so.2"};
    const char *path = NULL;
    if (ON_WINDOWS)
        return library_open("iga64.dll", LIBRARY_PRIVATE) != NULL;
    for (size_t i = 0; !path && i < COUNT_OF(names); i++) {
        void *library = library_open(names[i], LIBRARY_PRIVATE);
        path = library ? library_path_of(library, "iga_disassemble") : NULL;
    }
    if (!path)
        return false;
    AUTO_FREE char *target = path_resolve(path);
    AUTO_FREE char *link = path_join(directory, names[0]);
    return make_link(target, link);
}

static bool describe(struct ocloc_facts *facts, const char *directory)
{
    list_chips(&facts->chips);
    if (!map_count(&facts->chips))
        return send_failure("this libocloc lists no chips, and may be too old");
    if (!check_stages(map_first(&facts->chips)->key))
        return false;
    AUTO_FREE char *version = ask((const char *[]){"query", "OCL_DRIVER_VERSION", NULL});
    facts->version = version ? xstrndup(version, strcspn(version, "\n")) : xstrdup("unknown");
    facts->disassembles = provide_disassembler(directory);
    return true;
}

void serve_ocloc_describe(const struct order *order)
{
    struct ocloc_settings settings = {0};
    struct ocloc_facts facts = {0};
    if (ocloc_open(order, &settings) && describe(&facts, settings.library_directory))
        send_encoded(&ocloc_facts_codec, &facts);
    codec_release(&ocloc_facts_codec, &facts);
    codec_release(&ocloc_settings_codec, &settings);
}

static char *query_chip(const char *chip, const char *query)
{
    return ask((const char *[]){"query", "-device", chip, query, NULL});
}

void serve_ocloc_chip(const struct order *order)
{
    struct ocloc_settings settings = {0};
    struct ocloc_chip chip = {ocloc_open(order, &settings) ? architecture_of(settings.chip) : 0};
    if (chip.architecture) {
        chip.extensions = query_chip(settings.chip, "CL_DEVICE_EXTENSIONS");
        chip.features = query_chip(settings.chip, "CL_DEVICE_OPENCL_C_FEATURES");
        chip.languages = query_chip(settings.chip, "CL_DEVICE_OPENCL_C_ALL_VERSIONS");
    }
    send_encoded(&ocloc_chip_codec, &chip);
    codec_release(&ocloc_chip_codec, &chip);
    codec_release(&ocloc_settings_codec, &settings);
}
