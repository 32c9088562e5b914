/*
 * A small application for the tests of --launches and --profile. Its argument names a scene:
 *
 *   gated N      N launches wait for a user event, and another queue overwrites their result
 *   locked       launches while it holds a lock that an earlier command's callback wants
 *   in_callback  launches from a callback
 *   threads      four threads launch on queues of their own
 *   inspect      prints what it can see of its queues and events
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 10 };

static cl_device_id device;
static cl_context context;
static cl_program program;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t called_back;

/* A kernel that doubles a number and adds one, on a queue of its own. */
struct lane {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem number;
};

static struct lane open_lane(cl_command_queue queue, cl_int start)
{
    struct lane lane = {queue ? queue : clCreateCommandQueue(context, device, 0, NULL),
                        clCreateKernel(program, "grow", NULL),
                        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof start, &start, NULL)};
    clSetKernelArg(lane.kernel, 0, sizeof(cl_mem), &lane.number);
    return lane;
}

static cl_event launch(const struct lane *lane, cl_event after)
{
    const size_t one = 1;
    cl_event event = NULL;
    if (clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &one, NULL, after != NULL,
                               after ? &after : NULL, &event) != CL_SUCCESS)
        exit(99);
    return event;
}

static cl_int result_of(const struct lane *lane)
{
    cl_int number = 0;
    clEnqueueReadBuffer(lane->queue, lane->number, CL_TRUE, 0, sizeof number, &number, 0, NULL,
                        NULL);
    return number;
}

static void gated(long count)
{
    static const cl_int seven = 7;
    const struct lane lane = open_lane(NULL, 1);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event last = gate;
    cl_int seen = 0;
    cl_command_type type = 0;
    for (long i = 0; i < count; i++)
        last = launch(&lane, last);
    clEnqueueReadBuffer(other, lane.number, CL_FALSE, 0, sizeof seen, &seen, 1, &last, NULL);
    clEnqueueWriteBuffer(other, lane.number, CL_FALSE, 0, sizeof seven, &seven, 0, NULL, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(lane.queue);
    clFinish(other);
    clGetEventInfo(last, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    printf("%d %d %s\n", seen, result_of(&lane),
           type == CL_COMMAND_NDRANGE_KERNEL ? "kernel" : "other");
}

static void take_lock(cl_event event, cl_int status, void *data)
{
    (void)event;
    (void)status;
    (void)data;
    sem_post(&called_back);
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

static void launch_again(cl_event event, cl_int status, void *lane)
{
    (void)event;
    (void)status;
    launch(lane, NULL);
    sem_post(&called_back);
}

/* The gate makes sure that the callback runs on one of the driver's threads. */
static void with_callback(void (*callback)(cl_event event, cl_int status, void *lane))
{
    struct lane lane = open_lane(NULL, 1);
    cl_event gate = clCreateUserEvent(context, NULL);
    clSetEventCallback(launch(&lane, gate), CL_COMPLETE, callback, &lane);
    pthread_mutex_lock(&lock);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFlush(lane.queue);
    sem_wait(&called_back);
    launch(&lane, NULL);
    pthread_mutex_unlock(&lock);
    printf("%d\n", result_of(&lane));
}

static void *work(void *lane)
{
    for (int i = 0; i < ROUNDS; i++)
        launch(lane, NULL);
    return NULL;
}

static void threads(void)
{
    pthread_t ids[THREADS];
    struct lane lanes[THREADS];
    for (int i = 0; i < THREADS; i++) {
        lanes[i] = open_lane(NULL, i);
        pthread_create(&ids[i], NULL, work, &lanes[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(ids[i], NULL);
        printf("%d\n", result_of(&lanes[i]));
    }
}

static void inspect_queue(cl_command_queue queue)
{
    const struct lane lane = open_lane(queue, 1);
    cl_queue_properties list[8] = {0};
    cl_ulong value = 0;
    cl_uint counts[2] = {0};
    size_t size = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof value, &value, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    printf("properties %lu, list of %zu bytes with %lu", (unsigned long)value, size,
           (unsigned long)list[1]);

    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event event = launch(&lane, gate);
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof *counts, counts, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    clReleaseCommandQueue(queue);
    printf(", %u holders, profiling %d\n", counts[0],
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof value, &value, NULL));
}

static void inspect(void)
{
    static const cl_queue_properties lists[][3] = {
        {0}, {CL_QUEUE_PROPERTIES, 0}, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}};
    inspect_queue(clCreateCommandQueue(context, device, 0, NULL));
    inspect_queue(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL));
    inspect_queue(clCreateCommandQueueWithProperties(context, device, NULL, NULL));
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        inspect_queue(clCreateCommandQueueWithProperties(context, device, lists[i], NULL));
}

int main(int argc, char **argv)
{
    const char *source = "kernel void grow(global uint *a) { *a = 2 * *a + 1; }";
    const char *scene = argc > 1 ? argv[1] : "";
    cl_platform_id platform = NULL;
    sem_init(&called_back, 0, 0);
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS)
        return 99;
    if (strcmp(scene, "gated") == 0 && argc > 2)
        gated(strtol(argv[2], NULL, 10));
    else if (strcmp(scene, "locked") == 0)
        with_callback(take_lock);
    else if (strcmp(scene, "in_callback") == 0)
        with_callback(launch_again);
    else if (strcmp(scene, "threads") == 0)
        threads();
    else if (strcmp(scene, "inspect") == 0)
        inspect();
    else
        return 99;
    return 0;
}
