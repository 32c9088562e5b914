#include "run/types/question.h"

#include "compile/log/log.h"
#include "device/quirks.h"
#include "opencl/build_options.h"
#include "run/launch.h"

/* This byte follows the answer, since a simulated device reports success and computes nothing. */
enum { PROOF_OF_RUNNING = 0xA5 };

void question_name_type(struct question *question, const char *type, size_t index)
{
    /* The name is what the preprocessor left, so a later macro must not change it. */
    if (!strchr(type, ' '))
        text_format(&question->declarations, "#undef %s\n", type);
    text_format(&question->declarations, "#define clprobe_type%zu %s\n", index, type);
}

static void spell_question(struct text *source, const struct question *question,
                           const struct device *device)
{
    /* Two newlines, since the program may end in a backslash. -Werror is not meant for us. */
    text_format(source,
                "\n\n#pragma clang diagnostic ignored \"-Weverything\"\n"
                "#define clprobe_dirty_padding %d\n#define clprobe_mislays_constants %d\n%s\n"
                "__kernel void clprobe_question(__global uchar *clprobe_answer)\n"
                "{\n%s\nclprobe_answer[%zu] = %d;\n}\n",
                quirk_of(device, QUIRK_DIRTY_PADDING) != NULL,
                quirk_of(device, QUIRK_MISLAYS_CONSTANTS) != NULL,
                text_view(&question->declarations), text_view(&question->statements),
                question->answer_size, PROOF_OF_RUNNING);
}

/* The text to extend, or SIZE_MAX. Linked files can each mean another type by one name. */
static size_t part_with_kernel(const struct runner *runner)
{
    const struct program_spec *spec = &runner->built->launchable.spec;
    const struct list *files = &runner->built->build.files;
    if (spec->part_count == 1 || !spec->link)
        return spec->part_count - 1;
    for (size_t i = 0; i < size_min(spec->part_count, files->count); i++)
        if (equal(runner->kernel->file, files->items[i]))
            return i;
    return SIZE_MAX;
}

/* -w would hide the warnings that a question turns into errors. */
static char *without_silencer(const char *string)
{
    AUTO(build_options_free) struct build_options options = build_options_parse(string);
    if (!options_have(string, "-w"))
        return copy_string(string);
    struct text kept = {0};
    EACH (option, options.items, options.count) {
        if (equal(option->name, "-w"))
            continue;
        text_separate(&kept, " ");
        text_put(&kept, option->spelling);
    }
    return text_take(&kept);
}

static void extend_program(struct launch *launch, const struct runner *runner, size_t extended,
                           const struct question *question)
{
    struct program_spec *spec = &launch->order.program;
    struct text *data = &launch->job.data;
    codec_copy(&program_spec_codec, spec, &runner->built->launchable.spec);
    /* Without a key, the worker keeps the user's own program for the launch. */
    set_string(&spec->key, NULL);
    free(spec->options);
    spec->options = without_silencer(runner->built->launchable.spec.options);
    for (size_t i = 0; i < spec->part_count; i++) {
        const size_t start = data->length;
        text_add(data, text_view(&runner->built->launchable.bytes) + spec->parts[i].offset,
                 spec->parts[i].length);
        if (i == extended)
            spell_question(data, question, runner->device);
        spec->parts[i] = (struct slice){start, data->length - start};
    }
}

/* Gives the compiler's first objection, if it has one. */
static bool check_log(const char *log, const struct build *built, struct text *reason)
{
    /* Before version 11, clang's warning has no name by which to make it an error. */
    static const char excess[] = "excess elements";
    struct diagnostics diagnostics = {0};
    struct other_lines others = {0};
    log_parse(log, &(struct log_context){0}, &diagnostics, &others);
    for (size_t i = 0; i < diagnostics.count && !reason->length; i++) {
        const struct diagnostic *said = &diagnostics.items[i];
        if (said->severity == SEVERITY_ERROR ||
            (contains(said->message, excess) && !contains(built->log.data, excess)))
            fail(reason, "the compiler says: %s", said->message);
    }
    diagnostics_free(&diagnostics);
    list_free(&others.kept);
    return !reason->length;
}

static bool check_answer(const struct launch *launch, size_t size, struct text *reason)
{
    const struct run *run = &launch->run;
    const struct text *answer = launch->outputs;
    if (run_is_broken(run))
        return fail(reason, "device %s failed in %s: %s", run->device,
                    string_or(run->verdict.call, JOB_FIRST_STEP),
                    string_or(run->error,
                              outcome_name(launch->job.end == JOB_EXITED ? OUTCOME_EXITED
                                                                         : run->verdict.outcome)));
    return (answer->length == size + 1 && (unsigned char)answer->data[size] == PROOF_OF_RUNNING) ||
           fail(reason, "device %s computed nothing", run->device);
}

static bool ask_device(const struct run_plan *plan, const struct runner *runner,
                       struct question *question, struct text *answer)
{
    struct text *reason = &question->reason;
    if (runner->built->build.form != FORM_SOURCE)
        return fail(reason, "the program is not source, so no compiler can be asked");
    const size_t part = part_with_kernel(runner);
    if (part == SIZE_MAX)
        return fail(reason, "it is not known which of the linked files has the kernel");

    AUTO(launch_free) struct launch launch = {0};
    launch_init(&launch, plan->probe, runner->device, "clprobe_question");
    extend_program(&launch, runner, part, question);
    launch.order.global = (struct range){{1}, 1};
    launch_add_argument(&launch, "answer", ARGUMENT_BUFFER, question->answer_size + 1, "", 1)
        ->read_back = true;
    /* What becomes of a question is no verdict on the driver. */
    launch.is_tentative = true;
    launch_submit(&launch);
    pool_run(plan->probe->pool, ONE_JOB_PER_TEAM);
    if (!check_log(string_or(launch.run.log, ""), &runner->built->build, reason) ||
        !check_answer(&launch, question->answer_size, reason))
        return false;
    text_add(answer, launch.outputs->data, question->answer_size);
    return true;
}

enum reply question_ask(const struct run_plan *plan, struct question *question)
{
    struct text *answers = question->answers;
    EACH (runner, plan->runners, plan->runner_count) {
        if (!runner->kernel)
            continue;
        const size_t slot = question->devices[0] != NULL;
        question->devices[slot] = id_of(runner->device->entry);
        text_free(&answers[slot]);
        if (!ask_device(plan, runner, question, &answers[slot]))
            return REPLY_MISSING;
        if (memcmp(answers[0].data, answers[slot].data, question->answer_size) != 0)
            return REPLY_DIVIDED;
    }
    return question->devices[0] ? REPLY_GIVEN : REPLY_MISSING;
}

void question_free(struct question *question)
{
    text_free(&question->declarations);
    text_free(&question->statements);
    text_free(&question->answers[0]);
    text_free(&question->answers[1]);
    text_free(&question->reason);
}
