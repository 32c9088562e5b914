/* Damages a recording in ways that its checks do not catch, so that all of the reader sees it. */
#include "fuzz/properties.h"

#include "base/digest.h"
#include "os/file.h"
#include "os/scratch.h"
#include "replay/pixels.h"
#include "replay/recording.h"

/* Each $ starts a value that the input can replace, and the next $ ends it. # is the digest. */
static const char *const model[] = {
    "{'header':{'format':'clprobe-launches','format_version':$1$,'little_endian':true}}",
    ("{'launch':{'number':$1$,'kernel':$'k'$,'program':$'p'$,'global':$[8,2]$,'local':$[4,1]$,"
     "'arguments':[{'kind':$'memory'$,'size':$32$,'offset':$32$},"
     "{'kind':'memory','memory':$1$,'size':$64$},{'kind':'value','size':$2$,'value':$'01ff'$}],"
     "'memories':[{'size':$64$,'flags':1},{'size':$64$,'flags':4,'image_type':$4337$,"
     "'channel_order':$4277$,'channel_type':$4306$,'extent':$[8,2]$}]}}"),
    ("{'inputs':{'number':$1$,'memories':[{'pieces':[{'at':$0$,'length':$32$,'times':$2$}],"
     "'digest':'#'},${'pieces':[{'at':0,'length':64,'times':1}],'digest':'#'}$]}}"),
    "{'outputs':{'number':$1$,'memories':$[{},{}]$}}",
    "{'end':{'launches':$1$,'data_size':64}}",
};

enum { MEMORY_SIZE = 64, MOST_VALUES = 26 };

static void add_digest(struct text *line)
{
    static const char zeros[MEMORY_SIZE];
    const struct digest chunk = digest_of(zeros, sizeof zeros);
    const struct digest whole = digest_of(chunk.bytes, sizeof chunk.bytes);
    for (size_t i = 0; i < sizeof whole.bytes; i++)
        text_format(line, "%02x", whole.bytes[i]);
}

/* A line of the input such as "c=5" replaces the third value. */
static void spell_index(struct text *index, const struct list *changes)
{
    const char *values[MOST_VALUES] = {0};
    uint64_t check = HASH_START;
    size_t marks = 0;
    EACH (change, changes->items, changes->count)
        if (strchr(*change, '='))
            values[((unsigned char)**change + MOST_VALUES * 4U - 'a') % MOST_VALUES] =
                strchr(*change, '=') + 1;
    EACH (pattern, model, COUNT_OF(model)) {
        AUTO(text_free) struct text line = {0};
        for (const char *at = *pattern; *at; at++) {
            const char *value = values[marks / 2 % MOST_VALUES];
            if (*at == '$' && marks++ % 2 && value)
                text_put(&line, value);
            else if (*at == '#' && !(marks % 2 && value))
                add_digest(&line);
            else if (*at != '$' && !(marks % 2 && value))
                text_char(&line, (char)(*at == '\'' ? '"' : *at));
        }
        recording_add_line(index, &check, line.data, line.length);
    }
}

/* A worker relies on these to stay within its memory. */
static void check_launch(const struct loaded_launch *loaded)
{
    const struct recorded_launch *launch = &loaded->launch;
    HOLDS(launch->kernel && launch->program && launch->global.axes);
    EACH (argument, launch->arguments, launch->argument_count) {
        HOLDS(argument->kind != RECORDED_VALUE || argument->value.length == argument->size);
        if (argument->kind != RECORDED_MEMORY)
            continue;
        HOLDS(argument->memory < launch->memory_count);
        const struct recorded_memory *memory = &launch->memories[argument->memory];
        HOLDS(argument->offset < memory->size && argument->size <= memory->size - argument->offset);
        HOLDS(!loaded->memories[argument->memory].before[argument->offset + argument->size - 1]);
        HOLDS(!memory->image.type || memory->size % range_items(&memory->image.extent) == 0);
    }
}

/* It stands for a recording's data, of which the changed indexes may ask for any part. */
static const char *file_of_zeros(void)
{
    static char *path;
    if (ON_WINDOWS && !is_regular_file(string_or(path, ""))) {
        path = scratch_path(".zeros");
        HOLDS(file_append(path, "", 0) && file_truncate(path, 16 * MIB));
    }
    return string_or(path, "/dev/zero");
}

/* Returns how many launches could be loaded. It takes over the index. */
static size_t read_all(struct text index)
{
    AUTO(recording_close)
    struct recording recording = {xstrdup("index"), xstrdup(file_of_zeros()), index};
    AUTO(text_free) struct text error = {0};
    size_t count = 0;
    bool good = recording_parse(&recording, &error);
    for (size_t number = 1; good && number <= recording.count; number++) {
        AUTO(loaded_launch_free) struct loaded_launch loaded = {0};
        good = recording_load(&recording, number, MIB, &loaded, &error);
        if (good && !loaded.obstacle) {
            check_launch(&loaded);
            count++;
        }
    }
    HOLDS(good == !error.length);
    return count;
}

void check_recording(const struct text *input)
{
    AUTO(list_free) struct list changes = {0};
    struct text as_given = {0};
    struct text changed = {0};
    text_add(&as_given, text_view(input), input->length);
    read_all(as_given);
    list_split(&changes, text_view(input), "\n");
    spell_index(&changed, &changes);
    const size_t count = read_all(changed);
    HOLDS(count == 1 || changes.count);
}
