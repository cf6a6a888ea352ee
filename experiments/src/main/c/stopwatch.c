/* Linked with --wrap, it times a program from the start of each put to the end of its commit, and prints the sum. */
#define _DEFAULT_SOURCE

#include <stdio.h>
#include <time.h>

#include "freshet.h"

int __real_freshet_put(freshet_spool *spool, const void *record, size_t length);
int __real_freshet_commit(freshet_spool *spool);

static long long inside_nanos;

static long long now_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int __wrap_freshet_put(freshet_spool *spool, const void *record, size_t length)
{
    inside_nanos -= now_nanos();
    return __real_freshet_put(spool, record, length);
}

int __wrap_freshet_commit(freshet_spool *spool)
{
    int result = __real_freshet_commit(spool);
    inside_nanos += now_nanos();
    return result;
}

__attribute__((destructor)) static void report(void)
{
    printf("%lld\n", inside_nanos);
}
