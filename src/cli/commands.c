#include "cli/commands.h"

#define FILES_HELP                                                                            \
    "Several files form one program. A directory means its *.cl files, each by itself; - is " \
    "standard input; @FILE holds more arguments. A *.manifest lists programs, and without "   \
    "files ./clprobe.manifest is used. "

const struct command commands[] = {
    {"info", INFO, command_info, NULL, "what each platform and device supports",
     "Prints a summary of each device, then every property that its driver offers. It builds "
     "nothing.",
     "clprobe info -d gpu\n"
     "clprobe info -d 0:0 --prop global_mem_size --value\n"
     "clprobe info --json > machine.json\n"},
    {"list", LIST, command_list, NULL, "the devices, one line each",
     "Prints each device's id, type, version and name. The ids are those of clinfo -l.",
     "clprobe list\n"
     "clprobe list --from machine.json\n"},
    {"build", BUILD, command_build, "FILE...", "build files, and show diagnostics and kernels",
     FILES_HELP "Builds on all devices unless -d chooses.",
     "clprobe build kernel.cl -I include -D 'T=unsigned int'\n"
     "clprobe build --watch -d gpu kernels/\n"
     "clprobe build --manifest kernels/clprobe.manifest --only 'blur*'\n"
     "clprobe build -d 0:0 kernel.cl -o kernel.bin\n"},
    {"kernels", KERNELS, command_build, "FILE...", "the kernels in files, with their signatures",
     FILES_HELP "Uses the first GPU, else the first device, unless -d chooses.",
     "clprobe kernels kernel.cl\n"
     "clprobe kernels --scan --brief src/\n"
     "clprobe kernels --each --resources *.cl\n"},
    {"targets", TARGETS, command_targets, NULL, "what --target can build for without the device",
     "Lists the targets of each offline compiler that is installed, and what to install for the "
     "rest.",
     "clprobe targets\n"
     "clprobe build --target amd --target intel --target nvidia kernels/\n"},
    {"trace", TRACE, command_trace, "COMMAND [ARG...]",
     "see what an application builds, and why it fails",
     "Runs the command unchanged, explains each build and call that fails and where a crash "
     "happened, and saves every program with its options and headers, for 'clprobe build "
     "--manifest'. The exit status is the command's.",
     "clprobe trace python3 app.py\n"
     "clprobe trace -o bug --sources src -- ./app --fast\n"
     "clprobe trace --launches ./app\n"},
    {"replay", REPLAY, command_replay, "[DIR]", "find the launch at which a driver goes wrong",
     "Runs each launch that 'clprobe trace --launches' has recorded in DIR (default: "
     "clprobe-trace) "
     "alone, from its recorded inputs, and compares what it writes with the recording. Uses all "
     "devices unless -d chooses.",
     "clprobe replay -d gpu\n"
     "clprobe replay --launch 12 --check\n"
     "clprobe replay -d gpu --launch 12 --export bug\n"},
    {"smoke", SMOKE, command_smoke, NULL, "check that each device really computes",
     "Builds and runs a vector addition, a byte-wide kernel and a 2-D launch, and checks every "
     "element. With --all it also tries what each device advertises, such as fp64, atomics, "
     "images, "
     "SVM, SPIR-V and printf, and shows which of these work.",
     "clprobe smoke\n"
     "clprobe smoke --all\n"
     "clprobe smoke -d gpu --size 256M\n"},
    {"run", RUN, command_run, "FILE...", "run your own kernel, without a host program",
     "Parameters that are not set get defaults, which are printed. VALUE is [TYPE:] and then one "
     "of: 1.5 or 1,2,3; a C initialiser such as {1.5,2}; zeros:N; fill:N:V; iota:N[:START[:STEP]]; "
     "random:N; text:STRING; @FILE "
     "(.npy or raw); local:BYTES; image:WxH[xD][:CONTENTS]; sampler[:MODES]; null. Uses the first "
     "GPU, else the first device, unless -d chooses.",
     "clprobe run vecadd.cl --print c\n"
     "clprobe run vecadd.cl -a a=iota:10 -a b=fill:10:1 --expect c=iota:10:1\n"
     "clprobe run blur.cl -d all -a in=unorm8x4:@photo.npy\n"},
    {"doctor", DOCTOR, command_doctor, NULL, "why a device is missing or broken, and the fix",
     "Follows each driver from its registration to a running kernel, then loads all together as an "
     "application would. It applies no fix.",
     "clprobe doctor\n"
     "clprobe doctor --from clprobe-report.json\n"},
    {"report", REPORT, command_report, "[-- COMMAND [ARG...]]",
     "one file and one text for a bug report",
     "Prints Markdown to paste, and saves a JSON report to attach. They join doctor, info, and a "
     "trace of COMMAND with its errors but without its source. They hold no host name, user name, "
     "home directory, UUID or argument.",
     "clprobe report\n"
     "clprobe report -- python3 app.py > report.md\n"},
    {"explain", EXPLAIN, command_explain, "[CODE...]", "what an error code means, and what to try",
     "Gives the meaning of a code, its usual causes, and the commands to run next. CODE is an "
     "OpenCL error, by number or name, or the code of a finding or a hint. Without one, it lists "
     "them all. It loads no driver.",
     "clprobe explain -54\n"
     "clprobe explain out_of_resources 0xffffffca\n"
     "clprobe explain gpu-without-driver\n"},
    {"require", REQUIRE, command_require, "CONDITION...", "whether some device meets conditions",
     "Prints the ids of the devices that meet every condition. A condition is an extension or "
     "feature; fp64, fp16, images, svm, subgroups or spirv; opencl>=2.0; opencl-c>=3.0; type=gpu; "
     "or any property compared by = != < <= > >=.",
     "clprobe require type=gpu fp64 'global_mem_size>=4GiB'\n"
     "clprobe require --all cl_khr_icd 'opencl>=1.2'\n"},
    {"diff", DIFF, command_diff, "REPORT...", "what differs between saved reports",
     "Compares the files of 'clprobe report' or 'clprobe info --json', or clinfo's output. With "
     "more than two, it groups identical "
     "machines and shows how the odd ones differ.",
     "clprobe diff before.json after.json\n"
     "clprobe diff reports/*.json\n"},
    {"clinfo", CLINFO, command_clinfo, "[FLAG...]", "the same as clinfo, for existing scripts",
     "Takes clinfo's flags: -l or --list, --raw, --json, --human, --prop NAME, -d or --device P:D, "
     "-a or --all-props, and -A or --always-all-props. A link named clinfo runs this command too.",
     "clprobe clinfo -l\n"
     "clprobe clinfo --raw --prop CL_DEVICE_NAME\n"},
    {0},
};

const struct command *command_named(const char *name)
{
    for (const struct command *command = commands; command->name; command++)
        if (equal(name, command->name))
            return command;
    return NULL;
}
