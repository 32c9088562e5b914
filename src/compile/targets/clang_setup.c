/* Sets clang up to build as the compiler of a saved device would. */
#include "compile/targets/internal.h"
#include "device/quirks.h"
#include "model/device.h"
#include "opencl/dialects.h"
#include "opencl/queries.h"
#include "os/file.h"
#include "os/scratch.h"

/* A report is text from elsewhere, and these names go into source and options. */
static void add_name(struct map *names, const char *name)
{
    bool is_identifier = name && *name && !is_digit(*name);
    for (const char *at = name; is_identifier && *at; at++)
        is_identifier = is_identifier_char(*at);
    if (is_identifier)
        map_add(names, name);
}

/* clang refuses one half of such a pair without the other. */
static void add_pair(struct map *names, const char *extension, const char *feature)
{
    if (map_has(names, extension) || map_has(names, feature)) {
        add_name(names, extension);
        add_name(names, feature);
    }
}

/* The set of the device's extensions and features. */
static struct map offered_by(const js *device)
{
    AUTO(list_free) struct list extensions = {0};
    struct map names = {0};
    list_split(&extensions, property_text(device, "CL_DEVICE_EXTENSIONS"), " \t\n");
    for (size_t i = 0; i < extensions.count; i++)
        add_name(&names, extensions.items[i]);
    JS_EACH (feature, property(device, "CL_DEVICE_OPENCL_C_FEATURES"))
        add_name(&names, js_text(feature, "name"));
    add_pair(&names, "cl_khr_fp64", "__opencl_c_fp64");
    add_pair(&names, "cl_khr_3d_image_writes", "__opencl_c_3d_image_writes");
    if (device_can(device, "images") || map_has(&names, "__opencl_c_3d_image_writes"))
        add_name(&names, "__opencl_c_images");
    return names;
}

static void define(struct text *header, const char *name, const char *value)
{
    text_format(header, "#ifndef %s\n#define %s %s\n#endif\n", name, name, value);
}

/* clang gives SPIR every extension that it knows, whatever -cl-ext says. */
static void settle_macros(struct text *header, const struct clang_facts *clang,
                          const struct map *offered)
{
    EACH (macro, clang->macros.items, clang->macros.count)
        if (!map_has(offered, *macro))
            text_format(header,
                        starts_with(*macro, "__opencl_c_")
                            ? "#if __OPENCL_C_VERSION__ >= 300\n#undef %s\n#endif\n"
                            : "#undef %s\n",
                        *macro);
    MAP_EACH (name, offered) {
        const bool is_feature = starts_with(name->key, "__opencl_c_");
        text_put(header, is_feature ? "#if __OPENCL_C_VERSION__ >= 300\n" : "");
        define(header, name->key, "1");
        text_put(header, is_feature ? "#endif\n" : "");
    }
}

static void describe_device(struct text *header, const struct device *model)
{
    const js *device = model->entry;
    const js *little = property(device, "CL_DEVICE_ENDIAN_LITTLE");
    AUTO_FREE char *version =
        xformat("%u", device_version(device) / 100 * 100 + device_version(device) % 100 * 10);
    define(header, "__OPENCL_VERSION__", version);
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

/* Only an embedded device may lack 64-bit integers. */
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

/*
 * Adds to the offers the features that a dialect has without their macros, and returns those. Its
 * header is read whole, which needs images; a kernel that takes an image is refused later.
 */
static struct list add_hidden_features(struct map *offered, const struct dialect *dialect)
{
    AUTO(list_free) struct list features = {0};
    struct list hidden = {0};
    list_split(&features, dialect->hidden_features, " ");
    list_add(&features, "__opencl_c_images");
    EACH (feature, features.items, features.count)
        if (map_add(offered, *feature))
            list_add(&hidden, *feature);
    return hidden;
}

/* Returns the header's path. `offered` has the hidden features too. */
static char *write_header(const struct clang_facts *clang, const struct device *model,
                          const struct map *offered, const struct list *hidden)
{
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    AUTO(text_free) struct text header = {0};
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
    return path;
}

static void set_languages(struct clang_settings *settings, const struct device *model)
{
    static const unsigned versions[] = {100, 101, 102, 200, 300, 301};
    EACH (version, versions, COUNT_OF(versions)) {
        const bool reported = device_takes_language(model->entry, *version);
        if (!reported && (*version > 300 || !quirk_of(model, QUIRK_TAKES_ANY_LANGUAGE)))
            continue;
        char *standard = xformat("CL%u.%u", *version / 100, *version % 100);
        list_add_owned(&settings->standards, standard);
        /* Without -cl-std, OpenCL asks for the highest version 1. */
        if (reported && (*version < 200 || quirk_of(model, QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE)))
            set_string(&settings->standard, standard);
    }
}

static void set_architecture(struct clang_settings *settings, const struct clang_facts *clang,
                             const struct device *model)
{
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    const bool is_narrow = property_uint(model->entry, "CL_DEVICE_ADDRESS_BITS", 64) == 32;
    const char *triple = NULL;
    if (dialect && (!dialect->processors || device_is(model->entry, "GPU")))
        triple = is_narrow ? dialect->triple_32 : dialect->triple_64;
    settings->triple = xstrdup(string_or(triple, is_narrow ? "spir" : "spir64"));
    /* AMD's names go on with modes, as in "gfx90a:xnack-". */
    const char *name = name_of(model->entry);
    AUTO_FREE char *chip = xstrndup(name, strcspn(name, ":"));
    if (triple && has_pattern_for(dialect->processors, chip) && list_has(&clang->processors, chip))
        settings->processor = xstrdup(chip);
}

static char *extension_option(const struct map *offered, const struct dialect *dialect)
{
    AUTO(list_free) struct list words = {0};
    list_add(&words, "-cl-ext=-all");
    MAP_EACH (name, offered)
        list_add(&words, name->key);
    list_split(&words, dialect ? dialect->hidden_pragmas : NULL, " ");
    return list_join(&words, ",+");
}

js *clang_address(const struct clang_facts *clang, const struct device *model)
{
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    AUTO(map_free) struct map offered = offered_by(model->entry);
    AUTO(list_free)
    struct list hidden = dialect ? add_hidden_features(&offered, dialect) : (struct list){0};
    struct clang_settings settings = {
        .path = xstrdup(clang->path),
        .major_version = version_in(clang->version) / 100,
        .platform = xstrdup(name_of(model->platform)),
        .header = write_header(clang, model, &offered, &hidden),
        .extensions = extension_option(&offered, dialect),
        .images = device_can(model->entry, "images"),
        .capability = property_uint(model->entry, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0),
    };
    set_architecture(&settings, clang, model);
    set_languages(&settings, model);
    js *address = order_encode("clang-build", &clang_settings_codec, &settings);
    codec_release(&clang_settings_codec, &settings);
    return address;
}
