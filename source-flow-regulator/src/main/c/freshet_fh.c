/*
 * A file handler for GnuCOBOL that spools what a program does to its indexed files. The program is not changed:
 *
 *     cobc -x -fcallfh=freshet_fh program.cob freshet_fh.c freshet.c
 *
 * The changes to a file called NAME go to the spool $FRESHET_SPOOLS/NAME. Whatever happens to the spool, the program
 * sees just what GnuCOBOL's own handler did.
 */
#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libcob.h>

#include "freshet.h"

struct file {
    struct file *next;
    freshet_spool *spool;
    int complained;
    /* Under sequential access, DELETE removes the record that was read last, whatever the record area holds by then. */
    unsigned char *last_read;
    size_t last_read_length;
    char name[];
};

static struct file *files;

static void complain(struct file *file, const char *reason)
{
    if (!file->complained)
        fprintf(stderr, "freshet: changes to %s are being lost: %s; mend that, then send a snapshot\n", file->name, reason);
    file->complained = 1;
}

static struct file *file_of(const FCD3 *fcd)
{
    const char *name = fcd->fnamePtr;
    size_t length = (size_t)LDCOMPX2(fcd->fnameLen), at;
    struct file *file;
    while (length > 0 && (name[length - 1] == ' ' || name[length - 1] == '\0'))
        length--;
    for (at = length; at > 0 && name[at - 1] != '/'; at--)
        continue;
    name += at;
    length -= at;
    for (file = files; file; file = file->next)
        if (strncmp(file->name, name, length) == 0 && file->name[length] == '\0')
            return file;
    file = calloc(1, sizeof *file + length + 1);
    if (file) {
        memcpy(file->name, name, length);
        file->next = files;
        files = file;
    }
    return file;
}

static void open_spool(struct file *file)
{
    const char *spools = getenv("FRESHET_SPOOLS");
    char *folder;
    if (!spools || !*spools) {
        complain(file, "FRESHET_SPOOLS is not set");
        return;
    }
    folder = malloc(strlen(spools) + strlen(file->name) + 2);
    if (folder) {
        sprintf(folder, "%s/%s", spools, file->name);
        file->spool = freshet_open(folder);
    }
    if (!file->spool)
        complain(file, strerror(errno));
    free(folder);
}

static void remember(struct file *file, const unsigned char *record, size_t length)
{
    unsigned char *copy = realloc(file->last_read, length);
    if (copy) {
        file->last_read = memcpy(copy, record, length);
        file->last_read_length = length;
    }
}

static void capture(int operation, const FCD3 *fcd, struct file *file)
{
    size_t length = (size_t)LDCOMPX4(fcd->curRecLen);
    int sequential = !(fcd->accessFlags & (ACCESS_RANDOM | ACCESS_DYNAMIC));
    int empties = operation == OP_OPEN_OUTPUT || operation == OP_OPEN_OUTPUT_NOREWIND || operation == OP_DELETE_FILE;
    if (!empties && operation != OP_WRITE && operation != OP_REWRITE && operation != OP_DELETE) {
        if (sequential && (operation == OP_READ_SEQ || operation == OP_READ_PREV))
            remember(file, fcd->recPtr, length);
        return;
    }
    if (!file->spool)
        open_spool(file);
    if (operation == OP_DELETE && sequential && file->last_read)
        freshet_delete(file->spool, file->last_read, file->last_read_length);
    else if (operation == OP_DELETE)
        freshet_delete(file->spool, fcd->recPtr, (size_t)LDCOMPX4(fcd->maxRecLen));
    else if (!empties)
        freshet_put(file->spool, fcd->recPtr, length);
    if ((empties ? freshet_clear(file->spool) : freshet_commit(file->spool)) != 0)
        complain(file, strerror(errno));
}

int freshet_fh(unsigned char *opcode, FCD3 *fcd)
{
    int operation = LDCOMPX2(opcode);
    /* A CLOSE may free the description, so the file is looked up first. */
    struct file *file = fcd->fileOrg == ORG_INDEXED && fcd->fnamePtr ? file_of(fcd) : NULL;
    int closes = operation >= OP_CLOSE && operation <= OP_CLOSE_NOREWIND;
    int result = EXTFH(opcode, fcd);
    /* Every status from 00 to 09 is a success: 02, for one, only says that an alternate key is a duplicate. */
    if (file && !closes && fcd->fileStatus[0] == '0')
        capture(operation, fcd, file);
    return result;
}
