/* Kernel arguments in coarse-grained shared virtual memory, which every device with SVM has. */
#ifndef CLPROBE_WORKER_LAUNCH_SVM_H
#define CLPROBE_WORKER_LAUNCH_SVM_H

#include "worker/driver/api.h"

/* NULL after recording the failure. */
void *svm_allocate(cl_context context, size_t size);
bool svm_write(cl_command_queue queue, void *shared, const void *bytes, size_t size);
bool svm_read(cl_command_queue queue, void *shared, void *bytes, size_t size);

#endif
