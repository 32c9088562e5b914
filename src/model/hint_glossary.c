#include "model/hint_glossary.h"

const struct glossary_entry hint_glossary[] = {
    {"cl-std-unsupported",
     "The build fails, and the device does not report the version that -cl-std names.",
     "The option says CL2.0, which many devices with OpenCL 3.0 do not have.\n",
     "clprobe info --prop OPENCL_C\n"},
    {"newer-builtin", "A built-in needs a later OpenCL C, or a feature that is optional in 3.0.",
     "No -cl-std is given, so the compiler takes OpenCL C 1.2 at most.\n"
     "The device lacks the feature.\n",
     "clprobe info --prop OPENCL_C\n"},
    {"missing-extension", "A built-in belongs to an extension that the device lacks.",
     "The kernel was written for another vendor's device, and has no #ifdef for the "
     "extension.\n",
     "clprobe info --prop EXTENSIONS\n"},
    {"generic-address-space",
     "A global, local or constant pointer is given to an unqualified one, which here is "
     "private.",
     "A function's parameter lacks its address space.\n"
     "The source was written for OpenCL C 2.0, where such a pointer is generic.\n",
     "clprobe require __opencl_c_generic_address_space\n"},
    {"array-parameter",
     "A parameter that is written as an array points to private memory, and is given another "
     "pointer.",
     "The caller has a generic pointer, as any unqualified one is in OpenCL C 2.0.\n"
     "The parameter lacks its address space.\n",
     "clprobe build FILE.cl\n"},
    {"ambiguous-call", "A call fits several overloads of a function, and none exactly.",
     "The arguments mix types, such as double and float, or int and uint.\n"
     "An integer is given to a function of floating-point numbers.\n",
     "clprobe build --raw-log FILE.cl\n"},
    {"conditional-definition",
     "The program defines a name only under an #if that this build does not take.",
     "The condition asks for an extension that the device lacks, and no #else gives another "
     "definition.\n"
     "It asks for a macro that the application gives with -D.\n",
     "clprobe info --prop EXTENSIONS\n"},
    {"fp64", "The program uses double, which is not available to it.",
     "The device lacks doubles. rusticl has them only through RUSTICL_FEATURES.\n"
     "The program lacks the #pragma that enables cl_khr_fp64.\n",
     "clprobe require fp64\n"},
    {"fp16", "The program computes with half, which is not available to it.",
     "The device lacks cl_khr_fp16.\n"
     "The program lacks the #pragma that enables it.\n",
     "clprobe require fp16\n"},
    {"undefined-function", "The linker finds no definition of a function.",
     "The file that defines it is not part of the program.\n"
     "It is declared inline without static.\n",
     "clprobe build FILE.cl OTHER.cl\n"},
    {"undefined-variable", "The linker finds no definition of an extern variable.",
     "The file that defines it is not part of the program.\n"
     "Its definition is static, and in another file of --link.\n",
     "clprobe build FILE.cl OTHER.cl\n"},
    {"header-not-found", "The compiler does not find a header, or finds the host's C library.",
     "No -I names its directory.\n"
     "It is one of the C library's, which OpenCL C does not have.\n"
     "The path of -I is in quotes, which this driver does not remove.\n",
     "clprobe build -v FILE.cl\n"},
    {"compiler-header", "The fault is in the compiler's own header, not in the program's text.",
     "In OpenCL C 3.0 it uses an optional feature that the device lacks, as Intel's release 22.43 "
     "does with images on Xe-HPC.\n"
     "It lacks the image functions in OpenCL C 1.2, as in a comgr that was built with LLVM 21.\n"
     "A -D replaces one of its words.\n",
     "clprobe build -v FILE.cl\n"},
    {"local-memory",
     "A kernel needs more local memory than the device has. The build may succeed, and the "
     "launch then fail.",
     "Its __local arrays were sized for another device.\n",
     "clprobe kernels --resources FILE.cl\n"
     "clprobe info --prop LOCAL_MEM_SIZE\n"},
    {"work-group-size",
     "A kernel's reqd_work_group_size is over a limit. The build may succeed, and the launch "
     "then fail.",
     "The size is more than the device allows, in all or in one dimension.\n"
     "The kernel uses so many resources that its own limit is lower.\n",
     "clprobe kernels --resources FILE.cl\n"
     "clprobe info --prop MAX_WORK\n"},
    {"no-images",
     "A kernel takes an image, and the device has none. The build succeeds, but no application "
     "can make the argument.",
     "The kernel was written for another device, and has no #ifdef __IMAGE_SUPPORT__.\n",
     "clprobe require images\n"},
    {"renamed-kernel",
     "The driver gives a kernel another name, so clCreateKernel of its own name fails.",
     "The kernel is named like a built-in function, and PoCL's macros rename those.\n",
     "clprobe kernels FILE.cl\n"},
    {"out-of-resources", "Intel's GPU driver gives CL_OUT_OF_RESOURCES, and no log.",
     "A kernel needs more local memory than the device has.\n",
     "clprobe kernels --resources --target intel FILE.cl\n"},
    {"signs-unknown", "The signatures of a SPIR-V module show every integer as signed.",
     "SPIR-V's integers have no sign, so the driver cannot tell int from uint.\n",
     "clprobe kernels FILE.cl\n"},
    {"refused-option", "With one of the options, the driver builds not even an empty kernel.",
     "The option is another vendor's, or from a later OpenCL.\n"
     "It is misspelled.\n",
     "clprobe build --options-on NVIDIA=-cl-nv-verbose FILE.cl\n"},
    {"fragile-options", "The driver crashed in a build whose options may be to blame.",
     "They have a stray word, a quote, or -D or -I without a value.\n",
     "clprobe build -v FILE.cl\n"},
    {"no-link-log",
     "Linking failed, on a driver that keeps no log of that. Built as one program, the files "
     "may get a message.",
     "A function is defined in none of the files, or in two.\n",
     "clprobe build FILE.cl OTHER.cl\n"},
    {"foreign-binary", "The driver refuses a saved binary.",
     "It was made for another device, or by another version of the driver.\n",
     "clprobe build FILE.cl -o FILE.bin\n"},
    {"kernels-hidden", "The build has no kernels, though the text has some.",
     "They are under an #if that needs a -D, or an extension that the device lacks.\n",
     "clprobe kernels --scan FILE.cl\n"},
    {"header-shadowed",
     "A header came from the -I directories, and an application may get another of that name.",
     "The working directory, which some drivers search first, has a file with the same name.\n",
     "clprobe build --verbatim FILE.cl\n"},
    {"headers-unseen", "The depfile and --watch may miss a header that a macro names.",
     "The compiler does not show which files it reads.\n", "clprobe build -v FILE.cl\n"},
    {"unsaved-ignored", "The compiler read a header from disk in place of its unsaved text.",
     "Only a macro names that header, so clprobe cannot redirect the #include.\n",
     "clprobe build FILE.cl\n"},
    {"warnings-hidden",
     "The driver shows no warnings for a build that succeeds, so its silence does not mean "
     "that there are none.",
     "The driver keeps a log only of builds that fail.\n", "clprobe build -Werror FILE.cl\n"},
    {0},
};
