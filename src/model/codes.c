#include "model/codes.h"

static const struct {
    struct glossary_entry entry;
    struct sarif_rule rule;
} codes[CODE_COUNT] = {
    [CODE_NO_LOADER]
        .entry = {"no-loader",
                  "The ICD loader, libOpenCL.so.1 or OpenCL.dll, does not load. Applications reach "
                  "every driver through it.",
                  "No loader is installed. On Windows it comes with a GPU maker's own driver.\n"
                  "The file of --loader is absent, or is no loader for this machine.\n",
                  "clprobe doctor\n"},
    [CODE_LOADER_BROKEN].entry =
        {"loader-broken", "The ICD loader itself crashes or hangs, so no driver is to blame.",
         "The library is damaged, or is a vendor's that does not fit this system.\n"
         "LD_LIBRARY_PATH puts another libOpenCL.so.1 before the system's.\n",
         "clprobe doctor\n"},
    [CODE_WORKER_FAILED].entry =
        {"worker-failed",
         "clprobe cannot execute its own file again, so it has learnt nothing about OpenCL.",
         "It was started through ld.so, or its file may no longer be executed.\n"
         "The limit on processes or open files is reached.\n",
         "clprobe doctor\n"},
    [CODE_TMPDIR_FULL].entry =
        {"tmpdir-full", "The temporary directory has no room for the files that compilers write.",
         "The file system of TMPDIR, or of /tmp, is full or is a small tmpfs.\n"
         "This user's quota there is used up.\n",
         "clprobe doctor\n"},
    [CODE_NO_DRIVERS]
        .entry = {"no-drivers", "The loader has no driver to load.",
                  "Only the loader is installed, so no .icd file or, on Windows, no value in the "
                  "registry names a driver.\n"
                  "OCL_ICD_VENDORS or OPENCL_VENDOR_PATH points away from the installed drivers.\n",
                  "clprobe doctor\n"},
    [CODE_ICD_MALFORMED].entry =
        {"icd-malformed",
         "An .icd file does not hold just a library's name. ocl-icd takes its whole first line for "
         "the name, and other loaders all but a final newline.",
         "The file has a carriage return, a stray space, a BOM, a comment or a second line.\n"
         "It is empty, unreadable or not a regular file.\n"
         "On Windows, a value in the Vendors key is no DWORD.\n",
         "clprobe doctor\n"},
    [CODE_ICD_IGNORED]
        .entry = {"icd-ignored", "A file names a driver, but the loader does not read it.",
                  "Its name does not end in .icd, as after the driver was set aside.\n"
                  "It lies in a directory that this loader does not read.\n"
                  "On Windows, a value in the Vendors key is not 0, or is in the user's key.\n",
                  "clprobe doctor -v\n"},
    [CODE_LIBRARY_MISSING].entry =
        {"library-missing", "The library that an .icd file names is absent or unreadable.",
         "The driver was removed or upgraded, and its .icd file stayed.\n"
         "The file gives a bare name, and the library's directory is not one that the dynamic "
         "linker searches.\n",
         "clprobe doctor\n"},
    [CODE_DEPENDENCY_MISSING].entry =
        {"dependency-missing",
         "The driver needs a library, a symbol or a symbol version that it does not get.",
         "A package that the driver needs is not installed.\n"
         "The driver was built for a newer system, or LD_LIBRARY_PATH puts an older library "
         "first.\n",
         "clprobe doctor\n"},
    [CODE_WRONG_ARCHITECTURE].entry =
        {"wrong-architecture", "The driver's library is for another word size or processor.",
         "It is the 32-bit twin of a driver that works, which is harmless.\n"
         "The package for another architecture was installed.\n",
         "clprobe doctor -v\n"},
    [CODE_NOT_A_DRIVER].entry = {"not-a-driver",
                                 "The file that an .icd file names is no OpenCL driver.",
                                 "It is no shared library, or lacks the ICD entry point.\n"
                                 "It is the loader itself.\n",
                                 "clprobe doctor\n"},
    [CODE_DRIVER_CRASHED].entry =
        {"driver-crashed",
         "The driver died by a signal, or called exit. If that happens while it loads, it takes "
         "every OpenCL application on the machine with it.",
         "The driver has a bug.\n"
         "It does not match its kernel driver, or the libraries that it gets.\n",
         "clprobe doctor -v\n"},
    [CODE_DRIVER_HUNG].entry = {"driver-hung", "A call into the driver outlasted the timeout.",
                                "The GPU or its kernel driver is stuck.\n"
                                "The driver is only slow, as on a busy machine.\n",
                                "clprobe doctor --timeout 120\n"},
    [CODE_NO_PLATFORMS].entry =
        {"no-platforms",
         "The driver loads and offers no platform. That is normal for a driver without its "
         "hardware.",
         "The machine has no GPU that this driver supports.\n"
         "The driver does not reach its GPU.\n",
         "clprobe doctor -v\n"},
    [CODE_NO_DEVICES].entry =
        {"no-devices", "A platform has no device, or fails to list its devices.",
         "The machine has no hardware for this driver, which is harmless if another driver has "
         "your device.\n"
         "The driver does not reach its GPU.\n",
         "clprobe doctor -v\n"},
    [CODE_RUSTICL_DISABLED].entry =
        {"rusticl-disabled", "rusticl, Mesa's OpenCL driver, has no device enabled.",
         "RUSTICL_ENABLE does not name a Mesa driver, such as radeonsi, iris or llvmpipe. The "
         "value 1 enables none.\n",
         "clprobe doctor\n"},
    [CODE_DUPLICATE_DRIVER].entry =
        {"duplicate-driver", "One driver is registered twice, so its devices may be listed twice.",
         "Two packages, or a package and a copy made by hand, each brought an .icd file.\n",
         "clprobe doctor\n"},
    [CODE_DRIVER_CONFLICT].entry =
        {"driver-conflict",
         "A driver works alone, but loses its devices or ends the process when it is loaded "
         "beside another, as it is in applications.",
         "The two need different versions of one library, such as LLVM or libstdc++.\n"
         "They are two versions of one driver, with one soname.\n",
         "clprobe doctor\n"},
    [CODE_RUNTIME_CONFLICT].entry =
        {"runtime-conflict",
         "A driver works in C programs, and fails in those that have the system's libstdc++ "
         "loaded, as C++ programs do.",
         "The driver brings a newer libstdc++, as those from conda do, and a process holds only "
         "one.\n"
         "It has a C++ runtime built in, whose symbols clash with the system's.\n",
         "clprobe doctor\n"},
    [CODE_DRIVER_UNREGISTERED].entry =
        {"driver-unregistered",
         "A driver's library is installed, and nothing tells the loader of it.",
         "A container was given NVIDIA's library without nvidia.icd.\n"
         "ROCm keeps its .icd file below /opt, or that file has only the library's bare name.\n"
         "The driver was installed by hand, or its .icd file was removed.\n",
         "clprobe doctor\n"},
    [CODE_VARIABLE_IGNORED].entry =
        {"variable-ignored", "A variable for the loader is set, and has no effect on this loader.",
         "It is another loader's variable: ocl-icd, Khronos's and CUDA's read different ones.\n"
         "Its value has a form that this loader does not take, such as a directory without a "
         "final / for CUDA's.\n"
         "On Windows, the program runs as administrator.\n",
         "clprobe doctor\n"},
    [CODE_LOADERS_DISAGREE].entry =
        {"loaders-disagree",
         "The machine has two loaders that see different devices, so what an application sees "
         "depends on which one it gets.",
         "CUDA or a conda environment brought a loader of its own.\n"
         "On Windows, an old OpenCL.dll lies beside the application.\n"
         "A driver is named only in a variable or a directory that one of them reads.\n",
         "clprobe doctor\n"},
    [CODE_LAYER_BROKEN].entry =
        {"layer-broken",
         "A layer, which sits between applications and drivers, is absent or makes a driver "
         "fail.",
         "OPENCL_LAYERS, or a .lay file, is left over from a profiler or a debugger.\n"
         "The layer has a bug with this driver.\n",
         "clprobe doctor\n"},
    [CODE_DEVICE_PERMISSION]
        .entry = {"device-permission", "This user may not open a GPU's device node.",
                  "The user is not in the group that owns the node, usually render or video.\n"
                  "The user joined that group, and has not logged in since.\n",
                  "clprobe doctor\n"},
    [CODE_GPU_WITHOUT_DRIVER].entry =
        {"gpu-without-driver", "The machine has a GPU that is no OpenCL device.",
         "Its OpenCL driver is not installed. That is often a package apart from the graphics "
         "driver.\n"
         "Its kernel driver is not loaded, or a container was not given its device nodes.\n"
         "A variable such as CUDA_VISIBLE_DEVICES hides it.\n",
         "clprobe doctor\n"},
    [CODE_ADAPTER_DISABLED]
        .entry = {"adapter-disabled",
                  "On Windows, a display adapter is disabled. Its driver stays registered, and "
                  "offers no device.",
                  "It was disabled in Device Manager, or by a laptop's tool for saving power.\n",
                  "clprobe doctor\n"},
    [CODE_MODULE_MISSING].entry =
        {"module-missing",
         "NVIDIA's driver cannot compute without the kernel module nvidia_uvm and its node.",
         "Nothing has loaded the module since the machine started; graphics do not need it.\n"
         "A container was started before /dev/nvidia-uvm existed.\n",
         "clprobe doctor\n"},
    [CODE_SANDBOXED]
        .entry = {"sandboxed", "A Flatpak or a Snap does not load the host's OpenCL drivers.",
                  "Neither the application nor its runtime brings a driver for this GPU.\n",
                  "clprobe doctor\n"},
    [CODE_VENDOR_LIBRARY_UNUSED].entry =
        {"vendor-library-unused",
         "Android's OpenCL driver is there, and programs load another library.",
         "The vendor's library, such as libOpenCL.so or libGLES_mali.so, takes the place of a "
         "loader, and no .icd file names it.\n",
         "clprobe doctor --loader /vendor/lib64/libOpenCL.so\n"},
    [CODE_SMOKE_FAILED]
        .entry = {"smoke-failed",
                  "The device is listed, but does not build and run a small kernel correctly.",
                  "A part of the driver's compiler is missing, such as libclc or a linker.\n"
                  "The driver does not fully support this hardware.\n",
                  "clprobe smoke -v\n"
                  "clprobe doctor\n"},
    [CODE_CACHE_FULL].entry =
        {"cache-full", "The disk of a driver's cache has no room, so the driver cannot build.",
         "The file system of XDG_CACHE_HOME, or of HOME, is full.\n"
         "This user's quota there is used up.\n",
         "clprobe doctor\n"},
    [CODE_CACHE_UNWRITABLE]
        .entry = {"cache-unwritable", "PoCL cannot write its cache, or run kernels from it.",
                  "HOME does not exist or is read-only, as for services and in containers.\n"
                  "The cache belongs to root, after a program was run with sudo.\n"
                  "The cache's file system is mounted noexec.\n",
                  "clprobe doctor\n"},
    [CODE_SYSFS_MISSING].entry =
        {"sysfs-missing", "A CPU driver cannot count the processors, since /sys is not mounted.",
         "The program runs in a chroot or a sandbox without /sys.\n", "clprobe doctor\n"},
    [CODE_INPUT_REFUSED].entry =
        {"input-refused",
         "A file could not be read, or was refused, under --each or --watch. The other files are "
         "still built.",
         "It is absent or unreadable.\n"
         "It is too large, or is no OpenCL program.\n",
         "clprobe build FILE.cl\n"},
    [CODE_NOTHING_BUILT].entry =
        {"nothing-built", "Every build of the run was skipped, so no program has been checked.",
         "No chosen device or target meets the programs' --when.\n"
         "The target's compiler can give no verdict with these options.\n",
         "clprobe list\n"},
    [CODE_CL_STD_UNSUPPORTED]
        .entry = {"cl-std-unsupported",
                  "The build fails, and the device does not report the version that -cl-std names.",
                  "The option says CL2.0, which many devices with OpenCL 3.0 do not have.\n",
                  "clprobe info --prop OPENCL_C\n"},
    [CODE_NEWER_BUILTIN]
        .entry = {"newer-builtin",
                  "A built-in needs a later OpenCL C, or a feature that is optional in 3.0.",
                  "No -cl-std is given, so the compiler takes OpenCL C 1.2 at most.\n"
                  "The device lacks the feature.\n",
                  "clprobe info --prop OPENCL_C\n"},
    [CODE_MISSING_EXTENSION]
        .entry = {"missing-extension", "A built-in belongs to an extension that the device lacks.",
                  "The kernel was written for another vendor's device, and has no #ifdef for the "
                  "extension.\n",
                  "clprobe info --prop EXTENSIONS\n"},
    [CODE_GENERIC_ADDRESS_SPACE].entry =
        {"generic-address-space",
         "A global, local or constant pointer is given to an unqualified one, which here is "
         "private.",
         "A function's parameter lacks its address space.\n"
         "The source was written for OpenCL C 2.0, where such a pointer is generic.\n",
         "clprobe require __opencl_c_generic_address_space\n"},
    [CODE_ARRAY_PARAMETER].entry =
        {"array-parameter",
         "A parameter that is written as an array points to private memory, and is given another "
         "pointer.",
         "The caller has a generic pointer, as any unqualified one is in OpenCL C 2.0.\n"
         "The parameter lacks its address space.\n",
         "clprobe build FILE.cl\n"},
    [CODE_AMBIGUOUS_CALL].entry =
        {"ambiguous-call", "A call fits several overloads of a function, and none exactly.",
         "The arguments mix types, such as double and float, or int and uint.\n"
         "An integer is given to a function of floating-point numbers.\n",
         "clprobe build --raw-log FILE.cl\n"},
    [CODE_CONDITIONAL_DEFINITION].entry =
        {"conditional-definition",
         "The program defines a name only under an #if that this build does not take.",
         "The condition asks for an extension that the device lacks, and no #else gives another "
         "definition.\n"
         "It asks for a macro that the application gives with -D.\n",
         "clprobe info --prop EXTENSIONS\n"},
    [CODE_FP64]
        .entry = {"fp64", "The program uses double, which is not available to it.",
                  "The device lacks doubles. rusticl has them only through RUSTICL_FEATURES.\n"
                  "The program lacks the #pragma that enables cl_khr_fp64.\n",
                  "clprobe require fp64\n"},
    [CODE_FP16].entry = {"fp16", "The program computes with half, which is not available to it.",
                         "The device lacks cl_khr_fp16.\n"
                         "The program lacks the #pragma that enables it.\n",
                         "clprobe require fp16\n"},
    [CODE_UNDEFINED_FUNCTION].entry = {"undefined-function",
                                       "The linker finds no definition of a function.",
                                       "The file that defines it is not part of the program.\n"
                                       "It is declared inline without static.\n",
                                       "clprobe build FILE.cl OTHER.cl\n"},
    [CODE_UNDEFINED_VARIABLE].entry = {"undefined-variable",
                                       "The linker finds no definition of an extern variable.",
                                       "The file that defines it is not part of the program.\n"
                                       "Its definition is static, and in another file of --link.\n",
                                       "clprobe build FILE.cl OTHER.cl\n"},
    [CODE_HEADER_NOT_FOUND].entry =
        {"header-not-found", "The compiler does not find a header, or finds the host's C library.",
         "No -I names its directory.\n"
         "It is one of the C library's, which OpenCL C does not have.\n"
         "The path of -I is in quotes, which this driver does not remove.\n",
         "clprobe build -v FILE.cl\n"},
    [CODE_COMPILER_HEADER].entry =
        {"compiler-header", "The fault is in the compiler's own header, not in the program's text.",
         "In OpenCL C 3.0 it uses an optional feature that the device lacks, as Intel's release "
         "22.43 does with images on Xe-HPC.\n"
         "It lacks the image functions in OpenCL C 1.2, as in a comgr that was built with LLVM "
         "21.\n"
         "A -D replaces one of its words.\n",
         "clprobe build -v FILE.cl\n"},
    [CODE_LOCAL_MEMORY].entry =
        {"local-memory",
         "A kernel needs more local memory than the device has. The build may succeed, and the "
         "launch then fail.",
         "Its __local arrays were sized for another device.\n",
         "clprobe kernels --resources FILE.cl\n"
         "clprobe info --prop LOCAL_MEM_SIZE\n"},
    [CODE_LOCAL_MEMORY].rule =
        {"TooMuchLocalMemory", "A kernel needs more local memory than the device has.",
         "The kernel's __local variables do not fit in the device's local memory, so OpenCL does "
         "not allow its launch there. Some drivers launch it anyway.",
         "Shrink the __local variables, or move them to global memory. clprobe kernels --resources "
         "shows what each kernel needs."},
    [CODE_WORK_GROUP_SIZE].entry =
        {"work-group-size",
         "A kernel's reqd_work_group_size is over a limit. The build may succeed, and the launch "
         "then fail.",
         "The size is more than the device allows, in all or in one dimension.\n"
         "The kernel uses so many resources that its own limit is lower.\n",
         "clprobe kernels --resources FILE.cl\n"
         "clprobe info --prop MAX_WORK\n"},
    [CODE_WORK_GROUP_SIZE].rule =
        {"ImpossibleWorkGroupSize",
         "A kernel requires a work-group size that is over the device's limit.",
         "The kernel's reqd_work_group_size exceeds a limit of the device, so OpenCL does not "
         "allow its launch there. Some drivers launch it anyway.",
         "Lower the sizes in reqd_work_group_size. clprobe info --prop MAX_WORK shows the device's "
         "limits."},
    [CODE_NO_IMAGES].entry =
        {"no-images",
         "A kernel takes an image, and the device has none. The build succeeds, but no application "
         "can make the argument.",
         "The kernel was written for another device, and has no #ifdef __IMAGE_SUPPORT__.\n",
         "clprobe require images\n"},
    [CODE_RENAMED_KERNEL].entry =
        {"renamed-kernel",
         "The driver gives a kernel another name, so clCreateKernel of its own name fails.",
         "The kernel is named like a built-in function, and PoCL's macros rename those.\n",
         "clprobe kernels FILE.cl\n"},
    [CODE_OUT_OF_RESOURCES].entry = {"out-of-resources",
                                     "Intel's GPU driver gives CL_OUT_OF_RESOURCES, and no log.",
                                     "A kernel needs more local memory than the device has.\n",
                                     "clprobe kernels --resources --target intel FILE.cl\n"},
    [CODE_SIGNS_UNKNOWN].entry =
        {"signs-unknown", "The signatures of a SPIR-V module show every integer as signed.",
         "SPIR-V's integers have no sign, so the driver cannot tell int from uint.\n",
         "clprobe kernels FILE.cl\n"},
    [CODE_REFUSED_OPTION].entry =
        {"refused-option", "With one of the options, the driver builds not even an empty kernel.",
         "The option is another vendor's, or from a later OpenCL.\n"
         "It is misspelled.\n",
         "clprobe build --options-on NVIDIA=-cl-nv-verbose FILE.cl\n"},
    [CODE_FRAGILE_OPTIONS]
        .entry = {"fragile-options", "The driver crashed in a build whose options may be to blame.",
                  "They have a stray word, a quote, or -D or -I without a value.\n",
                  "clprobe build -v FILE.cl\n"},
    [CODE_NO_LINK_LOG].entry =
        {"no-link-log",
         "Linking failed, on a driver that keeps no log of that. Built as one program, the files "
         "may get a message.",
         "A function is defined in none of the files, or in two.\n",
         "clprobe build FILE.cl OTHER.cl\n"},
    [CODE_FOREIGN_BINARY]
        .entry = {"foreign-binary", "The driver refuses a saved binary.",
                  "It was made for another device, or by another version of the driver.\n",
                  "clprobe build FILE.cl -o FILE.bin\n"},
    [CODE_KERNELS_HIDDEN]
        .entry = {"kernels-hidden", "The build has no kernels, though the text has some.",
                  "They are under an #if that needs a -D, or an extension that the device lacks.\n",
                  "clprobe kernels --scan FILE.cl\n"},
    [CODE_MANIFEST_OPTIONS].entry =
        {"manifest-options",
         "A file fails by itself, and ./clprobe.manifest builds it with other options or files.",
         "A file that is named on the command line gets nothing from the manifest.\n",
         "clprobe build --only FILE.cl\n"},
    [CODE_HEADER_SHADOWED].entry =
        {"header-shadowed",
         "A header came from the -I directories, and an application may get another of that name.",
         "The working directory, which some drivers search first, has a file with the same name.\n",
         "clprobe build --verbatim FILE.cl\n"},
    [CODE_HEADERS_UNSEEN].entry = {"headers-unseen",
                                   "The depfile and --watch may miss a header that a macro names.",
                                   "The compiler does not show which files it reads.\n",
                                   "clprobe build -v FILE.cl\n"},
    [CODE_UNSAVED_IGNORED].entry =
        {"unsaved-ignored", "The compiler read a header from disk in place of its unsaved text.",
         "Only a macro names that header, so clprobe cannot redirect the #include.\n",
         "clprobe build FILE.cl\n"},
    [CODE_WARNINGS_HIDDEN].entry =
        {"warnings-hidden",
         "The driver shows no warnings for a build that succeeds, so its silence does not mean "
         "that there are none.",
         "The driver keeps a log only of builds that fail.\n", "clprobe build -Werror FILE.cl\n"},
};

const char *code_name(enum problem_code code)
{
    return codes[code].entry.name;
}

const struct glossary_entry *code_entry(enum problem_code code)
{
    return &codes[code].entry;
}

const struct sarif_rule *code_rule(enum problem_code code)
{
    return codes[code].rule.name ? &codes[code].rule : NULL;
}

bool is_hint_code(enum problem_code code)
{
    return code >= CODE_CL_STD_UNSUPPORTED;
}

static js *encode_code(const void *code)
{
    return js_string(code_name(*(const enum problem_code *)code));
}

static void decode_code(void *value, const js *json)
{
    for (enum problem_code code = CODE_NONE + 1; code < CODE_COUNT; code++)
        if (equal(js_as_text(json), code_name(code)))
            *(enum problem_code *)value = code;
}

const struct codec code_codec = {sizeof(enum problem_code), .encode = encode_code, decode_code};
