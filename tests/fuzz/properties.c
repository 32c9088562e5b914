#include "fuzz/properties.h"

#include "base/shell.h"
#include "base/unicode.h"
#include "compile/log/log.h"
#include "run/values/value.h"
#include "source/manifest/manifest.h"

#include <stdio.h>

void holds(bool condition, const char *text)
{
    if (!condition) {
        fprintf(stderr, "this does not hold: %s\n", text);
        abort();
    }
}

static void check_prints_safely(const js *value)
{
    struct text printed = {0};
    struct text error = {0};
    js_print(&printed, value, false);
    js *again = js_parse(printed.data, printed.length, &error);
    HOLDS(again && utf8_valid(printed.data, printed.length) && !strchr(printed.data, '\033'));
    js_free(again);
    text_free(&printed);
}

/* Whatever comes before, a later error is found, and no line yields two entries. */
static void check_log(const struct text *input)
{
    char *log = xformat("%s\nend\nend\nend\nx.cl:3:4: error: last\n", text_view(input));
    struct diagnostics diagnostics = {0};
    struct other_lines others = {0};
    log_parse(log, &(struct log_context){0}, &diagnostics, &others);
    bool found = false;
    for (size_t i = 0; i < diagnostics.count; i++)
        found |=
            equal(diagnostics.items[i].message, "last") && diagnostics.items[i].place.column == 4;
    HOLDS(found);
    HOLDS(diagnostics.count + others.kept.count <= line_at(input, input->length) + 4);
    js *lines = js_from_list(&others.kept);
    check_prints_safely(lines);
    js_free(lines);
    diagnostics_free(&diagnostics);
    list_free(&others.kept);
    free(log);
}

/* Quoting any word gives that word back, and splitting anything ends in words or a reason. */
static void check_options(const struct text *input)
{
    struct list words = {0};
    struct text error = {0};
    HOLDS(shell_split(text_view(input), NULL, &words, &error) == !error.length);
    list_free(&words);
    struct text quoted = {0};
    shell_quote(&quoted, text_view(input));
    HOLDS(shell_split(quoted.data, NULL, &words, &error) && words.count == 1 &&
          equal(words.items[0], text_view(input)));
    text_free(&quoted);
    list_free(&words);
    text_free(&error);
}

static void check_variants(const struct manifest_line *line)
{
    struct variants variants = {0};
    size_t count = 1;
    variants_add(&variants, line);
    for (size_t i = 0; i < variants.count; i++)
        count *= variants.choices[i].count;
    HOLDS(count == line->variant_count);
    struct list patterns = {0};
    struct text error = {0};
    variants_pick(&variants, count - 1, &patterns);
    for (size_t i = 0; i < patterns.count; i++)
        HOLDS(pattern_count(patterns.items[i], &error) == 1);
    list_free(&patterns);
    variants_free(&variants);
}

static void check_manifest(const struct text *input)
{
    enum { MOST_VARIANTS = 1000 };
    struct manifest manifest;
    struct text error = {0};
    size_t bad_line = 0;
    const bool good = manifest_parse(&manifest, text_view(input), "", &bad_line, &error);
    HOLDS(good == !error.length && good == !bad_line && bad_line <= line_at(input, input->length));
    for (size_t i = 0; good && i < manifest.count; i++)
        if (manifest.lines[i].variant_count <= MOST_VARIANTS)
            check_variants(&manifest.lines[i]);
    manifest_free(&manifest);
    text_free(&error);

    /* Quoted, any text is one word that stands for itself. */
    struct text line = {0};
    shell_quote(&line, text_view(input));
    char *quoted = text_take(&line);
    if (*quoted == '\'' && strspn(text_view(input), " \t") != 1) {
        HOLDS(manifest_parse(&manifest, quoted, "", &bad_line, &error) && manifest.count == 1);
        const char *pattern = manifest.lines[0].patterns.items[0];
        char *word = pattern_word(pattern);
        HOLDS(manifest.lines[0].variant_count == 1 && !pattern_has_wildcard(pattern) &&
              equal(word, text_view(input)));
        free(word);
        manifest_free(&manifest);
    }
    free(quoted);
}

static void check_source(const struct text *input)
{
    struct text text = {0};
    struct text error = {0};
    struct repairs repairs;
    text_add(&text, input->data, input->length);
    const enum form form = content_form(&text);
    HOLDS(content_clean(&text, &repairs, &error) == !error.length);
    if (form == FORM_SOURCE && !error.length) {
        HOLDS(strlen(text.data) == text.length);
        HOLDS(needs_copy(&repairs) || text.length + (repairs.leading_bom ? 3 : 0) == input->length);
        struct include_scan scan;
        scan_includes(text.data, &scan);
        for (size_t i = 0; i < scan.include_count; i++) {
            const struct directive *directive = &scan.includes[i];
            HOLDS(text.data[directive->start + directive->length] ==
                  (directive->angled ? '>' : '"'));
            HOLDS(directive->line == line_at(&text, directive->start));
        }
        include_scan_free(&scan);
        const size_t lines = line_at(&text, text.length);
        if (unwrap_raw_strings(&text, &repairs, &error))
            HOLDS(line_at(&text, text.length) == lines);
    }
    text_free(&text);
    text_free(&error);
}

/* What the device would hold comes back the same through an .npy file. */
static void check_survives_npy(const struct value *value)
{
    struct text file = {0};
    struct text error = {0};
    struct value again = {0};
    npy_write(value, &file);
    HOLDS(npy_read(&file, &again, &error) && again.count == value->count);
    HOLDS(!again.count || !compare_values(&again, value, NULL, (struct tolerance){0}).count);
    value_free(&again);
    text_free(&file);
}

static void check_value(const struct text *input)
{
    enum { LIMIT = 4096 };
    const struct value_context context = {data_type_named("short3", 6), 1, LIMIT, LIMIT, true};
    struct text error = {0};
    struct value value = {0};
    /* An arbitrary path could name a device, or a pipe that never ends. */
    if (contains(input->data, "@"))
        return;
    HOLDS(value_parse(text_view(input), &context, &value, &error) == !error.length);
    if (!error.length && (value.kind == VALUE_DATA || value.kind == VALUE_IMAGE)) {
        HOLDS(value.count && value.count % value.type.width == 0);
        HOLDS(value_elements(&value) * data_type_size(value.type) <= LIMIT);
        if (value.bytes.length == value.count * value.type.scalar->size)
            check_survives_npy(&value);
        js *numbers = value_into_js(&value);
        check_prints_safely(numbers);
        js_free(numbers);
    }
    value_free(&value);
    text_free(&error);
}

static void check_npy_file(const struct text *file)
{
    struct text error = {0};
    struct value array = {0};
    HOLDS(npy_read(file, &array, &error) == !error.length);
    if (!error.length)
        check_survives_npy(&array);
    value_free(&array);
    text_free(&error);
}

/* As a whole file, and as the header of one, which chance would seldom get to. */
static void check_npy(const struct text *input)
{
    const unsigned char lead[] = {1, 0, input->length & 0xFF, input->length >> 8 & 0xFF};
    struct text file = {0};
    text_put(&file, "\x93NUMPY");
    text_add(&file, lead, sizeof lead);
    text_add(&file, input->data, input->length);
    text_put(&file, "12345678");
    check_npy_file(input);
    check_npy_file(&file);
    text_free(&file);
}

const struct property properties[] = {
    {"log", check_log,
     "\n|\r|a.cl|<kernel>|:|1|99999999999999999999|: |error: |note: |warning|  |^| "
     "<Spelling=|>|\"|\", line |(|)|In file included from |ptxas |[Error] At word No.0: |(file=): "
     "| [-W|]|\033|\xFF"},
    {"options", check_options, " |\n|\r\n|'|\"|\\|#|$|-D|a|=|\xC3"},
    {"manifest", check_manifest, " |\n|\r|'|\"|\\|#|{|{|}|}|,|,|*|[|a.cl|-D"},
    {"source", check_source,
     "R\"(|)\"|%:|line |#|include|define| "
     "|\"|<|>|a.h|\n|\r|\\|//|/*|*/|'|~|\xEF\xBB\xBF|\xFF\xFE|\x95|\x1A|kernel"},
    {"scan", check_scan,
     "kernel void k(|kernel |void |k|Q |(|)|) {|{|}|;|,|int a|*|__attribute__((x))|\n#if "
     "A\n|\n#ifndef "
     "Q\n|\n#elif 0\n|\n#else\n|\n#endif\n|\n#define Q |\n#define Q(k) |KERNEL "
     "|\n|\\\n|/*|//|\"|?\?/"},
    {"value", check_value,
     "zeros:|fill:|iota:|random:|text:|local:|image:|unorm8x4:|snorm16:|sampler|half:|ulong2:|"
     "float4:|char:|1|2|0|-|.|"
     "e|,|:|x|nan|18446744073709551615"},
    {"npy", check_npy,
     "'descr': '<f4', 'fortran_order': False, 'shape': (|'descr': '>i8',|'descr': "
     "'b1'|'fortran_order': True|'shape': (|1,|2,|0,|8|)|4611686018427387904,|~"},
    {"recording", check_recording,
     "a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t|u|v|w|x|y|z|=0\n|=1\n|=2\n|=-1\n|=16\n|=64\n|=4339\n|"
     "=4308\n|=18446744073709551615\n|=9223372036854775808\n|=null\n|=\"\"\n|=\"size\"\n|=[]\n|"
     "=[0]\n|=[{}]\n|=[4294967296,4294967296,2]\n|={}\n|=\n|~"},
    {"clinfo", check_clinfo,
     "Number of platforms  1\n|#DEVICES 0\n|Number of devices  2\n|Platform Name  P\n|"
     "Device Name  D\nDevice Vendor  V\n|[X/0]  CL_DEVICE_NAME  D\n|Max work item dimensions  3\n|"
     "Device Extensions  |Device OpenCL C features  |Max 3D image size  |Device Type  |"
     "Available core IDs (ARM)  |Queue properties\n|Profiling  Yes\n|CL_DEVICE_TYPE |"
     "Device IP (Intel)  |Max work item sizes  |NULL platform behavior\n|ICD loader Name  |"
     "<f:1: get X : error -30>|cl_x |0x400000 (1.0.0)|4x4|0-70, |99999999999999999999|GPU|\n|\r|  |"
     "> |...|~|\xC2\xA0|\033\xFF|{\"online\":[|{\"CL_DEVICE_NAME\":\"D\",|\"platforms\":[|"
     "\"CL_DEVICE_ILS_WITH_VERSION\":{|\"CL_DEVICE_TYPE\":|\"a\":{\"raw\":4}|[null]|}|\""},
    {"report", check_report,
     "a|b|c|d|e|f|g|h|i|j|k|=5\n|=-1\n|=1e999\n|=18446744073709551615\n|=null\n|=true\n|=\n|=x\n|"
     "=%s\033[2J\xFF\n|=3.0\n|=[]\n|={}\n|=[5]\n|=[null,\"x\",[[]],{}]\n|=[{\"name\":1,\"version\":"
     "[]}]\n|"
     "={\"version\":\"1\",\"2d\":5}\n|=crashed\n|=0:0\n"},
};

const size_t property_count = COUNT_OF(properties);
