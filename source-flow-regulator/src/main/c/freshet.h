/*
 * Hands a program's changes to Freshet, by way of a spool on the program's own disk that `freshet agent` ships.
 *
 *     freshet_spool *spool = freshet_open("spool/accounts");
 *     freshet_put(spool, &account, sizeof account);
 *     freshet_commit(spool);
 *
 * Compile freshet.c with the program. Any number of processes may write one spool, and none ever waits for another or
 * for the agent. A handle is for one thread at a time. It stays usable after fork; what was not yet committed then
 * remains the parent's.
 *
 * Calls return 0, or -1 with errno set. A NULL handle fails with EBADF and does no harm.
 */
#ifndef FRESHET_H
#define FRESHET_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct freshet_spool freshet_spool;

/* Opens the spool of one source, and makes its folder if need be. Returns NULL, with errno set, if it cannot. */
freshet_spool *freshet_open(const char *folder);

/* Adds a record, or replaces the one with its key. It has at most 1 MiB, and its transaction at most 64 MiB. */
int freshet_put(freshet_spool *spool, const void *record, size_t length);

/* Deletes the record with this one's key. Its other fields are not looked at. */
int freshet_delete(freshet_spool *spool, const void *record, size_t length);

/*
 * Spools the changes since the last commit, all or none. From then on they outlive the program, however it ends.
 * If it fails, as with ENOSPC, or if one of the changes did, they are dropped and the agent reports the loss.
 */
int freshet_commit(freshet_spool *spool);

/* Commits, and then says that the store was emptied: every key is deleted. */
int freshet_clear(freshet_spool *spool);

/* Drops what is not committed, and frees the handle. A program that ends need not call it. */
void freshet_close(freshet_spool *spool);

#ifdef __cplusplus
}
#endif

#endif
