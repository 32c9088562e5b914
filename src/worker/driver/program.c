/* Builds programs, and keeps the latest and the lasting ones for reuse. */
#include "os/file.h"
#include "os/system.h"
#include "worker/building.h"
#include "worker/driver/driver.h"

#define LARGEST_HEADER (64 * MIB)

static cl_program kept_program;
static char *kept_key;
static const struct device_handles *kept_handles;
/* From a device and a key to their program. */
static struct map lasting_programs;

static void send_log(cl_program program, cl_device_id device, size_t compilation)
{
    const struct info info = {OF_BUILD, program, CL_PROGRAM_BUILD_LOG, .device = device};
    AUTO(text_free) struct text log = {0};
    if (info_fetch(&info, LARGEST_FETCH, &log) == ABSURD_SIZE)
        text_put(&log,
                 "warning: clprobe did not fetch the log: the driver reports an absurd size\n");
    while (log.length && !log.data[log.length - 1])
        text_truncate(&log, log.length - 1);
    send_build_log(compilation, log.data, log.length);
}

static cl_program create_from_source(const struct order *order, cl_context context,
                                     const struct slice *parts, size_t count, cl_int *status)
{
    AUTO_FREE const char **texts = xcalloc(count, sizeof *texts);
    AUTO_FREE size_t *lengths = xcalloc(count, sizeof *lengths);
    for (size_t i = 0; i < count; i++) {
        texts[i] = order_bytes(order, parts[i], &lengths[i]);
        /* A length of 0 means "up to the terminator". */
        if (!lengths[i])
            texts[i] = "";
    }
    return CALL(clCreateProgramWithSource, context, (cl_uint)count, texts, lengths, status);
}

static cl_program create_from_binary(const struct order *order,
                                     const struct device_handles *handles, enum program_form form,
                                     struct slice part, cl_int *status)
{
    size_t length = 0;
    const unsigned char *bytes = (const unsigned char *)order_bytes(order, part, &length);
    if (form == PROGRAM_BINARY)
        return CALL(clCreateProgramWithBinary, handles->context, 1, &handles->device, &length,
                    &bytes, NULL, status);
    if (form == PROGRAM_IL)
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

/* Sends the log whatever the status is, and returns the program only if the status is good. */
static cl_program send_log_and_check(cl_program program, cl_int status, cl_device_id device,
                                     size_t compilation)
{
    const bool good = was_created(program, status);
    if (program)
        send_log(program, device, compilation);
    if (program && !good)
        CALL(clReleaseProgram, program);
    return good ? program : NULL;
}

/* Only source can have several parts. NULL if the driver refuses them. */
static cl_program create(const struct order *order, const struct device_handles *handles,
                         enum program_form form, const struct slice *parts, size_t count)
{
    cl_int status = CL_SUCCESS;
    cl_program program = form == PROGRAM_SOURCE || !count
                             ? create_from_source(order, handles->context, parts, count, &status)
                             : create_from_binary(order, handles, form, *parts, &status);
    return was_created(program, status) ? program : NULL;
}

static cl_program build_whole(const struct order *order, const struct device_handles *handles)
{
    const struct program_spec *spec = &order->build.program;
    cl_program program = create(order, handles, spec->form, spec->parts, spec->part_count);
    if (!program)
        return NULL;
    const cl_int status = CALL(clBuildProgram, program, 1, &handles->device,
                               string_or(spec->options, ""), NULL, NULL);
    return send_log_and_check(program, status, handles->device, 0);
}

static cl_program create_header(cl_context context, const char *path)
{
    AUTO(text_free) struct text content = {0};
    struct text error = {0};
    if (!file_read(path, LARGEST_HEADER, &content, &error))
        die("cannot read %s: %s", path, error.data);
    const char *text = text_view(&content);
    return CALL(clCreateProgramWithSource, context, 1, &text, &content.length, NULL);
}

/* NULL if the part does not compile. */
static cl_program make_object(const struct order *order, const struct device_handles *handles,
                              size_t index)
{
    const struct program_spec *spec = &order->build.program;
    const struct compilation *compilation = program_spec_compilation(spec, index);
    cl_program object = create(order, handles, compilation->form, &spec->parts[index], 1);
    if (!object || compilation->form == PROGRAM_BINARY)
        return object;
    AUTO_FREE cl_program *headers = xcalloc(map_count(&compilation->headers), sizeof(cl_program));
    AUTO_FREE const char **names = xcalloc(map_count(&compilation->headers), sizeof *names);
    cl_uint count = 0;
    MAP_EACH (header, &compilation->headers) {
        names[count] = header->key;
        headers[count++] = create_header(handles->context, header->text);
    }
    AUTO_FREE char *options = compilation_options(spec, index);
    enter_compilation(spec, index);
    const cl_int status = CALL(clCompileProgram, object, 1, &handles->device, options, count,
                               count ? headers : NULL, count ? names : NULL, NULL, NULL);
    object = send_log_and_check(object, status, handles->device, index);
    while (count--)
        if (headers[count])
            CALL(clReleaseProgram, headers[count]);
    return object;
}

/* Replaces the last so many of the programs by what they link to, which may be NULL. */
static void link_last(const struct device_handles *handles, cl_program *programs, size_t *count,
                      size_t input_count, const char *options)
{
    cl_program *inputs = programs + *count - input_count;
    cl_int status = CL_SUCCESS;
    cl_program linked =
        CALL(clLinkProgram, handles->context, 1, &handles->device, string_or(options, ""),
             (cl_uint)input_count, inputs, NULL, NULL, &status);
    linked = send_log_and_check(linked, status, handles->device, 0);
    for (size_t i = 0; i < input_count; i++)
        CALL(clReleaseProgram, inputs[i]);
    *inputs = linked;
    *count -= input_count - 1;
}

static bool link_libraries(const struct device_handles *handles, cl_program *programs,
                           size_t *count, const struct compilation *compilation)
{
    EACH (library, compilation->libraries, compilation->library_count) {
        link_last(handles, programs, count, library->inputs, library->options);
        if (!programs[*count - 1]) {
            send_answer((struct build_answer){.failed_library = copy_string(library->options)});
            return false;
        }
    }
    return true;
}

static cl_program compile_and_link(const struct order *order, const struct device_handles *handles)
{
    const struct program_spec *spec = &order->build.program;
    AUTO_FREE cl_program *programs = xcalloc(spec->part_count, sizeof(cl_program));
    size_t count = 0;
    bool good = true;
    /* Every file is compiled, as make -k would, so that all errors show at once. */
    for (size_t i = 0; i < spec->part_count; i++) {
        /* A part is named beforehand, since the driver may crash on it. */
        if (good)
            send_answer((struct build_answer){.failed_part = {true, i}});
        programs[count++] = make_object(order, handles, i);
        good = good && programs[count - 1] &&
               link_libraries(handles, programs, &count, program_spec_compilation(spec, i));
    }
    if (good)
        send_answer((struct build_answer){.failed_part = {true, 0}});
    if (good && !spec->compile_only)
        link_last(handles, programs, &count, count, spec->link_options);
    for (size_t i = good; i < count; i++)
        if (programs[i])
            CALL(clReleaseProgram, programs[i]);
    return good ? programs[0] : NULL;
}

cl_program program_build(const struct order *order, struct device_handles *handles)
{
    const struct program_spec *spec = &order->build.program;
    if (kept_handles == handles && equal(spec->key, kept_key))
        return kept_program;
    AUTO_FREE char *name =
        spec->key && spec->is_lasting ? xformat("%p %s", (void *)handles, spec->key) : NULL;
    if (map_has(&lasting_programs, name))
        return map_pointer(&lasting_programs, name);

    build_directory_enter(spec);
    const double started = clock_seconds();
    cl_program program =
        spec->link ? compile_and_link(order, handles) : build_whole(order, handles);
    send_answer((struct build_answer){.seconds = clock_seconds() - started});
    build_directory_leave(spec);

    if (program && name) {
        map_put(&lasting_programs, name)->pointer = program;
    } else if (program && spec->key) {
        if (kept_program)
            CALL(clReleaseProgram, kept_program);
        kept_program = program;
        set_string(&kept_key, spec->key);
        kept_handles = handles;
    }
    return program;
}

void program_done(cl_program program)
{
    MAP_EACH (lasting, &lasting_programs)
        if (lasting->pointer == program)
            return;
    if (program != kept_program)
        CALL(clReleaseProgram, program);
}
