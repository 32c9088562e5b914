#include "worker/amd/internal.h"

#include "os/file.h"
#include "os/library.h"
#include "worker/channel.h"

#define ISA_PREFIX "amdgcn-amd-amdhsa--"

/* The library has a type like this one for each kind of object. */
typedef struct comgr_set handle;
typedef int member_visitor(handle key, handle value, void *context);

enum { NODE_STRING = 1, NODE_MAP, NODE_LIST };

/* Each returns 0 for success. */
#define FUNCTIONS(F)                                              \
    F(get_isa_count, size_t *)                                    \
    F(get_isa_name, size_t, const char **)                        \
    F(get_isa_metadata, const char *, handle *)                   \
    F(create_data, int, handle *)                                 \
    F(release_data, handle)                                       \
    F(set_data, handle, size_t, const char *)                     \
    F(set_data_name, handle, const char *)                        \
    F(get_data, handle, size_t *, char *)                         \
    F(get_data_metadata, handle, handle *)                        \
    F(create_data_set, handle *)                                  \
    F(destroy_data_set, handle)                                   \
    F(data_set_add, handle, handle)                               \
    F(action_data_count, handle, int, size_t *)                   \
    F(action_data_get_data, handle, int, size_t, handle *)        \
    F(create_action_info, handle *)                               \
    F(destroy_action_info, handle)                                \
    F(action_info_set_isa_name, handle, const char *)             \
    F(action_info_set_language, handle, int)                      \
    F(action_info_set_option_list, handle, char *const *, size_t) \
    F(action_info_set_logging, handle, bool)                      \
    F(do_action, int, handle, handle, handle)                     \
    F(get_metadata_kind, handle, int *)                           \
    F(get_metadata_string, handle, size_t *, char *)              \
    F(get_metadata_list_size, handle, size_t *)                   \
    F(index_list_metadata, handle, size_t, handle *)              \
    F(iterate_map_metadata, handle, member_visitor *, void *)     \
    F(destroy_metadata, handle)

static struct {
    void (*get_version)(size_t *, size_t *);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name. */
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
    FUNCTIONS(DECLARE)
} comgr;

static bool is_open;
static size_t major_version;
static size_t minor_version;
/* Why the first library that is there does not load. */
static struct text first_failure;
static bool version_3_failed;

static const struct {
    const char *name;
    /* The library's numbers for the action, in versions 2 and 3. */
    int numbers[2];
} actions[] = {
    [COMGR_ADD_HEADERS] = {"AMD_COMGR_ACTION_ADD_PRECOMPILED_HEADERS", {1, 1}},
    [COMGR_COMPILE] = {"AMD_COMGR_ACTION_COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC", {15, 12}},
    [COMGR_ADD_LIBRARIES] = {"AMD_COMGR_ACTION_ADD_DEVICE_LIBRARIES", {3, -1}},
    [COMGR_LINK_BITCODE] = {"AMD_COMGR_ACTION_LINK_BC_TO_BC", {4, 3}},
    [COMGR_GENERATE_CODE] = {"AMD_COMGR_ACTION_CODEGEN_BC_TO_RELOCATABLE", {6, 4}},
    [COMGR_GENERATE_ASSEMBLY] = {"AMD_COMGR_ACTION_CODEGEN_BC_TO_ASSEMBLY", {7, 5}},
    [COMGR_LINK_EXECUTABLE] = {"AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE", {9, 7}},
};

/* For the calls that nothing in a user's program can make fail. */
#define MUST(name, ...) must_succeed(comgr.name(__VA_ARGS__), #name)

static void must_succeed(int status, const char *name)
{
    if (status)
        die("amd_comgr_%s failed with status %d", name, status);
}

static void add_candidates(struct list *names)
{
    /* AMD's graphics driver and its HIP SDK both bring the library. */
    if (ON_WINDOWS) {
        list_split(names, "amd_comgr_3.dll amd_comgr_2.dll amd_comgr.dll", " ");
        return;
    }
    list_add(names, "libamd_comgr.so.3");
    path_glob("", "/opt/rocm/lib/libamd_comgr.so.3", names);
    path_glob("", "/opt/rocm/core-*/lib/libamd_comgr.so.3", names);
    list_add(names, "libamd_comgr.so.2");
    path_glob("", "/opt/rocm/lib/libamd_comgr.so.2", names);
}

static void *load_library(struct text *error)
{
    const char *chosen = variable_value("CLPROBE_COMGR");
    AUTO(list_free) struct list names = {0};
    if (chosen)
        list_add(&names, chosen);
    else
        add_candidates(&names);
    void *library = NULL;
    for (size_t i = 0; !library && i < names.count; i++) {
        const char *name = names.items[i];
        announce("dlopen", name);
        library = library_open(name, LIBRARY_PRIVATE);
        const char *message = library ? NULL : library_error();
        if (message && !first_failure.length &&
            (chosen || library_failure(name, message) != LOAD_ABSENT)) {
            text_put(&first_failure, message);
            version_3_failed = ends_with(name, BY_SYSTEM(".3", "_3.dll"));
        }
    }
    if (!library && first_failure.length)
        fail(error, "cannot load AMD's compiler: %s", first_failure.data);
    else if (!library)
        fail(error, "AMD's compiler, " BY_SYSTEM("lib", "") "amd_comgr, was not found");
    return library;
}

static bool find_functions(void *library, struct text *error)
{
    static const struct {
        const char *name;
        void *place;
    } functions[] = {
#define ROW(name, ...) {"amd_comgr_" #name, &comgr.name},
        ROW(get_version, void) FUNCTIONS(ROW)};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = library_symbol(library, functions[i].name);
        if (!address)
            return fail(error, "the library is not AMD's compiler: it lacks %s", functions[i].name);
        memcpy(functions[i].place, &address, sizeof address);
    }
    return true;
}

bool comgr_open(struct text *error)
{
    if (is_open)
        return true;
    void *library = load_library(error);
    if (!library || !find_functions(library, error))
        return false;
    comgr.get_version(&major_version, &minor_version);
    /* Another major version may number its actions anew. */
    is_open = major_version == 3 || (major_version == 2 && minor_version >= 4);
    return is_open || fail(error, "comgr is of version %zu.%zu, and clprobe knows 2.4 to 3.x",
                           major_version, minor_version);
}

char comgr_code_object_version(void)
{
    return major_version == 2 && minor_version == 4 ? '4' : '5';
}

bool comgr_lowers_printf_late(void)
{
    return major_version == 2 && minor_version == 6;
}

static js *convert(handle node);

static int convert_member(handle key, handle value, void *object)
{
    AUTO_JS js *name = convert(key);
    if (js_as_text(name))
        js_set(object, js_as_text(name), convert(value));
    return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the compiler's own metadata. */
static js *convert(handle node)
{
    int kind = 0;
    size_t size = 0;
    js *value = NULL;
    MUST(get_metadata_kind, node, &kind);
    if (kind == NODE_STRING) {
        MUST(get_metadata_string, node, &size, NULL);
        AUTO_FREE char *string = xcalloc(size + 1, 1);
        MUST(get_metadata_string, node, &size, string);
        value = js_string(string);
    } else if (kind == NODE_MAP) {
        value = js_object();
        MUST(iterate_map_metadata, node, convert_member, value);
    } else if (kind == NODE_LIST) {
        value = js_array();
        MUST(get_metadata_list_size, node, &size);
        for (size_t i = 0; i < size; i++) {
            handle item = {0};
            MUST(index_list_metadata, node, i, &item);
            js_push(value, convert(item));
            MUST(destroy_metadata, item);
        }
    }
    return value;
}

static struct amd_chip decode_chip(const char *name, const js *metadata)
{
    struct amd_chip chip = {xstrdup(name)};
    chip.local_memory.known =
        parse_unsigned(js_text_or(metadata, "LocalMemorySize", ""), &chip.local_memory.value);
    chip.group_limit.known =
        parse_unsigned(js_text_or(metadata, "MaxFlatWorkGroupSize", ""), &chip.group_limit.value);
    return chip;
}

void comgr_describe(struct comgr_facts *facts)
{
    facts->version = xformat("%zu.%zu", major_version, minor_version);
    if (version_3_failed && major_version == 2)
        facts->passed_over = xstrdup(first_failure.data);
    size_t count = 0;
    announce("amd_comgr_get_isa_metadata", NULL);
    MUST(get_isa_count, &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        handle node = {0};
        MUST(get_isa_name, i, &name);
        if (!starts_with(name, ISA_PREFIX) || comgr.get_isa_metadata(name, &node))
            continue;
        AUTO_JS js *metadata = convert(node);
        *APPEND(facts->chips, facts->chip_count) = decode_chip(name + strlen(ISA_PREFIX), metadata);
        MUST(destroy_metadata, node);
    }
}

js *comgr_metadata(struct comgr_set set)
{
    handle data = {0};
    handle node = {0};
    js *metadata = NULL;
    announce("amd_comgr_get_data_metadata", NULL);
    MUST(action_data_get_data, set, COMGR_EXECUTABLE, 0, &data);
    if (!comgr.get_data_metadata(data, &node)) {
        metadata = convert(node);
        MUST(destroy_metadata, node);
    }
    MUST(release_data, data);
    return metadata;
}

struct comgr_set comgr_set_new(void)
{
    handle set = {0};
    MUST(create_data_set, &set);
    return set;
}

void comgr_set_add(struct comgr_set set, enum comgr_kind kind, const char *name, const char *bytes,
                   size_t length)
{
    handle data = {0};
    MUST(create_data, (int)kind, &data);
    /* comgr refuses an empty file. */
    MUST(set_data, data, length ? length : 1, length ? bytes : "\n");
    MUST(set_data_name, data, name);
    MUST(data_set_add, set, data);
    MUST(release_data, data);
}

void comgr_set_read(struct comgr_set set, enum comgr_kind kind, struct text *bytes)
{
    size_t count = 0;
    MUST(action_data_count, set, (int)kind, &count);
    for (size_t i = 0; i < count; i++) {
        handle data = {0};
        size_t size = 0;
        MUST(action_data_get_data, set, (int)kind, i, &data);
        if (!comgr.get_data(data, &size, NULL) && size)
            MUST(get_data, data, &size, text_extend(bytes, size));
        MUST(release_data, data);
    }
}

void comgr_set_write(struct comgr_set set, enum comgr_kind kind, const struct text *bytes)
{
    handle data = {0};
    MUST(action_data_get_data, set, (int)kind, 0, &data);
    MUST(set_data, data, bytes->length, bytes->data);
    MUST(release_data, data);
}

void comgr_set_free(const struct comgr_set *set)
{
    MUST(destroy_data_set, *set);
}

bool comgr_run(const struct comgr_step *step, struct comgr_set input, struct comgr_set output,
               struct text *log)
{
    handle settings = {0};
    AUTO_FREE char *isa = xformat(ISA_PREFIX "%s", step->chip);
    announce_compiler(actions[step->action].name);
    MUST(create_action_info, &settings);
    MUST(action_info_set_isa_name, settings, isa);
    MUST(action_info_set_language, settings, (int)step->language);
    MUST(action_info_set_logging, settings, true);
    if (step->options)
        MUST(action_info_set_option_list, settings, step->options->items, step->options->count);
    const int status =
        comgr.do_action(actions[step->action].numbers[major_version - 2], settings, input, output);
    comgr_set_read(output, COMGR_LOG, log);
    MUST(destroy_action_info, settings);
    return !status;
}
