/* The core codes for a call whose arguments are wrong. */
#include "opencl/error_tables.h"

const struct error_code argument_errors[] = {
    {-30,
     NULL,
     {"CL_INVALID_VALUE",
      "Some argument is wrong. Nearly every function has this code, so first find out which "
      "call returns it.",
      "A read, write, copy or map goes beyond the end of its buffer or image. A buffer's "
      "sizes and offsets are in bytes.\n"
      "A pointer that is needed is NULL, or a count is 0.\n"
      "Flags contradict each other.\n"
      "A query is unknown to this version of OpenCL, or its answer does not fit the space "
      "given.\n",
      TRACE}},
    {-31,
     NULL,
     {"CL_INVALID_DEVICE_TYPE",
      "The value is no device type. For a valid type that is absent, the code is "
      "CL_DEVICE_NOT_FOUND.",
      "The type is 0 or not initialised.\n"
      "A binding passes 32 bits for cl_device_type, which has 64.\n",
      TRACE}},
    {-32,
     NULL,
     {"CL_INVALID_PLATFORM",
      "The platform is not a valid one, or none was named and the loader did not choose one.",
      "clGetPlatformIDs failed, and its result was used all the same.\n"
      "The platform is NULL, or the context's properties lack CL_CONTEXT_PLATFORM. Only some "
      "loaders then pick a default.\n",
      "clprobe list\n"
      "clprobe doctor\n"}},
    {-33,
     NULL,
     {"CL_INVALID_DEVICE",
      "The device is not a valid one, or does not belong with the call's context or program.",
      "clGetDeviceIDs failed, and its result was used all the same.\n"
      "The context or the program was made for another device.\n"
      "One context is given devices of different platforms.\n",
      TRACE "clprobe list\n"}},
    {-34,
     NULL,
     {"CL_INVALID_CONTEXT",
      "The context is not a valid one, or the call's objects belong to different contexts.",
      "The queue is of one context, and the kernel, a buffer or an event of another.\n"
      "Making the context failed, or it has been released.\n"
      "For sharing with OpenGL: the context was not made from the OpenGL context.\n",
      TRACE}},
    {-35,
     NULL,
     {"CL_INVALID_QUEUE_PROPERTIES",
      "The queue's properties are legal, but the device does not offer them.",
      "The application asks for out-of-order execution, or for a queue on the device. Both "
      "are optional.\n",
      "clprobe info --prop QUEUE\n"}},
    {-36,
     NULL,
     {"CL_INVALID_COMMAND_QUEUE", "The queue is not a valid one.",
      "From clFinish, above all on NVIDIA: an earlier kernel faulted, as by an access outside "
      "its buffers, and the queue was lost with it.\n"
      "On Windows: a kernel outlasted TDR, by default 2 s, and the GPU was reset.\n"
      "Making the queue failed, or it has been released.\n",
      TRACE CHECK_KERNEL}},
    {-37,
     NULL,
     {"CL_INVALID_HOST_PTR",
      "The host pointer and the flags of a new buffer or image do not agree.",
      "A pointer is given without CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR.\n"
      "One of those flags is set and the pointer is NULL, as that of an empty vector may be.\n",
      TRACE}},
    {-38,
     NULL,
     {"CL_INVALID_MEM_OBJECT", "The buffer or image is not a valid one.",
      "Making it failed, or it has been released.\n"
      "clSetKernelArg is given the cl_mem, or the host's data, and not the address of the "
      "cl_mem.\n"
      "A buffer is given where an image is needed, or the reverse.\n",
      TRACE}},
    {-39,
     NULL,
     {"CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "The image format is NULL, or is not a legal one.",
      "The channel order and the channel type do not go together. CL_RGB, for one, takes only "
      "packed types such as CL_UNORM_SHORT_565.\n"
      "For an image made from a buffer: the row pitch or the buffer's address is not aligned "
      "as the device needs.\n",
      "clprobe info --image-formats\n" TRACE}},
    {-40,
     NULL,
     {"CL_INVALID_IMAGE_SIZE", "The device cannot have an image of these dimensions.",
      "The width, height, depth or number of layers is over the device's limit, or is 0.\n"
      "A row or slice pitch does not fit the dimensions.\n",
      "clprobe info --prop IMAGE\n" TRACE}},
    {-41,
     NULL,
     {"CL_INVALID_SAMPLER", "The sampler is not a valid one.",
      "Making it failed, or it has been released.\n"
      "A sampler_t parameter is given something other than the address of a cl_sampler.\n",
      TRACE}},
    {-42,
     NULL,
     {"CL_INVALID_BINARY", "The driver does not accept this program binary.",
      "It was made for another device or driver version, as when an application's cache "
      "outlives a driver update. Clear that cache.\n"
      "The file is cut short, or was read or written as text.\n"
      "It is SPIR-V, which goes to clCreateProgramWithIL.\n",
      TRACE}},
    {-43,
     NULL,
     {"CL_INVALID_BUILD_OPTIONS", "clBuildProgram does not accept the option string.",
      "An option is another vendor's, such as -cl-nv-verbose, or a C compiler's, such as -O3.\n"
      "-cl-std names a version that the device lacks.\n"
      "A path or a macro's value has a space, and is split there.\n",
      TRACE "clprobe info --prop OPENCL_C\n"}},
    {-44,
     NULL,
     {"CL_INVALID_PROGRAM", "The program is not a valid one.",
      "Making it failed, or it has been released.\n", TRACE}},
    {-45,
     NULL,
     {"CL_INVALID_PROGRAM_EXECUTABLE",
      "The program has not been built successfully for this device.",
      "clBuildProgram failed, and its result was not checked.\n"
      "It was never called. A program made from a binary needs it too.\n"
      "The program was built for one device, and the queue is on another.\n",
      TRACE}},
    {-46,
     NULL,
     {"CL_INVALID_KERNEL_NAME", "The built program has no kernel of that name.",
      "The name is misspelt, or the function lacks __kernel.\n"
      "The kernel is under an #if that is false with these options or on this device.\n"
      "The source that the driver got is empty or cut short.\n",
      "clprobe kernels FILE.cl\n" TRACE}},
    {-47,
     NULL,
     {"CL_INVALID_KERNEL_DEFINITION",
      "The kernel has different parameters on the different devices for which the program was "
      "built.",
      "An #if makes a parameter depend on the device, as when a type is double on one and "
      "float on another.\n",
      "clprobe kernels -d all FILE.cl\n"}},
    {-48,
     NULL,
     {"CL_INVALID_KERNEL", "The kernel is not a valid one.",
      "clCreateKernel failed and its result was not checked, often after a failed build.\n"
      "The kernel has been released.\n",
      TRACE}},
    {-49,
     NULL,
     {"CL_INVALID_ARG_INDEX", "The kernel has no parameter with that index.",
      "The application counts from 1, and OpenCL from 0.\n"
      "The application and the kernel's source disagree on the parameters, after an edit or "
      "through an #if.\n",
      "clprobe kernels FILE.cl\n" TRACE}},
    {-50,
     NULL,
     {"CL_INVALID_ARG_VALUE", "The value does not suit this parameter of the kernel.",
      "A __local parameter is given a pointer. It takes a size and NULL.\n"
      "A parameter that is passed by value is given NULL.\n"
      "A write-only image is given to a read_only parameter, or the reverse.\n",
      TRACE "clprobe kernels FILE.cl\n"}},
    {-51,
     NULL,
     {"CL_INVALID_ARG_SIZE",
      "The size given to clSetKernelArg is not that of the parameter's type.",
      "The host's type is wider or narrower: size_t or long for int, or double for float.\n"
      "For a buffer, the size of its data is given, and not sizeof(cl_mem).\n"
      "A structure is laid out differently on the host, or a float3 is given 12 bytes and not "
      "16.\n"
      "A __local parameter is given the size 0.\n",
      TRACE "clprobe kernels FILE.cl\n"}},
    {-52,
     NULL,
     {"CL_INVALID_KERNEL_ARGS", "The kernel was launched before all its arguments were set.",
      "An index was left out, such as that of a __local parameter or of one that was added "
      "later.\n"
      "A clSetKernelArg failed, and its result was not checked.\n",
      TRACE "clprobe kernels FILE.cl\n"}},
    {-53,
     NULL,
     {"CL_INVALID_WORK_DIMENSION",
      "The launch has 0 dimensions, or more than the device allows, which is usually 3.",
      "The number of work-items is given as work_dim.\n", TRACE}},
    {-54,
     NULL,
     {"CL_INVALID_WORK_GROUP_SIZE",
      "The local size is not allowed for this kernel, device and global size.",
      "The global size is not a multiple of the local size. Round it up, and have the kernel "
      "skip the extra work-items.\n"
      "The product of the local sizes is over the device's limit, or over the kernel's own, "
      "which may be lower.\n"
      "The local size differs from the kernel's reqd_work_group_size.\n",
      TRACE "clprobe kernels --resources FILE.cl\n"}},
    {-55,
     NULL,
     {"CL_INVALID_WORK_ITEM_SIZE", "The local size is over the device's limit in one dimension.",
      "The sizes were chosen for another device. The third dimension's limit is often much "
      "lower than the others.\n",
      "clprobe info --prop MAX_WORK_ITEM_SIZES\n" TRACE}},
    {-56,
     NULL,
     {"CL_INVALID_GLOBAL_OFFSET", "The launch's global offset is not allowed.",
      "The offset plus the global size overflows the device's size_t, as after a negative "
      "number.\n"
      "The device has OpenCL 1.0, where the offset must be NULL.\n",
      TRACE}},
    {-57,
     NULL,
     {"CL_INVALID_EVENT_WAIT_LIST", "The list of events to wait for is malformed.",
      "The count is 0 and the list is not NULL, or the reverse.\n"
      "An event has been released, or was never set because its command failed to enqueue.\n",
      TRACE}},
    {-58,
     NULL,
     {"CL_INVALID_EVENT", "The event is not a valid one.",
      "It has been released, or was never set because its command failed to enqueue.\n"
      "clSetUserEventStatus is given an event that is no user event.\n",
      TRACE}},
    {-59,
     NULL,
     {"CL_INVALID_OPERATION",
      "The call is not allowed on this device, or with its objects in their present state.",
      "It uses an optional feature that the device lacks, such as images, SVM, pipes or "
      "SPIR-V.\n"
      "A program is built again while it still has kernels.\n"
      "The host reads, writes or maps a buffer whose CL_MEM_HOST_ flags forbid that.\n",
      TRACE "clprobe info\n"}},
    {-60,
     NULL,
     {"CL_INVALID_GL_OBJECT",
      "The OpenGL object cannot be shared, or the memory object was not made from one.",
      "The buffer has no storage yet, or the texture is incomplete.\n"
      "The object is of another kind, or of another OpenGL context.\n",
      TRACE "clprobe require cl_khr_gl_sharing\n"}},
    {-61,
     NULL,
     {"CL_INVALID_BUFFER_SIZE",
      "The buffer's size is 0, or more than the device allows for one buffer.",
      "The input is empty.\n"
      "The size is over CL_DEVICE_MAX_MEM_ALLOC_SIZE, which may be only a quarter of the "
      "device's memory.\n"
      "The size was computed in an int, which overflowed.\n",
      "clprobe info --prop MAX_MEM_ALLOC_SIZE\n" TRACE}},
    {-62,
     NULL,
     {"CL_INVALID_MIP_LEVEL", "The mipmap level cannot be used.",
      "The texture or image has no such level.\n"
      "The driver shares only level 0 of an OpenGL texture.\n",
      "clprobe require cl_khr_mipmap_image\n"}},
    {-63,
     NULL,
     {"CL_INVALID_GLOBAL_WORK_SIZE", "The launch's global size is not allowed.",
      "It is 0 in some dimension, as for empty input. That is an error before OpenCL 2.1.\n"
      "It is too large for the device, as after a negative number, or when an array of int is "
      "passed for one of size_t.\n",
      TRACE}},
    {-64,
     NULL,
     {"CL_INVALID_PROPERTY",
      "A list of properties has a name or a value that is not accepted, or has a name twice.",
      "The list does not end with 0.\n"
      "A property belongs to an extension that the driver lacks, such as sharing with OpenGL.\n",
      TRACE "clprobe info --prop EXTENSIONS\n"}},
    {-65,
     NULL,
     {"CL_INVALID_IMAGE_DESCRIPTOR",
      "The cl_image_desc is NULL, or its fields do not describe an image.",
      "The structure was not zeroed, so the fields that are not used hold junk.\n"
      "A pitch is set though there is no host pointer, or is too small for the dimensions.\n",
      TRACE}},
    {-66,
     NULL,
     {"CL_INVALID_COMPILER_OPTIONS", "clCompileProgram does not accept the option string.",
      "An option is another vendor's, or is one for the linker.\n"
      "A path or a macro's value has a space, and is split there.\n",
      TRACE}},
    {-67,
     NULL,
     {"CL_INVALID_LINKER_OPTIONS", "clLinkProgram does not accept the option string.",
      "It is given the compiler's options, such as -D, -I or -cl-std.\n"
      "-enable-link-options is given without -create-library.\n",
      TRACE}},
    {-68,
     NULL,
     {"CL_INVALID_DEVICE_PARTITION_COUNT", "The counts for partitioning a device are not possible.",
      "They ask for more sub-devices or compute units than the device has, or one is "
      "negative.\n",
      "clprobe info --prop PARTITION --prop MAX_COMPUTE_UNITS\n"}},
    {-69,
     NULL,
     {"CL_INVALID_PIPE_SIZE", "A pipe of this size cannot be made.",
      "The packet size or the number of packets is 0.\n"
      "The packet size is over CL_DEVICE_PIPE_MAX_PACKET_SIZE.\n",
      "clprobe info --prop PIPE\n"}},
    {-70,
     NULL,
     {"CL_INVALID_DEVICE_QUEUE",
      "A queue_t parameter is given something other than a queue on the device.",
      "The queue was made without CL_QUEUE_ON_DEVICE.\n", "clprobe info --prop QUEUE\n"}},
    {-71,
     NULL,
     {"CL_INVALID_SPEC_ID", "The SPIR-V module has no specialization constant with that id.",
      "The id is not one of the module's SpecId decorations, as after the module was "
      "generated anew.\n",
      TRACE}},
    {-72,
     NULL,
     {"CL_MAX_SIZE_RESTRICTION_EXCEEDED",
      "A kernel's argument is larger than the program says that it can be.",
      "The buffer or the local memory is larger than the SPIR-V module's MaxByteOffset for "
      "that parameter.\n",
      TRACE}},
    {0},
};
