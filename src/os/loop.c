#include "os/loop.h"

static uv_loop_t the_loop;
static uv_timer_t timer;
static bool is_made;
static bool has_news;

uv_loop_t *loop_get(void)
{
    /* libuv aborts if it cannot open the first few of its descriptors. */
    enum { DESCRIPTORS_OF_A_LOOP = 8 };
    if (!is_made && descriptors_are_left(DESCRIPTORS_OF_A_LOOP))
        is_made = libuv_succeeded(uv_loop_init(&the_loop)) &&
                  libuv_succeeded(uv_timer_init(&the_loop, &timer));
    return is_made ? &the_loop : NULL;
}

void loop_note_news(void)
{
    has_news = true;
}

/* A timer that fires before the loop polls would not keep that poll from blocking. */
static void on_time_up(uv_timer_t *handle)
{
    uv_stop(handle->loop);
}

bool loop_wait(int milliseconds)
{
    if (has_news || milliseconds <= 0) {
        loop_catch_up();
    } else {
        uv_update_time(&the_loop);
        uv_timer_start(&timer, on_time_up, (uint64_t)milliseconds, 0);
        while (!has_news && uv_is_active((uv_handle_t *)&timer))
            uv_run(&the_loop, UV_RUN_ONCE);
        uv_timer_stop(&timer);
    }
    const bool had_news = has_news;
    has_news = false;
    return had_news;
}

void loop_catch_up(void)
{
    uv_run(&the_loop, UV_RUN_NOWAIT);
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

void loop_release(void *handle)
{
    uv_close(handle, free_handle);
}
