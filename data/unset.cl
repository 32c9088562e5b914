/* What `run --check` puts before a program, to choose what its variables hold until they are set.
 * It may come before the built-in header, so it uses nothing of that.
 * OpenCL C 1.1 has no `static`. */

void __attribute__((overloadable, convergent)) barrier(unsigned int);

void __attribute__((overloadable, internal_linkage))
clprobe_fill(const volatile __private void *clprobe_start, unsigned long clprobe_at,
             unsigned long clprobe_size, int clprobe_byte)
{
    __builtin_memset((__private char *)clprobe_start + clprobe_at, clprobe_byte, clprobe_size);
}

void __attribute__((overloadable, internal_linkage))
clprobe_fill(const volatile __local void *clprobe_start, unsigned long clprobe_at,
             unsigned long clprobe_size, int clprobe_byte)
{
    __builtin_memset((__local char *)clprobe_start + clprobe_at, clprobe_byte, clprobe_size);
}

void __attribute__((overloadable, internal_linkage))
clprobe_filled(const volatile __private void *clprobe_start)
{
}

/* Every work-item fills local memory, so none may use it until all have. */
void __attribute__((overloadable, internal_linkage))
clprobe_filled(const volatile __local void *clprobe_start)
{
    barrier(1);
}
