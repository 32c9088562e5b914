/* One request on one compiler: what the worker is sent, what it answers, and any second try. */
#ifndef CLPROBE_COMPILE_BUILD_JOB_H
#define CLPROBE_COMPILE_BUILD_JOB_H

#include "compile/compiler.h"
#include "compile/request.h"
#include "compile/result.h"
#include "compile/wants.h"

struct build_try;

struct build_job {
    struct job job;
    const struct request *request;
    const struct compiler *compiler;
    const struct build_wants *wants;
    /* NULL until a worker is free, so that a long queue takes little memory. */
    struct build_try *current;
    /* For whoever made it. */
    void *owner;
};

/* It borrows all three. The job is then ready to be submitted to the compiler's team. */
void build_job_init(struct build_job *build, const struct request *request,
                    const struct compiler *compiler, const struct build_wants *wants);
/* For a job that has its verdict. NULL if it must be submitted again. */
struct result *build_job_result(struct build_job *build);
void build_job_free(struct build_job *build);

#endif
