/* Commits each argument, of four digits, as one record. */
#include "freshet.h"

int main(int argc, char **argv) {
    freshet_spool *spool = freshet_open("c-spool");
    for (int i = 1; i < argc; i++)
        if (freshet_put(spool, argv[i], 4) || freshet_commit(spool))
            return 1;
    freshet_close(spool);
    return 0;
}
