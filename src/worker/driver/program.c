#include "worker/driver/program.h"

#include "os/clock.h"
#include "os/file.h"
#include "worker/build_directory.h"
#include "worker/driver/fetch.h"

#define LOG_LIMIT (64 * MIB)

static cl_program kept_program;
static js *kept_key;
static const struct device_handles *kept_handles;

static void send_log(cl_program program, cl_device_id device, size_t first_part)
{
    const struct info info = {
        .source = OF_BUILD, .object = program, .code = CL_PROGRAM_BUILD_LOG, .device = device};
    struct text log = {0};
    if (info_fetch(&info, LARGEST_FETCH, &log) == ABSURD_SIZE)
        text_put(&log,
                 "warning: clprobe did not fetch the log: the driver reports an absurd size\n");
    while (log.length && !log.data[log.length - 1])
        text_truncate(&log, log.length - 1);
    if (log.length > LOG_LIMIT) {
        const size_t whole = log.length;
        text_truncate(&log, LOG_LIMIT);
        text_format(&log, "\nwarning: clprobe cut this log of %zu bytes at 64 MiB\n", whole);
    }
    /* Some drivers join the logs of their stages with the terminators left in. */
    for (size_t i = 0; i < log.length; i++)
        if (!log.data[i])
            log.data[i] = '\n';
    js *record = js_object();
    js_set_uint(record, "log", first_part);
    send_record(record, log.data, log.length);
    text_free(&log);
}

static cl_program create_from_source(const struct order *order, cl_context context, const js *parts,
                                     size_t first, size_t count, cl_int *status)
{
    const char **texts = xcalloc(count, sizeof *texts);
    size_t *lengths = xcalloc(count, sizeof *lengths);
    for (size_t i = 0; i < count; i++) {
        texts[i] = order_slice(order, js_at(parts, first + i), &lengths[i]);
        /* A length of 0 means "up to the terminator". */
        if (!lengths[i])
            texts[i] = "";
    }
    cl_program program =
        CALL(clCreateProgramWithSource, context, (cl_uint)count, texts, lengths, status);
    free(texts);
    free(lengths);
    return program;
}

static cl_program create_from_binary(const struct order *order,
                                     const struct device_handles *handles, const char *form,
                                     const js *part, cl_int *status)
{
    size_t length = 0;
    const unsigned char *bytes = (const unsigned char *)order_slice(order, part, &length);
    if (equal(form, "binary"))
        return CALL(clCreateProgramWithBinary, handles->context, 1, &handles->device, &length,
                    &bytes, NULL, status);
    if (equal(form, "il"))
        return CALL(clCreateProgramWithIL, handles->context, bytes, length, status);

    __typeof__(clCreateProgramWithIL) *create = NULL;
    set_function(&create, CALL(clGetExtensionFunctionAddressForPlatform, handles->platform,
                               "clCreateProgramWithILKHR"));
    announce("clCreateProgramWithILKHR", NULL);
    *status = CL_INVALID_OPERATION;
    return create ? create(handles->context, bytes, length, status) : NULL;
}

static bool was_created(cl_program program, cl_int status)
{
    return succeeded(status) && succeeded(program ? CL_SUCCESS : CL_INVALID_PROGRAM);
}

/* Sends the log whatever the status is, and returns the program only if that is good. */
static cl_program send_log_and_check(cl_program program, cl_int status, cl_device_id device,
                                     size_t first_part)
{
    const bool good = was_created(program, status);
    if (program)
        send_log(program, device, first_part);
    if (program && !good)
        CALL(clReleaseProgram, program);
    return good ? program : NULL;
}

static cl_program build_whole(const struct order *order, const struct device_handles *handles,
                              const js *spec)
{
    const js *parts = js_get(spec, "parts");
    cl_int status = CL_SUCCESS;
    cl_program program =
        js_is(spec, "form", "source")
            ? create_from_source(order, handles->context, parts, 0, js_count(parts), &status)
            : create_from_binary(order, handles, js_text(spec, "form"), js_at(parts, 0), &status);
    if (!was_created(program, status))
        return NULL;
    status = CALL(clBuildProgram, program, 1, &handles->device, js_text_or(spec, "options", ""),
                  NULL, NULL);
    return send_log_and_check(program, status, handles->device, 0);
}

static cl_program create_header(cl_context context, const char *path)
{
    struct text content = {0};
    struct text error = {0};
    if (!file_read(path, LOG_LIMIT, &content, &error))
        die("cannot read %s: %s", path, error.data);
    const char *text = text_view(&content);
    cl_program header = CALL(clCreateProgramWithSource, context, 1, &text, &content.length, NULL);
    text_free(&content);
    return header;
}

/* Returns the object if it compiles, and releases it if not. */
static cl_program compile(cl_program object, const struct device_handles *handles, const js *spec,
                          size_t index)
{
    const js *compilation = js_at(js_get(spec, "compilations"), index);
    const js *paths = js_get(compilation, "headers");
    cl_program *headers = xcalloc(js_count(paths), sizeof(cl_program));
    const char **names = xcalloc(js_count(paths), sizeof *names);
    cl_uint count = 0;
    JS_MEMBERS (header, paths) {
        names[count] = header.key;
        headers[count++] = create_header(handles->context, js_as_text(header.value));
    }
    char *options = compilation_options(spec, compilation);
    build_directory_move(spec, compilation);
    const cl_int status = CALL(clCompileProgram, object, 1, &handles->device, options, count,
                               count ? headers : NULL, count ? names : NULL, NULL, NULL);
    object = send_log_and_check(object, status, handles->device, index);
    while (count--)
        if (headers[count])
            CALL(clReleaseProgram, headers[count]);
    free(options);
    free(names);
    free(headers);
    return object;
}

static cl_program make_object(const struct order *order, const struct device_handles *handles,
                              const js *spec, size_t index)
{
    const js *parts = js_get(spec, "parts");
    const js *compilation = js_at(js_get(spec, "compilations"), index);
    const char *form = js_text_or(compilation, "form", "source");
    cl_int status = CL_SUCCESS;
    cl_program object =
        equal(form, "source")
            ? create_from_source(order, handles->context, parts, index, 1, &status)
            : create_from_binary(order, handles, form, js_at(parts, index), &status);
    if (!was_created(object, status))
        return NULL;
    return equal(form, "binary") ? object : compile(object, handles, spec, index);
}

/* Replaces the last so many of the programs by what they link to, which may be NULL. */
static void link_last(const struct device_handles *handles, cl_program *programs, size_t *count,
                      size_t input_count, const char *options)
{
    cl_program *inputs = programs + *count - input_count;
    cl_int status = CL_SUCCESS;
    cl_program linked = CALL(clLinkProgram, handles->context, 1, &handles->device, options,
                             (cl_uint)input_count, inputs, NULL, NULL, &status);
    linked = send_log_and_check(linked, status, handles->device, 0);
    for (size_t i = 0; i < input_count; i++)
        CALL(clReleaseProgram, inputs[i]);
    *inputs = linked;
    *count -= input_count - 1;
}

static bool link_libraries(const struct device_handles *handles, cl_program *programs,
                           size_t *count, const js *compilation)
{
    JS_EACH (library, js_get(compilation, "libraries")) {
        link_last(handles, programs, count, (size_t)js_uint_or(library, "inputs", 1),
                  js_text_or(library, "options", ""));
        if (!programs[*count - 1]) {
            send_field("failed_library", js_share(js_get(library, "options")));
            return false;
        }
    }
    return true;
}

static cl_program compile_and_link(const struct order *order, const struct device_handles *handles,
                                   const js *spec)
{
    const size_t part_count = js_count(js_get(spec, "parts"));
    cl_program *programs = xcalloc(part_count, sizeof(cl_program));
    size_t count = 0;
    bool good = true;
    /* Every file is compiled, as make -k would, so that all errors show at once. */
    for (size_t i = 0; i < part_count; i++) {
        if (good)
            send_field("failed_part", js_uint(i));
        programs[count++] = make_object(order, handles, spec, i);
        good = good && programs[count - 1] &&
               link_libraries(handles, programs, &count, js_at(js_get(spec, "compilations"), i));
    }
    if (good)
        send_field("failed_part", NULL);
    if (good && !js_flag(spec, "compile_only"))
        link_last(handles, programs, &count, count, js_text_or(spec, "link_options", ""));
    cl_program program = good ? programs[0] : NULL;
    for (size_t i = good; i < count; i++)
        if (programs[i])
            CALL(clReleaseProgram, programs[i]);
    free(programs);
    return program;
}

cl_program program_build(const struct order *order, struct device_handles *handles)
{
    const js *spec = js_get(order->fields, "program");
    const js *key = js_get(spec, "key");
    if (key && kept_handles == handles && js_equal(key, kept_key))
        return kept_program;

    build_directory_enter(spec);
    const double started = clock_seconds();
    cl_program program = js_flag(spec, "link") ? compile_and_link(order, handles, spec)
                                               : build_whole(order, handles, spec);
    send_field("build_seconds", js_real(clock_seconds() - started, 4));
    build_directory_leave(spec);

    if (program && key) {
        if (kept_program)
            CALL(clReleaseProgram, kept_program);
        js_free(kept_key);
        kept_program = program;
        kept_key = js_share(key);
        kept_handles = handles;
    }
    return program;
}

void program_done(cl_program program)
{
    if (program != kept_program)
        CALL(clReleaseProgram, program);
}
