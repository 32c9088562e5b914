/*
 * A small application for the tests of trace. Its arguments are steps, which it takes in order:
 *
 *   text S, source FILE   adds a string to the next program
 *   header NAME FILE      embeds a header in the next compilation
 *   binary FILE, il FILE  makes the next program from that
 *   build OPTIONS, compile OPTIONS, link
 *   link_options OPTIONS  for the links from here on
 *   again                 the next program is the last one built or compiled
 *   input                 the next link takes the last program, or the binary, too
 *   callback              from here on, builds with a callback
 *   in_callback ACTION    which does that too: exit, or release the program
 *   threads N             the next build happens in N threads at once, each with -DTHREAD=n
 *   save FILE             saves the last program's binary
 *   launch N              runs its kernel k(__global int *) N times, and prints the number
 *   many N                builds N programs with a callback, and only then waits for them
 *   enqueue N             as launch, but waits for nothing
 *   queue_with_properties, platforms, abort, trap, system COMMAND
 *   remove FILE, await FILE, chdir DIRECTORY
 *
 * It prints the status of each build.
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST = 32, LARGEST_FILE = 1 << 22 };

static cl_device_id device;
static cl_context context;
static const char *strings[MOST];
static size_t lengths[MOST];
static cl_uint string_count;
static cl_program headers[MOST];
static const char *header_names[MOST];
static cl_uint header_count;
static cl_program objects[MOST];
static cl_uint object_count;
static cl_program made;
static cl_program last;
static const char *link_options = "";
static bool uses_callback;
static const char *callback_action = "";
static long thread_count;
static sem_t called_back;

static const char *read_file(const char *path, size_t *length)
{
    char *bytes = calloc(LARGEST_FILE, 1);
    FILE *file = fopen(path, "rb");
    if (!bytes || !file)
        exit(99);
    *length = fread(bytes, 1, LARGEST_FILE, file);
    fclose(file);
    return bytes;
}

static cl_program next_program(void)
{
    cl_program program =
        made ? made : clCreateProgramWithSource(context, string_count, strings, lengths, NULL);
    made = NULL;
    string_count = 0;
    return program;
}

static void on_built(cl_program program, void *data)
{
    if (strcmp(callback_action, "exit") == 0)
        _exit(0);
    if (strcmp(callback_action, "release") == 0)
        clReleaseProgram(program);
    sem_post(data);
}

static void report(cl_int status)
{
    if (uses_callback && status == CL_SUCCESS)
        sem_wait(&called_back);
    printf("%d\n", status);
    fflush(stdout);
}

static void *build_in_thread(void *options)
{
    cl_program program = clCreateProgramWithSource(context, string_count, strings, lengths, NULL);
    report(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return NULL;
}

static void build_in_threads(const char *options)
{
    static char own_options[MOST][256];
    pthread_t threads[MOST];
    const long count = thread_count;
    for (long i = 0; i < count; i++) {
        snprintf(own_options[i], sizeof own_options[i], "%s -DTHREAD=%ld", options, i);
        pthread_create(&threads[i], NULL, build_in_thread, own_options[i]);
    }
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    thread_count = string_count = 0;
}

static void save(const char *path)
{
    size_t size = 0;
    clGetProgramInfo(last, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size + 1);
    clGetProgramInfo(last, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(binary, 1, size, file) != size || fclose(file) != 0)
        exit(99);
    free(binary);
}

static void launch(long count, bool waits)
{
    enum { BETWEEN_WAITS = 100 };
    const size_t one = 1;
    cl_int number = 0;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof number, &number, NULL);
    cl_kernel kernel = clCreateKernel(last, "k", NULL);
    for (long i = 1; i <= count; i++) {
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
        if (waits && i % BETWEEN_WAITS == 0)
            clFinish(queue);
    }
    if (!waits)
        return;
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, 0, NULL, NULL);
    printf("%d\n", number);
    fflush(stdout);
}

static void build_many(long count)
{
    for (long i = 0; i < count; i++) {
        char text[32];
        snprintf(text, sizeof text, "// %ld;\n", i);
        clBuildProgram(clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, NULL), 1,
                       &device, "", on_built, &called_back);
    }
    clFinish(clCreateCommandQueue(context, device, 0, NULL));
    while (count--)
        sem_wait(&called_back);
}

static void print_platforms(void)
{
    cl_platform_id platforms[MOST];
    cl_uint count = 0;
    clGetPlatformIDs(MOST, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        puts(name);
    }
    fflush(stdout);
}

static bool is(const char *word, const char *step)
{
    return strcmp(word, step) == 0;
}

/* These return the words that are left, or NULL for a step of another kind. */
static char **take_input(char **words)
{
    size_t length = 0;
    if (is(*words, "text") || is(*words, "source")) {
        strings[string_count] = is(*words, "text") ? words[1] : read_file(words[1], &length);
        lengths[string_count++] = length;
    } else if (is(*words, "header")) {
        const char *text = read_file(words[2], &length);
        headers[header_count] = clCreateProgramWithSource(context, 1, &text, &length, NULL);
        header_names[header_count++] = *++words;
    } else if (is(*words, "binary")) {
        const unsigned char *bytes = (const unsigned char *)read_file(words[1], &length);
        made = clCreateProgramWithBinary(context, 1, &device, &length, &bytes, NULL, NULL);
    } else if (is(*words, "il")) {
        const char *bytes = read_file(words[1], &length);
        made = clCreateProgramWithIL(context, bytes, length, NULL);
    } else {
        return NULL;
    }
    return words + 2;
}

static char **take_build(char **words)
{
    void (*callback)(cl_program, void *) = uses_callback ? on_built : NULL;
    void *data = uses_callback ? &called_back : NULL;
    cl_int status = CL_SUCCESS;
    if (is(*words, "build") && thread_count) {
        build_in_threads(words[1]);
    } else if (is(*words, "build")) {
        last = next_program();
        report(clBuildProgram(last, 1, &device, words[1], callback, data));
    } else if (is(*words, "compile")) {
        last = objects[object_count] = next_program();
        report(clCompileProgram(objects[object_count++], 0, NULL, words[1], header_count,
                                header_count ? headers : NULL, header_count ? header_names : NULL,
                                callback, data));
        header_count = 0;
    } else if (is(*words, "link")) {
        last = clLinkProgram(context, 1, &device, link_options, object_count, objects, callback,
                             data, &status);
        object_count = 0;
        report(status);
        return words + 1;
    } else {
        return NULL;
    }
    return words + 2;
}

static char **take_single(char **words)
{
    if (is(*words, "callback"))
        uses_callback = true;
    else if (is(*words, "input"))
        objects[object_count++] = made ? next_program() : last;
    else if (is(*words, "again"))
        made = last;
    else if (is(*words, "platforms"))
        print_platforms();
    else if (is(*words, "queue_with_properties"))
        clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    else if (is(*words, "abort"))
        abort();
    else if (is(*words, "trap"))
        __builtin_trap();
    else
        return NULL;
    return words + 1;
}

static char **take_other(char **words)
{
    if (is(*words, "link_options"))
        link_options = words[1];
    else if (is(*words, "in_callback"))
        callback_action = words[1];
    else if (is(*words, "threads"))
        thread_count = strtol(words[1], NULL, 10) % MOST;
    else if (is(*words, "save"))
        save(words[1]);
    else if (is(*words, "launch") || is(*words, "enqueue"))
        launch(strtol(words[1], NULL, 10), is(*words, "launch"));
    else if (is(*words, "many"))
        build_many(strtol(words[1], NULL, 10));
    else if (is(*words, "system"))
        printf("%d\n", system(words[1])); /* NOLINT(cert-env33-c): a child is what is tested */
    else if (is(*words, "remove"))
        remove(words[1]);
    else if (is(*words, "await"))
        while (access(words[1], F_OK) != 0)
            usleep(1000);
    else if (!is(*words, "chdir") || chdir(words[1]) != 0)
        exit(99);
    return words + 2;
}

int main(int argc, char **argv)
{
    cl_platform_id platform = NULL;
    sem_init(&called_back, 0, 0);
    if (!argc || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 3;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    for (char **words = argv + 1; *words;) {
        char **rest = take_input(words);
        rest = rest ? rest : take_build(words);
        rest = rest ? rest : take_single(words);
        words = rest ? rest : take_other(words);
    }
    return 0;
}
