#include "pool/scaling.h"
#include "unit/suites.h"

static const struct {
    const char *situation;
    struct workload workload;
    bool pays;
} cases[] = {
    {"the first worker", {.start_up_seconds = 9, .done_weight = 1}, true},
    {"a second before anything is known", {.busy_workers = 1, .starting_workers = 1}, true},
    {"a third before anything is known", {.busy_workers = 2, .starting_workers = 2}, false},
    {"a third slow start at once",
     {.busy_workers = 4, .starting_workers = 2, .start_up_seconds = 0.3},
     false},
    {"many quick starts at once",
     {.busy_workers = 15, .starting_workers = 14, .start_up_seconds = 0.001},
     true},
    {"a long queue",
     {.busy_workers = 4,
      .start_up_seconds = 0.3,
      .queued_weight = 30,
      .done_weight = 5,
      .done_seconds = 1},
     true},
    {"a queue that will soon be done",
     {.busy_workers = 4,
      .start_up_seconds = 0.3,
      .queued_weight = 10,
      .done_weight = 5,
      .done_seconds = 1},
     false},
    {"a short queue behind a stuck worker",
     {.busy_workers = 1,
      .start_up_seconds = 0.3,
      .queued_weight = 1,
      .done_weight = 5,
      .done_seconds = 1,
      .stalled_seconds = 1},
     true},
};

START_TEST(another_worker)
{
    ck_assert_msg(another_worker_pays(&cases[_i].workload) == cases[_i].pays, "%s",
                  cases[_i].situation);
}
END_TEST

void add_scaling_tests(TCase *tests)
{
    tcase_add_loop_test(tests, another_worker, 0, (int)COUNT_OF(cases));
}
