#include "compile/targets/clang_setup.h"

#include "device/quirks.h"
#include "model/device.h"
#include "opencl/dialects.h"
#include "opencl/queries.h"
#include "os/file.h"
#include "os/scratch.h"

/* A report is text from elsewhere, and these names go into source and options. */
static void add_name(struct list *names, const char *name)
{
    bool is_identifier = name && *name && !is_digit(*name);
    for (const char *at = name; is_identifier && *at; at++)
        is_identifier = is_identifier_char(*at);
    if (is_identifier)
        list_add_once(names, name);
}

/* clang refuses one half of such a pair without the other. */
static void add_pair(struct list *names, const char *extension, const char *feature)
{
    if (list_has(names, extension) || list_has(names, feature)) {
        add_name(names, extension);
        add_name(names, feature);
    }
}

static struct list offered_by(const js *device)
{
    struct list extensions = {0};
    struct list names = {0};
    list_split(&extensions, property_text(device, "CL_DEVICE_EXTENSIONS"), " \t\n");
    for (size_t i = 0; i < extensions.count; i++)
        add_name(&names, extensions.items[i]);
    JS_EACH (feature, property(device, "CL_DEVICE_OPENCL_C_FEATURES"))
        add_name(&names, js_text(feature, "name"));
    add_pair(&names, "cl_khr_fp64", "__opencl_c_fp64");
    add_pair(&names, "cl_khr_3d_image_writes", "__opencl_c_3d_image_writes");
    if (device_can(device, "images") || list_has(&names, "__opencl_c_3d_image_writes"))
        add_name(&names, "__opencl_c_images");
    list_free(&extensions);
    return names;
}

static void define(struct text *header, const char *name, const char *value)
{
    text_format(header, "#ifndef %s\n#define %s %s\n#endif\n", name, name, value);
}

/* clang gives SPIR every extension that it knows, whatever -cl-ext says. */
static void settle_macros(struct text *header, const js *clang, const struct list *offered)
{
    JS_EACH (macro, js_get(clang, "macros")) {
        const char *name = js_as_text(macro);
        const bool is_feature = starts_with(name, "__opencl_c_");
        if (name && !list_has(offered, name))
            text_format(header,
                        is_feature ? "#if __OPENCL_C_VERSION__ >= 300\n#undef %s\n#endif\n"
                                   : "#undef %s\n",
                        name);
    }
    for (size_t i = 0; i < offered->count; i++) {
        const bool is_feature = starts_with(offered->items[i], "__opencl_c_");
        text_put(header, is_feature ? "#if __OPENCL_C_VERSION__ >= 300\n" : "");
        define(header, offered->items[i], "1");
        text_put(header, is_feature ? "#endif\n" : "");
    }
}

static void describe_device(struct text *header, const struct device *model)
{
    const js *device = model->entry;
    const js *little = property(device, "CL_DEVICE_ENDIAN_LITTLE");
    char *version =
        xformat("%u", device_version(device) / 100 * 100 + device_version(device) % 100 * 10);
    define(header, "__OPENCL_VERSION__", version);
    free(version);
    text_put(header, "#undef __SPIR__\n#undef __SPIR\n#undef __SPIR32__\n#undef __SPIR64__\n#undef "
                     "__IMAGE_SUPPORT__\n");
    if (device_can(device, "images"))
        define(header, "__IMAGE_SUPPORT__", "1");
    if (little && !js_as_bool(little))
        text_put(header, "#undef __ENDIAN_LITTLE__\n");
    if (equal(property_text(device, "CL_DEVICE_PROFILE"), "EMBEDDED_PROFILE"))
        define(header, "__EMBEDDED_PROFILE__", "1");
    text_put(header, "#ifdef __clprobe_as_3_1\n#undef __OPENCL_C_VERSION__\n"
                     "#define __OPENCL_C_VERSION__ 310\n#define CL_VERSION_3_1 310\n#endif\n");
}

/* Only an embedded device may lack them. */
static bool has_64_bit_integers(const js *device)
{
    return !equal(property_text(device, "CL_DEVICE_PROFILE"), "EMBEDDED_PROFILE") ||
           device_has(device, "cles_khr_int64") || device_has(device, "__opencl_c_int64");
}

/* clang always has these types, so each of their names becomes an error. */
static void refuse_64_bit_integers(struct text *header)
{
    static const char *const names[] = {"long", "ulong", "convert_long", "convert_ulong"};
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    text_put(header, "#undef __opencl_c_int64\n#define __NO_INT64 _Pragma(\"GCC error "
                     "\\\"the device has no 64-bit integers\\\"\")\n");
    for (size_t n = 0; n < COUNT_OF(names); n++)
        for (size_t w = 0; w < COUNT_OF(widths); w++)
            text_format(header, "#define %s%s __NO_INT64 %s%s\n", names[n], widths[w], names[n],
                        widths[w]);
}

/* Its header is read whole, which needs images; a kernel that takes one is refused later. */
static void add_hidden_features(struct list *hidden, const struct dialect *dialect,
                                const struct list *offered)
{
    struct list features = {0};
    list_split(&features, dialect->hidden_features, " ");
    list_add(&features, "__opencl_c_images");
    for (size_t i = 0; i < features.count; i++)
        if (!list_has(offered, features.items[i]))
            list_add(hidden, features.items[i]);
    list_free(&features);
}

/* `offered` has the hidden features too. */
static js *write_header(const js *clang, const struct device *model, const struct list *offered,
                        const struct list *hidden)
{
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    struct text header = {0};
    struct text error = {0};
    char *path = scratch_path(".h");
    if (dialect) {
        settle_macros(&header, clang, offered);
        text_put(&header, "#include <opencl-c-base.h>\n");
    } else {
        text_put(&header, "#pragma clang system_header\n");
    }
    settle_macros(&header, clang, offered);
    describe_device(&header, model);
    text_put(&header, dialect ? dialect->header : "");
    for (size_t i = 0; i < hidden->count; i++)
        text_format(&header, "#undef %s\n", hidden->items[i]);
    if (!has_64_bit_integers(model->entry))
        refuse_64_bit_integers(&header);
    if (!file_replace(path, header.data, header.length, &error))
        die("%s", error.data);
    js *result = js_string(path);
    free(path);
    text_free(&header);
    return result;
}

static void set_languages(js *address, const struct device *model)
{
    static const unsigned versions[] = {100, 101, 102, 200, 300, 301};
    js *standards = js_set(address, "standards", js_array());
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const bool reported = device_takes_language(model->entry, versions[i]);
        if (!reported && (versions[i] > 300 || !quirk_of(model, QUIRK_TAKES_ANY_LANGUAGE)))
            continue;
        const js *standard =
            js_push(standards, js_format("CL%u.%u", versions[i] / 100, versions[i] % 100));
        /* Without -cl-std, OpenCL asks for the highest version 1. */
        if (reported && (versions[i] < 200 || quirk_of(model, QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE)))
            js_set(address, "standard", js_share(standard));
    }
}

static void set_architecture(js *address, const js *clang, const struct device *model)
{
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    const bool is_narrow = property_uint(model->entry, "CL_DEVICE_ADDRESS_BITS", 64) == 32;
    /* AMD's names go on with modes, as in "gfx90a:xnack-". */
    const char *name = name_of(model->entry);
    char *chip = xstrndup(name, strcspn(name, ":"));
    const bool names_chip = dialect && has_pattern_for(dialect->processors, chip);
    const char *triple = NULL;
    if (dialect && (!dialect->processors || device_is(model->entry, "GPU")))
        triple = is_narrow ? dialect->triple_32 : dialect->triple_64;
    js_set_text(address, "triple", triple ? triple : is_narrow ? "spir" : "spir64");
    if (triple && names_chip && js_has_string(js_get(clang, "processors"), chip))
        js_set_text(address, "processor", chip);
    js_set_uint(address, "capability",
                property_uint(model->entry, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0));
    free(chip);
}

void clang_set_up(js *address, const js *clang, const struct device *model)
{
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    struct list offered = offered_by(model->entry);
    struct list hidden = {0};
    if (dialect)
        add_hidden_features(&hidden, dialect, &offered);
    list_extend(&offered, &hidden);
    js_set(address, "header", write_header(clang, model, &offered, &hidden));
    list_split(&offered, dialect ? dialect->hidden_pragmas : NULL, " ");
    char *extensions = list_join(&offered, ",+");
    js_set(address, "extensions",
           js_format("-cl-ext=-all%s%s", *extensions ? ",+" : "", extensions));
    js_set_text(address, "op", "clang-build");
    js_set(address, "clang", js_share(clang));
    js_set_text(address, "dialect", name_of(model->platform));
    js_set(address, "images", js_bool(device_can(model->entry, "images")));
    set_architecture(address, clang, model);
    set_languages(address, model);
    free(extensions);
    list_free(&hidden);
    list_free(&offered);
}
