/* A SPIR-V module made from nothing, so that trying one needs no compiler. */
#include "run/smoke/ability.h"

/* The numbers are those of the SPIR-V specification. */
enum opcode {
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_CONSTANT = 43,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_COMPOSITE_EXTRACT = 81,
    OP_I_ADD = 128,
    OP_I_MUL = 132,
    OP_LABEL = 248,
    OP_RETURN = 253,
};
enum { MAGIC = 0x07230203, VERSION_1 = 0x10000 };
enum { CAPABILITY_ADDRESSES = 4, CAPABILITY_KERNEL = 6, CAPABILITY_INT64 = 11 };
enum { PHYSICAL_32 = 1, PHYSICAL_64 = 2, MEMORY_MODEL_OPENCL = 2, EXECUTION_MODEL_KERNEL = 6 };
enum { STORAGE_INPUT = 1, STORAGE_CROSS_WORKGROUP = 5, ACCESS_ALIGNED = 2 };
enum { DECORATION_BUILT_IN = 11, DECORATION_CONSTANT = 22, GLOBAL_INVOCATION_ID = 28 };

/* The module's own ids. */
enum id {
    TYPE_VOID = 1,
    TYPE_UINT,
    TYPE_ULONG,
    TYPE_IDS,
    TYPE_IDS_POINTER,
    TYPE_BUFFER,
    TYPE_KERNEL,
    THREE,
    SEVEN,
    GLOBAL_IDS,
    KERNEL,
    IN,
    OUT,
    BODY,
    IDS,
    INDEX,
    SOURCE,
    TARGET,
    VALUE,
    PRODUCT,
    SUM,
    ID_BOUND,
};

/* An instruction's first word also holds its length. */
static void add_instruction(struct text *module, uint32_t *words, size_t count)
{
    words[0] |= (uint32_t)count << 16;
    text_add(module, words, count * sizeof *words);
}

#define EMIT(...) \
    add_instruction(module, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static void add_entry_point(struct text *module, const char *name)
{
    const size_t count = 3 + (strlen(name) / 4 + 1) + 1;
    AUTO_FREE uint32_t *words = xcalloc(count, sizeof *words);
    words[0] = OP_ENTRY_POINT;
    words[1] = EXECUTION_MODEL_KERNEL;
    words[2] = KERNEL;
    for (size_t i = 0; name[i]; i++)
        words[3 + i / 4] |= (uint32_t)(unsigned char)name[i] << (i % 4 * 8);
    words[count - 1] = GLOBAL_IDS;
    add_instruction(module, words, count);
}

static void add_declarations(struct text *module, enum id size_type)
{
    EMIT(OP_DECORATE, GLOBAL_IDS, DECORATION_BUILT_IN, GLOBAL_INVOCATION_ID);
    EMIT(OP_DECORATE, GLOBAL_IDS, DECORATION_CONSTANT);
    EMIT(OP_TYPE_VOID, TYPE_VOID);
    EMIT(OP_TYPE_INT, TYPE_UINT, 32, 0);
    if (size_type == TYPE_ULONG)
        EMIT(OP_TYPE_INT, TYPE_ULONG, 64, 0);
    EMIT(OP_TYPE_VECTOR, TYPE_IDS, size_type, 3);
    EMIT(OP_TYPE_POINTER, TYPE_IDS_POINTER, STORAGE_INPUT, TYPE_IDS);
    EMIT(OP_TYPE_POINTER, TYPE_BUFFER, STORAGE_CROSS_WORKGROUP, TYPE_UINT);
    EMIT(OP_TYPE_FUNCTION, TYPE_KERNEL, TYPE_VOID, TYPE_BUFFER, TYPE_BUFFER);
    EMIT(OP_CONSTANT, TYPE_UINT, THREE, 3);
    EMIT(OP_CONSTANT, TYPE_UINT, SEVEN, 7);
    EMIT(OP_VARIABLE, TYPE_IDS_POINTER, GLOBAL_IDS, STORAGE_INPUT);
}

static void add_kernel(struct text *module, enum id size_type)
{
    EMIT(OP_FUNCTION, TYPE_VOID, KERNEL, 0, TYPE_KERNEL);
    EMIT(OP_FUNCTION_PARAMETER, TYPE_BUFFER, IN);
    EMIT(OP_FUNCTION_PARAMETER, TYPE_BUFFER, OUT);
    EMIT(OP_LABEL, BODY);
    EMIT(OP_LOAD, TYPE_IDS, IDS, GLOBAL_IDS);
    EMIT(OP_COMPOSITE_EXTRACT, size_type, INDEX, IDS, 0);
    EMIT(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, TYPE_BUFFER, SOURCE, IN, INDEX);
    EMIT(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, TYPE_BUFFER, TARGET, OUT, INDEX);
    EMIT(OP_LOAD, TYPE_UINT, VALUE, SOURCE, ACCESS_ALIGNED, 4);
    EMIT(OP_I_MUL, TYPE_UINT, PRODUCT, VALUE, THREE);
    EMIT(OP_I_ADD, TYPE_UINT, SUM, PRODUCT, SEVEN);
    EMIT(OP_STORE, TARGET, SUM, ACCESS_ALIGNED, 4);
    EMIT(OP_RETURN);
    EMIT(OP_FUNCTION_END);
}

void spirv_module(struct text *module, const char *kernel, unsigned minor, bool wide)
{
    const uint32_t header[] = {MAGIC, VERSION_1 | minor << 8, 0, ID_BOUND, 0};
    const enum id size_type = wide ? TYPE_ULONG : TYPE_UINT;
    text_add(module, header, sizeof header);
    EMIT(OP_CAPABILITY, CAPABILITY_ADDRESSES);
    EMIT(OP_CAPABILITY, CAPABILITY_KERNEL);
    if (wide)
        EMIT(OP_CAPABILITY, CAPABILITY_INT64);
    EMIT(OP_MEMORY_MODEL, wide ? PHYSICAL_64 : PHYSICAL_32, MEMORY_MODEL_OPENCL);
    add_entry_point(module, kernel);
    add_declarations(module, size_type);
    add_kernel(module, size_type);
}
