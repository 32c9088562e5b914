/* The exported launch's data, and the code that sets its arguments, runs it and compares. */
#include "replay/export/parts.h"

#include "replay/pixels.h"

#include <math.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

static const struct recorded_launch *launch_of(const struct export_job *job)
{
    return &job->launch.loaded->launch;
}

/* A NULL name gives the number. */
static void put_constant(struct text *code, const char *name, unsigned value)
{
    if (name)
        text_put(code, name);
    else
        text_format(code, "0x%X", value);
}

/* False for what has no plain literal. */
static bool put_scalar(struct text *code, const char *name, struct data_type type,
                       const struct text *bytes)
{
    const struct scalar_type *scalar = type.scalar;
    if (!scalar || type.width != 1 || scalar->size != bytes->length)
        return false;
    const struct number number = number_load(scalar, bytes->data);
    const bool is_real = scalar->number_class == FLOATING_POINT;
    if (is_real ? scalar->size == 2 || !isfinite(number.real) : number.magnitude > INT64_MAX)
        return false;
    AUTO_JS js *value = number_to_js(scalar, bytes->data);
    AUTO(text_free) struct text digits = {0};
    js_join(&digits, value, "");
    text_format(code, "    const cl_%s %s = %s%s%s;\n", scalar->name, name, digits.data,
                is_real && !strpbrk(digits.data, ".eE") ? ".0" : "",
                is_real && scalar->size == 4 ? "f" : "");
    return true;
}

static void put_value(struct text *code, const char *name, const struct parameter *parameter,
                      const struct text *bytes)
{
    enum { BYTES_PER_LINE = 16 };
    if (put_scalar(code, name, parameter->declared_type, bytes))
        return;
    text_format(code, "    static const unsigned char %s[] = {", name);
    for (size_t i = 0; i < bytes->length; i++)
        text_format(code, "%s0x%02x,", i % BYTES_PER_LINE ? " " : "\n        ",
                    (unsigned char)bytes->data[i]);
    text_put(code, "\n    };\n");
}

static void put_sampler(struct text *code, const char *name, const struct launch_sampler *sampler)
{
    static const char *const modes[] = {"CL_ADDRESS_NONE", "CL_ADDRESS_CLAMP_TO_EDGE",
                                        "CL_ADDRESS_CLAMP", "CL_ADDRESS_REPEAT",
                                        "CL_ADDRESS_MIRRORED_REPEAT"};
    const unsigned mode = sampler->addressing - CL_ADDRESS_NONE;
    text_format(code, "    cl_sampler %s = make_sampler(%s, ", name,
                sampler->normalized ? "CL_TRUE" : "CL_FALSE");
    put_constant(code, mode < COUNT_OF(modes) ? modes[mode] : NULL, sampler->addressing);
    text_format(code, ", %s);\n",
                sampler->filter == CL_FILTER_LINEAR ? "CL_FILTER_LINEAR" : "CL_FILTER_NEAREST");
}

static const char *access_of(const struct recorded_memory *memory)
{
    return memory->image.flags == CL_MEM_READ_ONLY    ? "CL_MEM_READ_ONLY"
           : memory->image.flags == CL_MEM_WRITE_ONLY ? "CL_MEM_WRITE_ONLY"
                                                      : "CL_MEM_READ_WRITE";
}

static void put_image(struct text *code, const struct launch_image *image)
{
    const struct pixel_format format = pixel_format_of(image);
    text_format(code, ",\n        %s, ", image_type_name(image->type));
    put_constant(code, format.order_name, image->channel_order);
    text_put(code, ", ");
    put_constant(code, format.type_name, image->channel_type);
    for (size_t axis = 0; axis < COUNT_OF(image->extent.sizes); axis++)
        text_format(code, ", %zu", range_size(&image->extent, axis));
}

/* The variable of the whole memory, which is the argument's own unless that is only a part of it.
 */
static char *name_of_memory(const struct export_job *job, size_t owner)
{
    AUTO_FREE char *name = export_name_of(job, owner);
    return xformat("%s%s", name,
                   job->launch.bench->plan.parameters[owner].view.length ? "_whole" : "");
}

static void put_memory(struct export_job *job, size_t index, const char *name)
{
    const struct parameter *parameters = job->launch.bench->plan.parameters;
    const struct parameter *parameter = &parameters[index];
    const size_t place = launch_of(job)->arguments[index].memory;
    const struct recorded_memory *memory = &launch_of(job)->memories[place];
    struct text *code = &job->code;
    AUTO_FREE char *whole =
        name_of_memory(job, parameter->owner ? (size_t)(parameter->owner - parameters) : index);
    if (!parameter->owner) {
        AUTO_FREE char *file = xformat("%s.input", whole);
        export_add_file(job, file, job->launch.loaded->memories[place].before, memory->size);
        text_format(code, "    cl_mem %s = make_%s(\"%s\", %zu, %s", whole,
                    memory->image.type ? "image" : "buffer", file, memory->size, access_of(memory));
        if (memory->image.type)
            put_image(code, &memory->image);
        text_put(code, ");\n");
    }
    if (parameter->view.length)
        text_format(code, "    cl_mem %s = make_sub_buffer(%s, %zu, %zu);\n", name, whole,
                    parameter->view.offset, parameter->view.length);
    else if (parameter->owner)
        text_format(code, "    cl_mem %s = %s;\n", name, whole);
}

static void put_argument(struct export_job *job, size_t index)
{
    const struct recorded_argument *argument = &launch_of(job)->arguments[index];
    const struct parameter *parameter = &job->launch.bench->plan.parameters[index];
    struct text *code = &job->code;
    AUTO_FREE char *name = export_name_of(job, index);
    if (argument->kind == RECORDED_NOTHING) {
        text_format(code, "    CHECK(clSetKernelArg(kernel, %zu, %zu, NULL));\n", index,
                    argument->size);
        return;
    }
    if (argument->kind == RECORDED_VALUE)
        put_value(code, name, parameter, &argument->value);
    else if (argument->kind == RECORDED_SAMPLER)
        put_sampler(code, name, &argument->sampler);
    else
        put_memory(job, index, name);
    text_format(code, "    CHECK(clSetKernelArg(kernel, %zu, sizeof %s, &%s));\n", index, name,
                name);
}

/* Returns what to pass for the sizes. */
static const char *put_sizes(struct text *code, const char *name, const struct range *range)
{
    for (size_t i = 0; i < range->axes; i++) {
        if (!i)
            text_format(code, "    const size_t %s[] = {", name);
        text_format(code, "%zu%s", range->sizes[i], i + 1 < range->axes ? ", " : "};\n");
    }
    return range->axes ? name : "NULL";
}

static void put_launch(struct text *code, const struct recorded_launch *launch)
{
    text_char(code, '\n');
    const char *offset = put_sizes(code, "offset", &launch->offset);
    const char *global = put_sizes(code, "global", &launch->global);
    const char *local = put_sizes(code, "local", &launch->local);
    text_format(
        code,
        "    CHECK(clEnqueueNDRangeKernel(queue, kernel, %zu, %s, %s, %s, 0, NULL, NULL));\n"
        "    CHECK(clFinish(queue));\n",
        launch->global.axes, offset, global, local);
}

static void put_numbers(struct text *code, const char *name, const struct yardstick *yardstick)
{
    static const char *const kinds[] = {
        [SIGNED_INTEGER] = "SIGNED", [UNSIGNED_INTEGER] = "UNSIGNED", [FLOATING_POINT] = "REAL"};
    const struct reading *reading = &yardstick->reading;
    text_format(code, "    static const struct number %s_numbers[] = {\n", name);
    for (size_t i = 0; i < reading_count(reading, reading_stride(reading)); i++) {
        const struct read_number number = reading_at(reading, i);
        const bool is_real = number.type->number_class == FLOATING_POINT;
        text_format(
            code,
            "        {.offset = %zu, .kind = %s, .size = %zu, .absolute = %.9g, .relative = %g},\n",
            number.offset, kinds[number.type->number_class], number.type->size,
            yardstick->absolute[number.type - scalar_types], is_real ? yardstick->relative : 0);
    }
    text_put(code, "        {0},\n    };\n");
}

static void put_comparison(struct export_job *job, const struct launch_output *output)
{
    const struct bench *bench = job->launch.bench;
    const struct yardstick yardstick = yardstick_for(
        output, replayed_bytes(job->launch.attempt, output), bench->options.tolerance.relative);
    AUTO_FREE char *name =
        export_name_of(job, (size_t)(output->parameter - bench->plan.parameters));
    AUTO_FREE char *file = xformat("%s.expected", name);
    export_add_file(job, file, output->recorded, output->size);
    put_numbers(&job->code, name, &yardstick);
    text_format(&job->code, "    differences += compare(%s, \"%s\", %zu, %zu, %s_numbers);\n", name,
                file, output->size, reading_stride(&yardstick.reading), name);
}

void export_main(struct export_job *job)
{
    const struct bench *bench = job->launch.bench;
    struct text *code = &job->code;
    text_put(code, "\nint main(int argc, char **argv)\n{\n"
                   "    open_device(argc > 1 ? argv[1] : NULL);\n"
                   "    cl_kernel kernel = make_kernel(build_program(), ");
    put_literal(code, bench->plan.kernel->name);
    text_put(code, ");\n\n");
    for (size_t i = 0; i < launch_of(job)->argument_count; i++)
        put_argument(job, i);
    put_launch(code, launch_of(job));
    if (job->launch.loaded->without_result) {
        text_put(code, "    puts(\"The kernel has run to its end.\");\n    return 0;\n}\n");
        return;
    }
    text_put(code, "\n    size_t differences = 0;\n");
    EACH (output, bench->outputs, bench->output_count)
        put_comparison(job, output);
    text_put(code, "    puts(differences ? \"The result differs from the recording.\"\n"
                   "                     : \"The result agrees with the recording.\");\n"
                   "    return differences ? 1 : 0;\n}\n");
}
