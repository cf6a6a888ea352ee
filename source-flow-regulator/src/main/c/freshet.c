/*
 * A spool is a folder: a file called head, and numbered segments. All are mapped, and made of little-endian words.
 *
 *     head     magic | version | identity | newest segment | oldest segment | lost transactions
 *     segment  magic | a hint of where its entries end | entries, and then zeros
 *     entry    state (2 bits), size (30), checksum (32) | microseconds since 1970 | changes, and zeros to a whole word
 *     change   32 bits of kind (8) and length (24), and then the record
 *
 * There are no locks, so nobody can die holding one. A writer claims the first zero word by compare-and-swap, fills
 * the entry, and swaps its state to COMMITTED. Other writers step over it meanwhile. If it stays CLAIMED for long, the
 * agent swaps it to ABANDONED; a writer that was only slow then fails its own swap, and writes the entry again.
 *
 * Beyond C99 and POSIX it needs the atomic and prefetch built-ins of GCC and Clang.
 */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif

#include "freshet.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifndef FRESHET_SEGMENT_BYTES
#define FRESHET_SEGMENT_BYTES (4 << 20)
#endif

#if defined __BYTE_ORDER__ && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define LITTLE(word) __builtin_bswap64(word)
#else
#define LITTLE(word) (word)
#endif

#define HEAD_MAGIC UINT64_C(0x4441454848535246)    /* FRSHHEAD */
#define SEGMENT_MAGIC UINT64_C(0x4D47455348535246) /* FRSHSEGM */
#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

enum { VERSION = 1, WORD = 8, CACHE_LINE_WORDS = 8, CHANGE_HEADER_BYTES = 4, NAME_BYTES = 64 };
enum { MAX_RECORD_BYTES = 1 << 20, MAX_ENTRY_BYTES = 64 << 20, DEFAULT_MAX_MIB = 4096, MAX_ATTEMPTS = 1000 };
enum { HEAD_VERSION = 1, HEAD_IDENTITY, HEAD_NEWEST, HEAD_OLDEST, HEAD_LOST, HEAD_WORDS };
enum { SEGMENT_HINT = 1, SEGMENT_WORDS };
enum { ENTRY_TIME = 1, ENTRY_WORDS };
/* A state with no size seals its segment. */
enum { CLAIMED = 1, COMMITTED, ABANDONED, SEAL = ABANDONED };
enum { PUT = 1, DELETE, CLEAR };

struct mapping {
    uint64_t *words;
    size_t count;
};

struct freshet_spool {
    int folder;
    uint64_t max_segments;
    struct mapping head;
    struct mapping segment;
    uint64_t segment_number;

    /* The open transaction, laid out as its entry will be. */
    uint64_t *entry;
    size_t entry_bytes;
    size_t entry_capacity;
    int entry_error;

    /* A word that fork sets to zero, where the system has such a thing. Asking for the process id costs more. */
    uint64_t *unforked;
    pid_t process;
};

static int fail(int error)
{
    errno = error;
    return -1;
}

static uint64_t load(const uint64_t *word)
{
    return LITTLE(__atomic_load_n(word, __ATOMIC_ACQUIRE));
}

static int swap(uint64_t *word, uint64_t from, uint64_t to)
{
    uint64_t expected = LITTLE(from);
    return __atomic_compare_exchange_n(word, &expected, LITTLE(to), 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static uint64_t now_micros(void)
{
#ifdef FRESHET_FIXED_MICROS
    return FRESHET_FIXED_MICROS;
#else
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
#endif
}

/* Files */

static int map(int folder, const char *name, uint64_t magic, size_t least_words, struct mapping *mapping)
{
    struct stat status;
    void *memory = MAP_FAILED;
    int error = EILSEQ;
    int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return -1;
    if (fstat(file, &status) == 0 && (size_t)status.st_size >= least_words * WORD) {
        memory = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = errno;
    }
    close(file);
    if (memory == MAP_FAILED)
        return fail(error);
    if (load(memory) != magic) {
        munmap(memory, (size_t)status.st_size);
        return fail(EILSEQ);
    }
    mapping->words = memory;
    mapping->count = (size_t)status.st_size / WORD;
    return 0;
}

static void unmap(struct mapping *mapping)
{
    if (mapping->words)
        munmap(mapping->words, mapping->count * WORD);
    mapping->words = NULL;
}

/*
 * Makes a file appear whole, unless another writer's does first. All its blocks are taken now: a store to a mapped page
 * that the disk has no room for would kill the program.
 */
static int create(const freshet_spool *spool, const char *name, const uint64_t *start, size_t words, size_t bytes)
{
    char draft[NAME_BYTES];
    struct rlimit limit;
    int file, error;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && limit.rlim_cur < bytes)
        return fail(EFBIG);
    sprintf(draft, "%lx-%lx-%llx.draft", (unsigned long)getpid(), (unsigned long)(uintptr_t)spool,
            (unsigned long long)now_micros());
    file = openat(spool->folder, draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0660);
    if (file < 0)
        return -1;
    while ((error = posix_fallocate(file, 0, (off_t)bytes)) == EINTR)
        continue;
    if (!error && pwrite(file, start, words * WORD, 0) != (ssize_t)(words * WORD))
        error = ENOSPC;
    if (!error && linkat(spool->folder, draft, spool->folder, name, 0) != 0 && errno != EEXIST)
        error = errno;
    close(file);
    unlinkat(spool->folder, draft, 0);
    return error ? fail(error) : 0;
}

static int open_head(freshet_spool *spool)
{
    uint64_t head[HEAD_WORDS] = {LITTLE(HEAD_MAGIC), LITTLE((uint64_t)VERSION)};
    head[HEAD_IDENTITY] = (now_micros() * MULTIPLIER) ^ (uint64_t)getpid() ^ ((uint64_t)(uintptr_t)spool << 20);
    head[HEAD_OLDEST] = LITTLE((uint64_t)1);
    if (faccessat(spool->folder, "head", F_OK, 0) != 0 && create(spool, "head", head, HEAD_WORDS, sizeof head) != 0)
        return -1;
    if (map(spool->folder, "head", HEAD_MAGIC, HEAD_WORDS, &spool->head) != 0)
        return -1;
    return load(spool->head.words + HEAD_VERSION) == VERSION ? 0 : fail(ENOTSUP);
}

static const char *segment_name(char *name, uint64_t number)
{
    sprintf(name, "%016llu.spool", (unsigned long long)number);
    return name;
}

static int add_segment(freshet_spool *spool, uint64_t number, size_t entry_words)
{
    char name[NAME_BYTES];
    const uint64_t start[SEGMENT_WORDS] = {LITTLE(SEGMENT_MAGIC), LITTLE((uint64_t)SEGMENT_WORDS)};
    size_t needed = (SEGMENT_WORDS + entry_words + 1) * WORD;
    size_t bytes = needed > FRESHET_SEGMENT_BYTES ? needed : FRESHET_SEGMENT_BYTES;
    if (number >= load(spool->head.words + HEAD_OLDEST) + spool->max_segments)
        return fail(ENOSPC);
    if (create(spool, segment_name(name, number), start, SEGMENT_WORDS, bytes) != 0)
        return -1;
    swap(spool->head.words + HEAD_NEWEST, number - 1, number);
    return 0;
}

/*
 * One call maps a new segment's pages for less than their faults would cost. Only its first writer asks, or each run of
 * a short program would leave the whole segment to be written to the disk again.
 */
static void fault_in_if_new(const struct mapping *segment)
{
#ifdef MADV_POPULATE_WRITE
    if (load(segment->words + SEGMENT_HINT) == SEGMENT_WORDS)
        madvise(segment->words, segment->count * WORD, MADV_POPULATE_WRITE);
#else
    (void)segment;
#endif
}

/* Leaves a sealed segment, or none, for the newest. It may end up with none, and then is to be called again. */
static int advance(freshet_spool *spool, size_t entry_words)
{
    char name[NAME_BYTES];
    uint64_t newest = load(spool->head.words + HEAD_NEWEST);
    int mapped;
    unmap(&spool->segment);
    if (newest == spool->segment_number)
        return add_segment(spool, newest + 1, entry_words);
    mapped = map(spool->folder, segment_name(name, newest), SEGMENT_MAGIC, SEGMENT_WORDS + 1, &spool->segment);
    if (load(spool->head.words + HEAD_NEWEST) != newest) {
        /* The agent may have deleted it since, and a slow writer made another of that name, which nobody reads. */
        unmap(&spool->segment);
        return 0;
    }
    if (mapped != 0)
        return -1;
    spool->segment_number = newest;
    fault_in_if_new(&spool->segment);
    return 0;
}

/* Entries */

/* The next swap would stall until its memory came from beyond the cache. This lets the program work meanwhile. */
static void prefetch(const struct mapping *segment, size_t from)
{
    if (from + 3 * CACHE_LINE_WORDS < segment->count) {
        __builtin_prefetch(segment->words + from + 2 * CACHE_LINE_WORDS, 1);
        __builtin_prefetch(segment->words + from + 3 * CACHE_LINE_WORDS, 1);
    }
}

/* Claims room in the segment. Returns NULL once that is sealed, which it does itself if the room is too small. */
static uint64_t *claim(const struct mapping *segment, size_t words, uint64_t claimed)
{
    uint64_t at = load(segment->words + SEGMENT_HINT);
    while (at >= SEGMENT_WORDS && at < segment->count) {
        uint64_t *entry = segment->words + at;
        int fits = at + words < segment->count;
        /* Swapping before looking makes a new page cost one fault, not two. */
        if (swap(entry, 0, fits ? claimed : SEAL)) {
            if (!fits)
                break;
            __atomic_store_n(segment->words + SEGMENT_HINT, LITTLE(at + words), __ATOMIC_RELEASE);
            prefetch(segment, at + words);
            return entry;
        }
        if ((uint32_t)load(entry) >> 2 < ENTRY_WORDS * WORD)
            break;
        at += ((uint32_t)load(entry) >> 2) / WORD;
    }
    return NULL;
}

/* Fletcher's sums over whole words, which cost next to nothing and notice a page that a power cut has lost. */
static uint64_t checksum(const uint64_t *entry, size_t words)
{
    uint64_t sum = words, sum_of_sums = 0;
    size_t at;
    for (at = ENTRY_TIME; at < words; at++) {
        sum += LITTLE(entry[at]);
        sum_of_sums += sum;
    }
    return (((sum * MULTIPLIER) ^ sum_of_sums) * MULTIPLIER) >> 32;
}

static int append(freshet_spool *spool)
{
    size_t words = (spool->entry_bytes + WORD - 1) / WORD;
    uint64_t size = (uint64_t)words * WORD << 2, committed;
    int attempt;
    spool->entry[ENTRY_TIME] = LITTLE(now_micros());
    committed = checksum(spool->entry, words) << 32 | size | COMMITTED;
    for (attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        uint64_t *entry = spool->segment.words ? claim(&spool->segment, words, size | CLAIMED) : NULL;
        if (entry) {
            memcpy(entry + ENTRY_TIME, spool->entry + ENTRY_TIME, (words - ENTRY_TIME) * WORD);
            if (swap(entry, size | CLAIMED, committed))
                return 0;
        } else if (advance(spool, words) != 0) {
            return -1;
        }
    }
    return fail(EAGAIN);
}

/* Transactions */

static void begin(freshet_spool *spool)
{
    spool->entry_bytes = ENTRY_WORDS * WORD;
    spool->entry_error = 0;
}

static void begin_if_forked(freshet_spool *spool)
{
    if (spool->unforked ? *spool->unforked : spool->process == getpid())
        return;
    if (spool->unforked)
        *spool->unforked = 1;
    spool->process = getpid();
    begin(spool);
}

static uint64_t *word_that_fork_wipes(void)
{
#ifdef MADV_WIPEONFORK
    void *page = mmap(NULL, WORD, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED && madvise(page, WORD, MADV_WIPEONFORK) == 0)
        return page;
    if (page != MAP_FAILED)
        munmap(page, WORD);
#endif
    return NULL;
}

static int add_change(freshet_spool *spool, int kind, const void *record, size_t length)
{
    unsigned char *change;
    size_t end;
    if (!spool)
        return fail(EBADF);
    begin_if_forked(spool);
    end = spool->entry_bytes + CHANGE_HEADER_BYTES + length;
    if (!record || length > MAX_RECORD_BYTES || end > MAX_ENTRY_BYTES)
        return fail(spool->entry_error = record ? EMSGSIZE : EINVAL);
    if (end + WORD > spool->entry_capacity) {
        uint64_t *larger = realloc(spool->entry, 2 * end);
        if (!larger)
            return fail(spool->entry_error = ENOMEM);
        spool->entry = larger;
        spool->entry_capacity = 2 * end;
    }
    change = (unsigned char *)spool->entry + spool->entry_bytes;
    change[0] = (unsigned char)kind;
    change[1] = (unsigned char)length;
    change[2] = (unsigned char)(length >> 8);
    change[3] = (unsigned char)(length >> 16);
    memcpy(change + CHANGE_HEADER_BYTES, record, length);
    memset(change + CHANGE_HEADER_BYTES + length, 0, WORD);
    spool->entry_bytes = end;
    return 0;
}

static uint64_t max_segments(void)
{
    const char *setting = getenv("FRESHET_SPOOL_MIB");
    uint64_t mebibytes = setting ? strtoul(setting, NULL, 10) : 0;
    uint64_t segments = ((mebibytes ? mebibytes : DEFAULT_MAX_MIB) << 20) / FRESHET_SEGMENT_BYTES;
    return segments < 2 ? 2 : segments;
}

static int open_folder(const char *folder)
{
    char *path = strdup(folder), *slash;
    for (slash = path; slash && *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0770);
    }
    free(path);
    if (mkdir(folder, 0770) != 0 && errno != EEXIST)
        return -1;
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

freshet_spool *freshet_open(const char *folder)
{
    freshet_spool *spool = folder ? calloc(1, sizeof *spool) : NULL;
    if (!spool) {
        errno = folder ? ENOMEM : EINVAL;
        return NULL;
    }
    spool->max_segments = max_segments();
    spool->unforked = word_that_fork_wipes();
    spool->folder = open_folder(folder);
    if (spool->folder < 0 || open_head(spool) != 0) {
        int error = errno;
        freshet_close(spool);
        errno = error;
        return NULL;
    }
    return spool;
}

int freshet_put(freshet_spool *spool, const void *record, size_t length)
{
    return add_change(spool, PUT, record, length);
}

int freshet_delete(freshet_spool *spool, const void *record, size_t length)
{
    return add_change(spool, DELETE, record, length);
}

int freshet_commit(freshet_spool *spool)
{
    int result;
    if (!spool)
        return fail(EBADF);
    begin_if_forked(spool);
    result = spool->entry_error ? fail(spool->entry_error) : spool->entry_bytes > ENTRY_WORDS * WORD ? append(spool) : 0;
    if (result != 0) {
        uint64_t *lost = spool->head.words + HEAD_LOST, count;
        do
            count = load(lost);
        while (!swap(lost, count, count + 1));
    }
    begin(spool);
    return result;
}

int freshet_clear(freshet_spool *spool)
{
    int earlier = freshet_commit(spool);
    add_change(spool, CLEAR, "", 0);
    return freshet_commit(spool) | earlier;
}

void freshet_close(freshet_spool *spool)
{
    if (!spool)
        return;
    unmap(&spool->segment);
    unmap(&spool->head);
    if (spool->unforked)
        munmap(spool->unforked, WORD);
    if (spool->folder >= 0)
        close(spool->folder);
    free(spool->entry);
    free(spool);
}
