/* One request on one compiler: what the worker is sent, what it answers, and any second try. */
#ifndef CLPROBE_COMPILE_BUILD_JOB_H
#define CLPROBE_COMPILE_BUILD_JOB_H

#include "compile/compiler.h"
#include "compile/request.h"
#include "compile/result.h"

/* The pool's job for a build, which may have to be submitted several times. */
struct build_job {
    struct job job;
    const struct request *request;
    const struct compiler *compiler;
    const struct build_wants *wants;
    /* NULL until a worker is free, so that a long queue takes little memory. */
    struct build_try *current;
};

/* Borrows all three. The job is then ready to be submitted to the compiler's team. */
void build_job_init(struct build_job *task, const struct request *request,
                    const struct compiler *compiler, const struct build_wants *wants);
/* For a job that the pool is done with. NULL if it must be submitted again. */
struct result *build_job_result(struct build_job *task);
void build_job_free(struct build_job *task);

#endif
