#include "model/driver.h"

#include "base/path.h"

static const char *const source_names[] = {"file",    "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                           "loader",  "search",          "registry",
                                           "adapter", "package",         "framework"};
static const struct codec source_codec = ENUM_CODEC(source_names, DRIVER_FROM_FILE);

static const char *const problem_names[] = {NULL, "full", "unwritable", "noexec"};
static const struct codec problem_codec = ENUM_CODEC(problem_names, CACHE_IS_SOUND);

static const struct field cache_fields[] = {
    FIELD(struct driver_cache, path, "path", ALWAYS),
    FIELD(struct driver_cache, variable, "variable", ALWAYS),
    FIELD(struct driver_cache, writable, "writable", ALWAYS),
    FIELD_AS(struct driver_cache, problem, "problem", &problem_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct driver_cache, tmpdir_would_do, "tmpdir_would_do", &answer_codec, OMIT_IF_EMPTY),
    {0},
};
const struct codec driver_cache_codec = STRUCT_CODEC(struct driver_cache, cache_fields);

static const struct field cxx_failure_fields[] = {
    FIELD(struct cxx_failure, symptom, "symptom", ALWAYS),
    FIELD_AS(struct cxx_failure, cause, "cause", &code_codec, ALWAYS),
    FIELD(struct cxx_failure, output, "output", ALWAYS),
    {0},
};
const struct codec cxx_failure_codec = STRUCT_CODEC(struct cxx_failure, cxx_failure_fields);

static const struct field runtime_fields[] = {
    FIELD(struct driver, cxx_runtime, "cxx_runtime", ALWAYS), {0}};

static const struct field driver_fields[] = {
    FIELD(struct driver, icd, "icd", ALWAYS),
    FIELD(struct driver, library, "library", ALWAYS),
    FIELD(struct driver, path, "path", ALWAYS),
    FIELD_AS(struct driver, source, "source", &source_codec, ALWAYS),
    FIELD_AS(struct driver, visible, "visible", &answer_codec, OMIT_IF_EMPTY),
    FIELD_INLINE(struct driver, verdict, &verdict_codec),
    FIELD_AS(struct driver, cause, "cause", &code_codec, ALWAYS),
    FIELD(struct driver, output, "output", ALWAYS),
    FIELD(struct driver, hangs_loader, "hangs_loader", OMIT_IF_EMPTY),
    FIELD(struct driver, flaw, "flaw", OMIT_IF_EMPTY),
    FIELD(struct driver, same_as, "same_as", OMIT_IF_EMPTY),
    FIELD(struct driver, with_layers, "with_layers", OMIT_IF_EMPTY),
    FIELD(struct driver, fails_without_layers, "fails_without_layers", OMIT_IF_EMPTY),
    FIELD_GROUP(struct driver, cxx_runtime_is_known, runtime_fields),
    FIELD_POINTER(struct driver, cache, "cache", &driver_cache_codec, OMIT_IF_EMPTY),
    FIELD_POINTER(struct driver, in_cxx, "in_cxx", &cxx_failure_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct driver, selected, "selected", &answer_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec driver_codec = STRUCT_CODEC(struct driver, driver_fields);

static js *encode_drivers(const void *value)
{
    const struct drivers *drivers = value;
    js *part = js_object();
    js *list = js_set(part, "drivers", js_array());
    EACH (driver, drivers->items, drivers->count)
        js_push(list, codec_encode(&driver_codec, *driver));
    return part;
}

static void decode_drivers(void *value, const js *json)
{
    JS_EACH (item, js_get(json, "drivers"))
        codec_decode(&driver_codec, drivers_add(value, xcalloc(1, sizeof(struct driver))), item);
}

static void release_drivers(void *value)
{
    drivers_free(value);
}

const struct codec drivers_codec = {sizeof(struct drivers), .encode = encode_drivers,
                                    decode_drivers, release_drivers};

struct driver *driver_new(const char *icd, const char *library, enum driver_source source)
{
    struct driver *driver = xcalloc(1, sizeof *driver);
    driver->icd = copy_string(icd);
    driver->library = copy_string(library);
    driver->source = source;
    driver->visible = ANSWER_YES;
    return driver;
}

struct driver *driver_stand_in(const char *icd)
{
    struct driver *driver = driver_new(icd, NULL, DRIVER_FROM_LOADER);
    driver->is_stand_in = true;
    return driver;
}

void driver_free(struct driver *driver)
{
    if (!driver)
        return;
    verdict_free(&driver->checkpoint);
    codec_release(&driver_codec, driver);
    free(driver);
}

struct driver *drivers_add(struct drivers *drivers, struct driver *driver)
{
    driver->index = drivers->count;
    return *APPEND(drivers->items, drivers->count) = driver;
}

void drivers_free(struct drivers *drivers)
{
    EACH (driver, drivers->items, drivers->count)
        driver_free(*driver);
    free(drivers->items);
    *drivers = (struct drivers){0};
}

void driver_record_fault(struct driver *driver, const struct verdict *verdict)
{
    verdict_keep_first_fault(&driver->verdict, verdict);
}

const char *driver_label(const struct driver *driver)
{
    const char *name = driver ? string_or(driver->icd, driver->library) : NULL;
    /* A report may come from Windows. */
    if (name && driver->source >= DRIVER_FROM_REGISTRY && strchr(name, '\\'))
        name = strrchr(name, '\\') + 1;
    return name ? path_base(name) : "the OpenCL library";
}

const char *driver_registrar(const struct driver *driver)
{
    const enum driver_source source = driver ? driver->source : DRIVER_FROM_FILE;
    return source == DRIVER_FROM_FILENAMES  ? "OCL_ICD_FILENAMES"
           : source == DRIVER_FROM_REGISTRY ? "the Vendors key"
           : source == DRIVER_FROM_ADAPTER  ? "a display adapter"
           : source == DRIVER_FROM_PACKAGE  ? "Microsoft's compatibility pack"
                                            : driver_label(driver);
}

bool driver_is_icd(const struct driver *driver)
{
    return driver && driver->library && driver->source != DRIVER_FROM_FRAMEWORK;
}

const char *driver_icd(const struct driver *driver)
{
    return driver ? driver->icd : NULL;
}

bool driver_is_stand_in(const struct driver *driver)
{
    return driver && driver->is_stand_in;
}

enum outcome driver_outcome(const struct driver *driver)
{
    return driver ? driver->verdict.outcome : OUTCOME_OK;
}

bool driver_is_visible(const struct driver *driver)
{
    return !driver || driver->visible != ANSWER_NO;
}

bool driver_is_selected(const struct driver *driver)
{
    return driver && driver->selected == ANSWER_YES;
}

bool driver_has_faulted(const struct driver *driver)
{
    return outcome_is_fault(driver_outcome(driver));
}

bool driver_is_sound(const struct driver *driver)
{
    return !driver_has_faulted(driver) && driver_outcome(driver) != OUTCOME_LOAD_FAILED;
}

bool driver_is_layers_victim(const struct driver *driver)
{
    return driver && driver->with_layers;
}

void driver_describe_fault(struct text *text, const struct driver *driver,
                           const struct verdict *fault)
{
    text_format(text, "%s ", driver_label(driver));
    if (driver && driver->icd && driver->library)
        text_format(text, "(%s) ", driver->library);
    if (fault || driver)
        verdict_describe_fault(text, fault ? fault : &driver->verdict);
}
