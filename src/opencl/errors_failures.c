/* The core codes for a valid call that the driver could not carry out. */
#include "opencl/error_tables.h"

const struct error_code failure_errors[] = {
    {0,
     NULL,
     {"CL_SUCCESS",
      "The call succeeded. A command that was only enqueued can still fail, which a later "
      "call or its event then reports.",
      NULL, NULL}},
    {-1,
     NULL,
     {"CL_DEVICE_NOT_FOUND", "The platform has no device of the type that was asked for.",
      "The application asks only the first platform for a GPU, and the GPU is on another.\n"
      "The driver is installed but does not reach its hardware: no kernel driver, no "
      "permission for the device node, or a container without the device.\n"
      "The platform is rusticl, and RUSTICL_ENABLE does not name the GPU's Mesa driver.\n",
      "clprobe list\n"
      "clprobe doctor\n"}},
    {-2,
     NULL,
     {"CL_DEVICE_NOT_AVAILABLE",
      "The device is listed, but no context can be made on it at present.",
      "Another process holds a device that is set to exclusive use.\n"
      "The device was removed or has failed since it was listed.\n",
      "clprobe info --prop DEVICE_AVAILABLE\n"
      "clprobe doctor\n"}},
    {-3,
     NULL,
     {"CL_COMPILER_NOT_AVAILABLE", "The device cannot build programs from source.",
      "It takes only binaries that were compiled in advance, as FPGAs and some embedded "
      "devices do.\n"
      "The driver's compiler is a library of its own, which is not installed or does not "
      "load.\n",
      "clprobe info --prop COMPILER_AVAILABLE\n"
      "clprobe doctor\n"}},
    {-4,
     NULL,
     {"CL_MEM_OBJECT_ALLOCATION_FAILURE",
      "The driver found no memory for a buffer or an image. Many drivers allocate at first "
      "use, so this can come from a launch or a transfer long after the object was made.",
      "The buffers together are larger than the device's memory.\n"
      "Buffers are made in a loop and never released.\n"
      "Other processes, or the desktop, hold the memory.\n",
      TRACE "clprobe info --prop GLOBAL_MEM_SIZE --prop MAX_MEM_ALLOC_SIZE\n"}},
    {-5,
     NULL,
     {"CL_OUT_OF_RESOURCES",
      "The device lacked something that the call needs. Drivers also use this code for a "
      "kernel that failed earlier, so the call that returns it may be innocent.",
      "From clFinish, a wait or a read, above all on NVIDIA: an earlier kernel read or wrote "
      "outside its buffers.\n"
      "From a launch: the kernel needs more local memory or registers than the device has at "
      "this work-group size.\n"
      "A kernel ran so long that the system's watchdog reset the GPU. On Windows that is TDR, "
      "which by default allows 2 s; launch less work at a time.\n"
      "The device's memory is used up.\n",
      TRACE CHECK_KERNEL "clprobe kernels --resources FILE.cl\n"}},
    {-6,
     NULL,
     {"CL_OUT_OF_HOST_MEMORY",
      "The driver could not allocate something on the host. Some drivers also use this code "
      "for failures that have no code of their own.",
      "Events, buffers or programs are never released, or commands are enqueued much faster "
      "than they finish.\n"
      "The process has a memory limit, from ulimit or a container, or is a 32-bit program.\n"
      "While a context or queue is made: the driver could not set up the device, though "
      "memory is free.\n",
      TRACE "clprobe doctor\n"}},
    {-7,
     NULL,
     {"CL_PROFILING_INFO_NOT_AVAILABLE", "The event has no times to give.",
      "Its queue was made without CL_QUEUE_PROFILING_ENABLE.\n"
      "The command has not finished; wait for the event first.\n"
      "It is a user event.\n",
      TRACE}},
    {-8,
     NULL,
     {"CL_MEM_COPY_OVERLAP", "The source and the destination of a copy overlap.",
      "The copy is within one buffer or image, and moves the data by less than its size.\n"
      "The two are sub-buffers of one buffer, and share bytes.\n",
      TRACE}},
    {-9,
     NULL,
     {"CL_IMAGE_FORMAT_MISMATCH", "The two images of a copy have different formats.",
      "Their channel orders or channel types differ. clEnqueueCopyImage does not convert; a "
      "kernel can.\n",
      TRACE}},
    {-10,
     NULL,
     {"CL_IMAGE_FORMAT_NOT_SUPPORTED",
      "The image format is legal, but the device does not offer it for this kind of image and "
      "access.",
      "The format has three channels, which few devices offer; use CL_RGBA.\n"
      "The device offers the format only for reading, or not for this type of image.\n",
      "clprobe info --image-formats\n" TRACE}},
    {-11,
     NULL,
     {"CL_BUILD_PROGRAM_FAILURE",
      "The program did not build. The reason is in the build log, which many applications do "
      "not print.",
      "The source has an error, or one that only this driver's compiler minds.\n"
      "A header is not found, or a macro that the build options should define is missing.\n"
      "The source uses something that the device lacks, such as double, or needs a -cl-std "
      "that was not given.\n"
      "If every program fails, a part of the driver's compiler is not installed.\n",
      TRACE "clprobe build FILE.cl\n"
            "clprobe doctor\n"}},
    {-12,
     NULL,
     {"CL_MAP_FAILURE", "The driver could not map the buffer or image into the host's memory.",
      "The region is too large for the host memory or address space that is left.\n"
      "Earlier mappings were never unmapped.\n",
      TRACE}},
    {-13,
     NULL,
     {"CL_MISALIGNED_SUB_BUFFER_OFFSET",
      "A sub-buffer starts at an offset that the device cannot use.",
      "The origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN. That value is in bits, "
      "and the origin in bytes.\n",
      "clprobe info --prop MEM_BASE_ADDR_ALIGN\n" TRACE}},
    {-14,
     NULL,
     {"CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
      "A command that this call waited for has failed. That event's "
      "CL_EVENT_COMMAND_EXECUTION_STATUS holds its own error.",
      "An earlier kernel faulted, as by an access outside its buffers.\n"
      "On Windows: a kernel outlasted TDR, by default 2 s, and the GPU was reset.\n"
      "A user event was set to a negative status.\n",
      TRACE}},
    {-15,
     NULL,
     {"CL_COMPILE_PROGRAM_FAILURE",
      "clCompileProgram did not compile the source. The reason is in the build log.",
      "The source has an error.\n"
      "A header is neither among those given to the call nor in a directory of -I.\n",
      TRACE "clprobe build --link FILE.cl\n"}},
    {-16,
     NULL,
     {"CL_LINKER_NOT_AVAILABLE", "The device has no linker for clLinkProgram.",
      "It takes only binaries that were compiled in advance, as some embedded devices do.\n",
      "clprobe info --prop LINKER_AVAILABLE\n"}},
    {-17,
     NULL,
     {"CL_LINK_PROGRAM_FAILURE",
      "clLinkProgram did not link the compiled programs. Some drivers keep no log of that.",
      "A function is declared and called, but none of the programs defines it.\n"
      "Two programs define the same function, often through a header.\n",
      TRACE "clprobe build --link FILE.cl OTHER.cl\n"}},
    {-18,
     NULL,
     {"CL_DEVICE_PARTITION_FAILED",
      "The device knows this way of partitioning, but could not be divided so.",
      "The parts ask for more compute units than there are.\n"
      "The device has no such affinity domain left to split.\n",
      "clprobe info --prop PARTITION --prop MAX_COMPUTE_UNITS\n"}},
    {-19,
     NULL,
     {"CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
      "The driver has kept no names or types for the kernel's arguments.",
      "The program was built without -cl-kernel-arg-info.\n"
      "The program was made from a binary or from SPIR-V, not from source.\n",
      "clprobe kernels FILE.cl\n"}},
    {0},
};
