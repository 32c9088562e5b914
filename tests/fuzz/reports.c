/* Damages a report anywhere, and gives it to the commands that read saved ones. */
#include "base/unicode.h"
#include "cli/commands.h"
#include "device/difference.h"
#include "device/saved.h"
#include "fuzz/properties.h"
#include "model/report.h"
#include "opencl/queries.h"
#include "os/file.h"
#include "os/scratch.h"

#include <stdio.h>
#include <unistd.h>

/* Every part of a report that those commands read, with ' for ". */
static const char whole_report[] =
    "{'format':'clprobe','format_version':1,'partial':false,"
    "'host':{'name':'h','loader':{'name':'l','version':'1','path':'/l'}},"
    "'drivers':[{'icd':'/a.icd','library':'a.so','status':'ok','visible':true,'output':'text'},"
    "{'icd':null,'library':'b.so','status':'crashed','visible':false,'call':'f','detail':'d'},"
    "{'icd':'/c.icd','status':'no_platforms'}],"
    "'findings':[{'code':'driver-crashed','severity':'error','message':'m'}],'requirements':[],"
    "'runs':[{'device':'1:0','kernel':'vecadd','status':'ok','size':4,'kernel_seconds':0.5},"
    "{'device':'1:0','kernel':'k','feature':'fp64','offered':true,'status':'wrong_result',"
    "'stage':'compare','mismatches':[{'argument':'out','count':1,'total':2,"
    "'first':[{'index':0,'actual':1,'expected':2}]}]}],"
    "'platforms':[{'id':'0','driver':0,'name':'P','properties':{'CL_PLATFORM_NAME':'P'},"
    "'errors':{'clGetDeviceIDs':'e'},'devices':[]},"
    "{'id':'1','driver':1,'name':'Q','properties':{},'errors':{},'devices':["
    "{'id':'1:0','name':'D','packed_ip_version':1,'errors':{'CL_DEVICE_PROFILE':'e'},"
    "'image_formats':[{'channel_order':'CL_R','channel_type':'CL_FLOAT','access':{'2d':['read']}}],"
    "'properties':{'CL_DEVICE_NAME':'D','CL_DEVICE_TYPE':['CL_DEVICE_TYPE_GPU'],"
    "'CL_DEVICE_VERSION':'OpenCL 3.0','CL_DRIVER_VERSION':'1.2','CL_DEVICE_GLOBAL_MEM_SIZE':9,"
    "'CL_DEVICE_EXTENSIONS':'cl_khr_fp64','CL_DEVICE_MAX_WORK_ITEM_SIZES':[4,4,4],"
    "'CL_DEVICE_IMAGE_SUPPORT':true,'CL_DEVICE_IP_VERSION_INTEL':'1.0.0',"
    "'CL_DEVICE_EXTENSIONS_WITH_VERSION':[{'name':'cl_khr_fp64','version':'1.0.0'}],"
    "'CL_DEVICE_OPENCL_C_ALL_VERSIONS':[{'name':'OpenCL C','version':'3.0.0'}]}}]}]}";

/* BAD and GOOD stand for the two files, and NAME for the property that was last added. */
static const char *const command_lines[] = {
    "list --from BAD",
    "list --from BAD -v -d gpu -d absent",
    "info --from BAD",
    "info --from BAD -v --all -d 1",
    "info --from BAD --json",
    "info --from BAD --image-formats",
    "info --from BAD --prop NAME",
    "info --from BAD --prop NAME --value",
    "require --from BAD fp64 svm cl_x opencl-c>=2 opencl-c=3.0 type=cpu name=x image_support",
    "require --from BAD --all max_work_item_sizes>9x2 driver_version>2.0 global_mem_size>1G",
    "require --from BAD --json NAME=1",
    "require --from BAD NAME>1",
    "smoke --from BAD -v",
    "diff GOOD BAD",
    "diff --all BAD GOOD",
    "diff -v BAD GOOD BAD",
    "diff --json GOOD GOOD BAD",
};

static js *parse(const char *bytes)
{
    struct text error = {0};
    js *value = js_parse(bytes, strlen(bytes), &error);
    text_free(&error);
    return value;
}

static js *good_report(void)
{
    char *text = xstrdup(whole_report);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    js *report = parse(text);
    free(text);
    HOLDS(report);
    return report;
}

/* Counts down through all members and items, and puts the value at the one that reaches zero. */
static bool replace_at(js *parent, size_t *position, const js *value)
{
    JS_MEMBERS (member, parent) {
        if (!(*position)--) {
            js_set(parent, member.key, js_share(value));
            return true;
        }
        if (replace_at(member.value, position, value))
            return true;
    }
    JS_EACH (item, parent) {
        if (!(*position)--)
            return json_object_array_put_idx(parent, item_index, js_share(value)) == 0;
        if (replace_at(item, position, value))
            return true;
    }
    return false;
}

/* The choice is a place in the report or, past the last one, a property to give to a device. */
static void damage(js *report, uint64_t choice, const js *value, const char **added)
{
    enum { MORE_THAN_ALL_PLACES = 160 };
    size_t position = (size_t)(choice % MORE_THAN_ALL_PLACES);
    if (replace_at(report, &position, value))
        return;
    const struct query *query = &queries[choice / MORE_THAN_ALL_PLACES % query_count];
    const js *platform = js_at(js_get(report, "platforms"), 1);
    js *answers =
        js_get(query->group == GROUP_PLATFORM ? platform : js_at(js_get(platform, "devices"), 0),
               "properties");
    if (js_is_object(answers))
        js_set(answers, query->name, js_share(value));
    *added = query->name;
}

/* Each line is KEY=VALUE. The keys so far choose the place, and a value is JSON or else a string.
 */
static uint64_t damage_by_lines(js *report, const char *text, const char **added)
{
    /* For a line without a value, since chance seldom spells JSON. */
    static const char *const stock[] = {"5",  "-1", "null", "true", "x",
                                        "[]", "{}", "[5]",  "[{}]", "[[null]]"};
    struct list lines = {0};
    uint64_t choice = HASH_START;
    list_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const size_t key = strcspn(lines.items[i], "=");
        choice = hash_bytes(choice, lines.items[i], key + 1);
        const char *spelling =
            lines.items[i][key] ? lines.items[i] + key + 1 : stock[(choice >> 8) % COUNT_OF(stock)];
        /* A number or a word ends only at a delimiter. */
        char *wrapped = xformat("[%s]", spelling);
        js *array = parse(wrapped);
        js *value = js_count(array) ? js_share(js_at(array, 0)) : js_string(spelling);
        damage(report, choice >> 16, value, added);
        js_free(value);
        js_free(array);
        free(wrapped);
    }
    list_free(&lines);
    return choice >> 32;
}

static char *save(const js *report)
{
    char *path = path_join(usual_temporary_directory(), "clprobe-fuzz-XXXXXX");
    const int descriptor = mkstemp(path);
    size_t length = 0;
    const char *bytes = js_serialise(report, &length);
    HOLDS(descriptor >= 0 && write_all(descriptor, bytes, length));
    close(descriptor);
    return path;
}

static void redirect(int out, int err)
{
    fflush(NULL);
    HOLDS(dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0);
}

/* Gives all that the command prints. */
static void run_command(const struct list *words, struct text *printed)
{
    struct options options;
    struct text error = {0};
    HOLDS(options_parse(&options, commands, words, &error));
    FILE *capture = must_exist(tmpfile());
    const int out = dup(STDOUT_FILENO);
    const int err = dup(STDERR_FILENO);
    redirect(fileno(capture), fileno(capture));
    options.command->run(&options);
    redirect(out, err);
    close(out);
    close(err);
    options_free(&options);
    rewind(capture);
    char block[BUFSIZ];
    for (size_t length = 0; (length = fread(block, 1, sizeof block, capture));)
        text_add(printed, block, length);
    fclose(capture);
}

static void check_command(const char *line, const js *bad, const char *name)
{
    js *good = contains(line, "GOOD") ? good_report() : NULL;
    char *const paths[] = {good ? save(good) : NULL, save(bad)};
    js_free(good);
    struct list pattern = {0};
    struct list words = {0};
    list_split(&pattern, line, " ");
    for (size_t i = 0; i < pattern.count; i++) {
        const char *word = pattern.items[i];
        if (starts_with(word, "NAME"))
            list_add_owned(&words, xformat("%s%s", name, word + strlen("NAME")));
        else
            list_add(&words, equal(word, "GOOD") ? paths[0] : equal(word, "BAD") ? paths[1] : word);
    }
    struct text printed = {0};
    run_command(&words, &printed);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i])
            remove(paths[i]);
        free(paths[i]);
    }
    HOLDS(utf8_valid(text_view(&printed), printed.length) && !contains(printed.data, "\033"));
    HOLDS(!contains(printed.data, "(null)") || contains(js_serialise(bad, NULL), "(null)"));
    text_free(&printed);
    list_free(&words);
    list_free(&pattern);
}

static void check_as_whole_file(const struct text *input)
{
    struct text content = {0};
    struct text error = {0};
    text_add(&content, input->data, input->length);
    struct report *report = report_parse(&content, &error);
    HOLDS(!report == (error.length > 0));
    report_free(report);
    text_free(&content);
    text_free(&error);
}

void check_report(const struct text *input)
{
    check_as_whole_file(input);
    js *bad = good_report();
    const char *name = "CL_DEVICE_NAME";
    const uint64_t choice = damage_by_lines(bad, text_view(input), &name);
    check_command(command_lines[choice % COUNT_OF(command_lines)], bad, name);

    /* A report never differs from itself. */
    struct report *damaged = report_decode(bad);
    AUTO(machine_parts_free)
    struct machine_parts parts = machine_parts_of(damaged, (struct comparison_scope){true, true});
    struct report_group group = {0};
    machine_parts_compare(&parts, &parts, &group);
    HOLDS(group.change_count == 0);
    report_free(damaged);
}

static void check_clinfo_text(const struct text *input, const char *start)
{
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text error = {0};
    text_put(&content, start);
    text_add(&content, input->data, input->length);
    struct report *report = report_parse(&content, &error);
    HOLDS(!report == (error.length > 0));
    if (!report)
        return;
    /* What is read must open again once it is saved, and suit every command. */
    AUTO_JS js *document = report_encode(report);
    text_truncate(&content, 0);
    js_print(&content, document, false);
    struct report *again = report_parse(&content, &error);
    HOLDS(again && report_is_from_clinfo(again) == report_is_from_clinfo(report));
    const uint64_t choice = hash_bytes(HASH_START, text_view(input), input->length);
    if (choice % 16 == 0)
        check_command(command_lines[choice / 16 % COUNT_OF(command_lines)], document,
                      "CL_DEVICE_TYPE");
    report_free(again);
    report_free(report);
}

/* The fixed starts lead any input into the middle of a device. */
void check_clinfo(const struct text *input)
{
    check_clinfo_text(input, "");
    check_clinfo_text(input, "Device Name  D\nMax work item dimensions  3\n");
    check_clinfo_text(input, "{\"online\":[{\"CL_DEVICE_NAME\":\"D\",\"CL_DEVICE_VENDOR\":\"V\",");
}
