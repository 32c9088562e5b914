#include "model/finding_glossary.h"

const struct glossary_entry finding_glossary[] = {
    {"no-loader",
     "The ICD loader, libOpenCL.so.1, does not load. Applications reach every driver through "
     "it.",
     "No loader is installed.\n"
     "The file of --loader is absent, or is no loader for this machine.\n",
     "clprobe doctor\n"},
    {"loader-broken", "The ICD loader itself crashes or hangs, so no driver is to blame.",
     "The library is damaged, or is a vendor's that does not fit this system.\n"
     "LD_LIBRARY_PATH puts another libOpenCL.so.1 before the system's.\n",
     "clprobe doctor\n"},
    {"worker-failed",
     "clprobe cannot execute its own file again, so it has learnt nothing about OpenCL.",
     "It was started through ld.so, or its file may no longer be executed.\n"
     "The limit on processes or open files is reached.\n",
     "clprobe doctor\n"},
    {"tmpdir-full", "The temporary directory has no room for the files that compilers write.",
     "The file system of TMPDIR, or of /tmp, is full or is a small tmpfs.\n"
     "This user's quota there is used up.\n",
     "clprobe doctor\n"},
    {"no-drivers", "The loader has no driver to load.",
     "Only the loader is installed, so its directory has no .icd file.\n"
     "OCL_ICD_VENDORS or OPENCL_VENDOR_PATH points away from the installed drivers.\n",
     "clprobe doctor\n"},
    {"icd-malformed",
     "An .icd file does not hold just a library's name. ocl-icd takes its whole first line for "
     "the name, and other loaders all but a final newline.",
     "The file has a carriage return, a stray space, a BOM, a comment or a second line.\n"
     "It is empty, unreadable or not a regular file.\n",
     "clprobe doctor\n"},
    {"icd-ignored", "A file names a driver, but the loader does not read it.",
     "Its name does not end in .icd, as after the driver was set aside.\n"
     "It lies in a directory that this loader does not read.\n",
     "clprobe doctor -v\n"},
    {"library-missing", "The library that an .icd file names is absent or unreadable.",
     "The driver was removed or upgraded, and its .icd file stayed.\n"
     "The file gives a bare name, and the library's directory is not one that the dynamic "
     "linker searches.\n",
     "clprobe doctor\n"},
    {"dependency-missing",
     "The driver needs a library, a symbol or a symbol version that it does not get.",
     "A package that the driver needs is not installed.\n"
     "The driver was built for a newer system, or LD_LIBRARY_PATH puts an older library "
     "first.\n",
     "clprobe doctor\n"},
    {"wrong-architecture", "The driver's library is for another word size or processor.",
     "It is the 32-bit twin of a driver that works, which is harmless.\n"
     "The package for another architecture was installed.\n",
     "clprobe doctor -v\n"},
    {"not-a-driver", "The file that an .icd file names is no OpenCL driver.",
     "It is no shared library, or lacks the ICD entry point.\n"
     "It is the loader itself.\n",
     "clprobe doctor\n"},
    {"driver-crashed",
     "The driver died by a signal, or called exit. If that happens while it loads, it takes "
     "every OpenCL application on the machine with it.",
     "The driver has a bug.\n"
     "It does not match its kernel driver, or the libraries that it gets.\n",
     "clprobe doctor -v\n"},
    {"driver-hung", "A call into the driver outlasted the timeout.",
     "The GPU or its kernel driver is stuck.\n"
     "The driver is only slow, as on a busy machine.\n",
     "clprobe doctor --timeout 120\n"},
    {"no-platforms",
     "The driver loads and offers no platform. That is normal for a driver without its "
     "hardware.",
     "The machine has no GPU that this driver supports.\n"
     "The driver does not reach its GPU.\n",
     "clprobe doctor -v\n"},
    {"no-devices", "A platform has no device, or fails to list its devices.",
     "The machine has no hardware for this driver, which is harmless if another driver has "
     "your device.\n"
     "The driver does not reach its GPU.\n",
     "clprobe doctor -v\n"},
    {"rusticl-disabled", "rusticl, Mesa's OpenCL driver, has no device enabled.",
     "RUSTICL_ENABLE does not name a Mesa driver, such as radeonsi, iris or llvmpipe. The "
     "value 1 enables none.\n",
     "clprobe doctor\n"},
    {"duplicate-driver", "One driver is registered twice, so its devices may be listed twice.",
     "Two packages, or a package and a copy made by hand, each brought an .icd file.\n",
     "clprobe doctor\n"},
    {"driver-conflict",
     "A driver works alone, but loses its devices or ends the process when it is loaded "
     "beside another, as it is in applications.",
     "The two need different versions of one library, such as LLVM or libstdc++.\n"
     "They are two versions of one driver, with one soname.\n",
     "clprobe doctor\n"},
    {"runtime-conflict",
     "A driver works in C programs, and fails in those that have the system's libstdc++ loaded, as "
     "C++ programs do.",
     "The driver brings a newer libstdc++, as those from conda do, and a process holds only one.\n"
     "It has a C++ runtime built in, whose symbols clash with the system's.\n",
     "clprobe doctor\n"},
    {"driver-unregistered", "A driver's library is installed, and nothing tells the loader of it.",
     "A container was given NVIDIA's library without nvidia.icd.\n"
     "ROCm keeps its .icd file below /opt, or that file has only the library's bare name.\n"
     "The driver was installed by hand, or its .icd file was removed.\n",
     "clprobe doctor\n"},
    {"variable-ignored", "A variable for the loader is set, and has no effect on this loader.",
     "It is another loader's variable: ocl-icd, Khronos's and CUDA's read different ones.\n"
     "Its value has a form that this loader does not take, such as a directory without a "
     "final / for CUDA's.\n",
     "clprobe doctor\n"},
    {"loaders-disagree",
     "The machine has two loaders that see different devices, so what an application sees "
     "depends on which one it gets.",
     "CUDA or a conda environment brought a loader of its own.\n"
     "A driver is named only in a variable or a directory that one of them reads.\n",
     "clprobe doctor\n"},
    {"layer-broken",
     "A layer, which sits between applications and drivers, is absent or makes a driver "
     "fail.",
     "OPENCL_LAYERS, or a .lay file, is left over from a profiler or a debugger.\n"
     "The layer has a bug with this driver.\n",
     "clprobe doctor\n"},
    {"device-permission", "This user may not open a GPU's device node.",
     "The user is not in the group that owns the node, usually render or video.\n"
     "The user joined that group, and has not logged in since.\n",
     "clprobe doctor\n"},
    {"gpu-without-driver", "The machine has a GPU that is no OpenCL device.",
     "Its OpenCL driver is not installed. That is often a package apart from the graphics "
     "driver.\n"
     "Its kernel driver is not loaded, or a container was not given its device nodes.\n"
     "A variable such as CUDA_VISIBLE_DEVICES hides it.\n",
     "clprobe doctor\n"},
    {"module-missing",
     "NVIDIA's driver cannot compute without the kernel module nvidia_uvm and its node.",
     "Nothing has loaded the module since the machine started; graphics do not need it.\n"
     "A container was started before /dev/nvidia-uvm existed.\n",
     "clprobe doctor\n"},
    {"sandboxed", "A Flatpak or a Snap does not load the host's OpenCL drivers.",
     "Neither the application nor its runtime brings a driver for this GPU.\n", "clprobe doctor\n"},
    {"vendor-library-unused",
     "Android's OpenCL driver is there, and programs load another library.",
     "The vendor's library, such as libOpenCL.so or libGLES_mali.so, takes the place of a "
     "loader, and no .icd file names it.\n",
     "clprobe doctor --loader /vendor/lib64/libOpenCL.so\n"},
    {"smoke-failed", "The device is listed, but does not build and run a small kernel correctly.",
     "A part of the driver's compiler is missing, such as libclc or a linker.\n"
     "The driver does not fully support this hardware.\n",
     "clprobe smoke -v\n"
     "clprobe doctor\n"},
    {"cache-full", "The disk of a driver's cache has no room, so the driver cannot build.",
     "The file system of XDG_CACHE_HOME, or of HOME, is full.\n"
     "This user's quota there is used up.\n",
     "clprobe doctor\n"},
    {"cache-unwritable", "PoCL cannot write its cache, or run kernels from it.",
     "HOME does not exist or is read-only, as for services and in containers.\n"
     "The cache belongs to root, after a program was run with sudo.\n"
     "The cache's file system is mounted noexec.\n",
     "clprobe doctor\n"},
    {"sysfs-missing", "A CPU driver cannot count the processors, since /sys is not mounted.",
     "The program runs in a chroot or a sandbox without /sys.\n", "clprobe doctor\n"},
    {"input-refused",
     "A file could not be read, or was refused, under --each or --watch. The other files are "
     "still built.",
     "It is absent or unreadable.\n"
     "It is too large, or is no OpenCL program.\n",
     "clprobe build FILE.cl\n"},
    {"nothing-built", "Every build of the run was skipped, so no program has been checked.",
     "No chosen device or target meets the programs' --when.\n"
     "The target's compiler can give no verdict with these options.\n",
     "clprobe list\n"},
    {0},
};
