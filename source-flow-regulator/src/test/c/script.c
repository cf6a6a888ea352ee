/*
 * Makes the calls that its input names, one to a line, on the spool that its argument names. It prints those that fail.
 *
 *     put TEXT | delete TEXT | commit | clear
 *     fork               the child makes the next call and commits, and the parent waits for it
 *     count N FROM TO    commits pairs of rows of writer N, and prints the number of each pair that it has committed
 */
#define _DEFAULT_SOURCE

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "freshet.h"

static int count(freshet_spool *spool, int writer, int from, int to)
{
    char record[32];
    for (; from < to; from++) {
        freshet_put(spool, record, (size_t)sprintf(record, "%d%07d", writer, from));
        freshet_put(spool, record, (size_t)sprintf(record, "%d%07d", writer, from));
        if (freshet_commit(spool) != 0)
            return -1;
        printf("%d\n", from);
    }
    return 0;
}

static int call(freshet_spool *spool, const char *line)
{
    int writer, from, to;
    if (strncmp(line, "put ", 4) == 0)
        return freshet_put(spool, line + 4, strlen(line + 4));
    if (strncmp(line, "delete ", 7) == 0)
        return freshet_delete(spool, line + 7, strlen(line + 7));
    if (sscanf(line, "count %d %d %d", &writer, &from, &to) == 3)
        return count(spool, writer, from, to);
    return strcmp(line, "clear") == 0 ? freshet_clear(spool) : freshet_commit(spool);
}

int main(int argc, char **argv)
{
    static char line[4096];
    freshet_spool *spool = freshet_open(argv[argc - 1]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    while (scanf(" %4095[^\n]", line) == 1) {
        if (strcmp(line, "fork") == 0 && scanf(" %4095[^\n]", line) == 1) {
            if (fork() == 0)
                _exit(call(spool, line) || freshet_commit(spool));
            wait(NULL);
        } else if (call(spool, line) != 0) {
            printf("%s: %s\n", line, errno == ENOSPC ? "ENOSPC" : errno == EFBIG ? "EFBIG" : errno == EBADF ? "EBADF" : "?");
        }
    }
    freshet_close(spool);
    return 0;
}
