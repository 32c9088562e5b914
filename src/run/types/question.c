#include "run/types/question.h"

#include "device/quirks.h"
#include "run/launch.h"

/* Follows the answer, since a simulated device reports success and computes nothing. */
enum { PROOF_OF_RUNNING = 0xA5 };

void question_name_type(struct text *declarations, const char *type, size_t index)
{
    /* The name is what the preprocessor left, so a later macro must not change it. */
    if (!strchr(type, ' '))
        text_format(declarations, "#undef %s\n", type);
    text_format(declarations, "#define clprobe_type%zu %s\n", index, type);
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
                quirk_of(device, QUIRK_MISLAYS_CONSTANTS) != NULL, question->declarations,
                question->statements, question->answer_size, PROOF_OF_RUNNING);
}

/* The text to extend, or SIZE_MAX. Linked files can each mean another type by one name. */
static size_t part_with_kernel(const struct result *built, const char *kernel_name)
{
    const size_t count = js_count(js_get(built->launchable.program, "parts"));
    if (count == 1 || !js_flag(built->launchable.program, "link"))
        return count - 1;
    const struct kernel *kernel = kernels_find(&built->kernels, kernel_name);
    for (size_t i = 0; kernel && i < size_min(count, built->files.count); i++)
        if (equal(kernel->file, built->files.items[i]))
            return i;
    return SIZE_MAX;
}

/* -w would hide the warnings that a question turns into errors. */
static void drop_silencer(js *program)
{
    char *options = xformat(" %s ", js_text_or(program, "options", ""));
    for (char *at = strstr(options, " -w "); at; at = strstr(at, " -w "))
        memmove(at, at + strlen(" -w"), strlen(at + strlen(" -w")) + 1);
    js_set(program, "options",
           js_format("%.*s", (int)size_max(2, strlen(options)) - 2, options + 1));
    free(options);
}

static js *extended_program(const struct launchable *launchable, size_t extended,
                            const char *addition, struct text *bytes)
{
    js *program = js_object();
    js_merge(program, launchable->program);
    /* Without a key, the worker keeps the user's own program for the launch. */
    js_remove(program, "key");
    drop_silencer(program);
    js *parts = js_set(program, "parts", js_array());
    JS_EACH (original, js_get(launchable->program, "parts")) {
        const size_t start = bytes->length;
        text_add(bytes, text_view(&launchable->bytes) + js_uint_or(original, "offset", 0),
                 (size_t)js_uint_or(original, "length", 0));
        if (original_index == extended)
            text_put(bytes, addition);
        js *part = js_push(parts, js_object());
        js_set_uint(part, "offset", start);
        js_set_uint(part, "length", bytes->length - start);
    }
    return program;
}

static void take_piece(struct launch *launch, size_t argument, size_t at, const char *bytes,
                       size_t length)
{
    (void)argument;
    (void)at;
    text_add(launch->context, bytes, length);
}

/* Gives the compiler's first objection, if it has one. */
static bool check_log(const char *log, const struct result *built, struct text *reason)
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

static bool check_answer(const struct launch *launch, size_t size, struct text *answer,
                         struct text *reason)
{
    const struct job *job = &launch->job;
    if (job->end != JOB_DONE || js_has(job->answer, "error"))
        return fail(reason, "device %s failed in %s: %s", id_of(launch->device.entry),
                    js_text_or(job->answer, "failed_call", job->call ? job->call : JOB_FIRST_STEP),
                    js_text_or(job->answer, "error", job_end_name(job->end)));
    if (answer->length != size + 1 || (unsigned char)answer->data[size] != PROOF_OF_RUNNING)
        return fail(reason, "device %s computed nothing", id_of(launch->device.entry));
    text_truncate(answer, size);
    return true;
}

static bool ask_device(const struct run_plan *plan, const struct runner *runner,
                       const struct question *question, struct text *answer, struct text *reason)
{
    const struct result *built = runner->built;
    if (built->form != FORM_SOURCE)
        return fail(reason, "the program is not source, so no compiler can be asked");
    const size_t part = part_with_kernel(built, plan->kernel->name);
    if (part == SIZE_MAX)
        return fail(reason, "it is not known which of the linked files has the kernel");

    const struct device *device = runner->device;
    struct text addition = {0};
    struct text bytes = {0};
    spell_question(&addition, question, device);
    js *program = extended_program(&built->launchable, part, addition.data, &bytes);
    text_free(&addition);
    struct launch launch;
    launch_init(&launch, plan->probe, device, "clprobe_question", program, bytes.data,
                bytes.length);
    text_free(&bytes);
    launch.on_output = take_piece;
    launch.context = answer;
    launch_set_range(&launch, "global", (const size_t[]){1}, 1);
    js_set(launch_add_argument(&launch, "answer", "buffer", question->answer_size + 1, "", 1),
           "read", js_bool(true));
    launch_submit(&launch);
    /* What becomes of a question is no verdict on the user's run, so the report does not hear. */
    launch.job.on_done = NULL;
    pool_run(plan->probe->pool, ONE_JOB_PER_TEAM);
    const bool good = check_log(js_text_or(launch.entry, "log", ""), built, reason) &&
                      check_answer(&launch, question->answer_size, answer, reason);
    launch_free(&launch);
    return good;
}

enum reply question_ask(const struct run_plan *plan, const struct question *question,
                        struct answers *answers)
{
    *answers = (struct answers){0};
    for (size_t i = 0; i < plan->runner_count; i++) {
        if (!plan->runners[i].kernel)
            continue;
        const size_t slot = answers->devices[0] != NULL;
        answers->devices[slot] = id_of(plan->runners[i].device->entry);
        text_free(&answers->bytes[slot]);
        if (!ask_device(plan, &plan->runners[i], question, &answers->bytes[slot], &answers->reason))
            return REPLY_MISSING;
        if (memcmp(answers->bytes[0].data, answers->bytes[slot].data, question->answer_size) != 0)
            return REPLY_DIVIDED;
    }
    return answers->devices[0] ? REPLY_GIVEN : REPLY_MISSING;
}

void answers_free(struct answers *answers)
{
    text_free(&answers->bytes[0]);
    text_free(&answers->bytes[1]);
    text_free(&answers->reason);
}
