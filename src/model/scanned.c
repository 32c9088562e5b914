#include "model/scanned.h"

#include "base/js_sequence.h"

static const struct field place_fields[] = {
    FIELD(struct scanned_place, file, "file", ALWAYS),
    FIELD(struct scanned_place, line, "line", ALWAYS),
    FIELD(struct scanned_place, signature, "signature", ALWAYS),
    FIELD(struct scanned_place, conditions, "conditions", ALWAYS),
    {0},
};
static const struct codec place_codec = STRUCT_CODEC(struct scanned_place, place_fields);

static const struct field kernel_fields[] = {
    FIELD(struct scanned_kernel, name, "name", ALWAYS),
    FIELD(struct scanned_kernel, name_is_guess, "name_is_guess", OMIT_IF_EMPTY),
    FIELD(struct scanned_kernel, arity, "arity", ALWAYS),
    FIELD_INLINE(struct scanned_kernel, place, &place_codec),
    {0},
};
static const struct codec kernel_codec = STRUCT_CODEC(struct scanned_kernel, kernel_fields);

static const char *const role_names[] = {
    [ROLE_GENERATES] = "generates", [ROLE_NAMES] = "names", [ROLE_UNDEFINED] = "undefined"};
static const struct codec role_codec = ENUM_CODEC(role_names, ROLE_GENERATES);

static const struct field macro_fields[] = {
    FIELD(struct scanned_macro, name, "macro", ALWAYS),
    FIELD_AS(struct scanned_macro, role, "role", &role_codec, ALWAYS),
    FIELD_INLINE(struct scanned_macro, place, &place_codec),
    {0},
};
static const struct codec macro_codec = STRUCT_CODEC(struct scanned_macro, macro_fields);

static js *encode_kernel(const void *kernels, size_t index)
{
    return codec_encode(&kernel_codec, (const struct scanned_kernel *)kernels + index);
}

static js *encode_macro(const void *macros, size_t index)
{
    return codec_encode(&macro_codec, (const struct scanned_macro *)macros + index);
}

static void leave_to_owner(void *items)
{
    (void)items;
}

/* A tree may have a million kernels, so the JSON of each is made only as it is printed. */
static js *encode_scanned(const void *value)
{
    const struct scanned *scanned = value;
    const struct js_sequence kernels = {scanned->kernel_count, encode_kernel, scanned->kernels,
                                        leave_to_owner};
    const struct js_sequence macros = {scanned->macro_count, encode_macro, scanned->macros,
                                       leave_to_owner};
    js *members = js_object();
    if (scanned->was_made) {
        js_set(members, "scanned", js_from_sequence(kernels));
        js_set(members, "scanned_macros", js_from_sequence(macros));
    }
    return members;
}

static void release_scanned(void *value)
{
    struct scanned *scanned = value;
    EACH (kernel, scanned->kernels, scanned->kernel_count)
        codec_release(&kernel_codec, kernel);
    EACH (macro, scanned->macros, scanned->macro_count)
        codec_release(&macro_codec, macro);
    free(scanned->kernels);
    free(scanned->macros);
    list_free(&scanned->searched_files);
}

const struct codec scanned_codec = {sizeof(struct scanned), .encode = encode_scanned,
                                    .release = release_scanned};
