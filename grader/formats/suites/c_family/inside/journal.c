/* Choosing the tests, and writing the signed journal that grader/formats/suites/journal.py reads.
 *
 * Each driver includes this file, so it is both C and C++. Everything in it is static: the student's code is
 * linked into the same program, and must not be able to call it.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEY_LENGTH = 32, LONGEST_TEXT = 4000 };

/* A line of the order, or a name that has been given out. The kinds are listed in framework.py. */
struct entry {
    char kind;
    char *text;
    int uses;
    struct entry *next;
};

/* The first assertion that failed in the running test. The fields are those of report.Event. */
struct failure {
    const char *file;
    int line;
    const char *message, *actual, *traceback, *account;
};

static FILE *journal;
static pid_t journals_process;
static char key[KEY_LENGTH + 1];
static struct entry *order, *given_names;
static const char *running_test;
static struct failure first_failure;

/* BLAKE2b without a key of its own, as in RFC 7693. */

static const uint64_t BLAKE_START[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};
static const char *const BLAKE_ROUNDS[10] = {
    "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d",
    "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0",
};

static void blake_add(uint64_t *sum, uint64_t added, uint64_t *turned, int bits) {
    *sum += added;
    *turned ^= *sum;
    *turned = *turned >> bits | *turned << (64 - bits);
}

static void blake_block(uint64_t state[8], const char *text, size_t start, size_t length) {
    size_t end = start + 128 < length ? start + 128 : length;
    uint64_t words[16] = {0}, v[16];
    for (size_t at = start; at < end; at++)
        words[at % 128 / 8] |= (uint64_t)(unsigned char)text[at] << at % 8 * 8;
    memcpy(v, state, sizeof BLAKE_START);
    memcpy(v + 8, BLAKE_START, sizeof BLAKE_START);
    v[12] ^= end;
    if (end == length) v[14] = ~v[14];
    for (int round = 0; round < 12; round++) {
        for (int step = 0; step < 16; step++) {
            int column = step / 2 % 4, slant = step / 8;
            uint64_t *a = v + column, *b = v + 4 + (column + slant) % 4;
            uint64_t *c = v + 8 + (column + 2 * slant) % 4, *d = v + 12 + (column + 3 * slant) % 4;
            char digit = BLAKE_ROUNDS[round % 10][step];
            blake_add(a, *b + words[digit <= '9' ? digit - '0' : digit - 'a' + 10], d, step % 2 ? 16 : 32);
            blake_add(c, *d, b, step % 2 ? 63 : 24);
        }
    }
    for (int at = 0; at < 8; at++) state[at] ^= v[at] ^ v[at + 8];
}

static void write_signature(const char *state, const char *doubt, const char *name) {
    char text[LONGEST_TEXT + 200];
    uint64_t hash[8];
    snprintf(text, sizeof text, "%s%s %s %s", key, state, doubt, name);
    memcpy(hash, BLAKE_START, sizeof hash);
    hash[0] ^= 0x01010040;
    for (size_t start = 0; start < strlen(text); start += 128) blake_block(hash, text, start, strlen(text));
    for (int at = 0; at < 16; at++) fprintf(journal, "%02x", (unsigned)(hash[at / 8] >> at % 8 * 8 & 255));
}

/* Text. */

/* How many bytes the character at `text` has. 0 if they are not UTF-8, which the reader would refuse. */
static int character_length(const unsigned char *text) {
    int first = text[0], length = first < 0x80 ? 1 : first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    int least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    int most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (int at = 1; at < length; at++, least = 0x80, most = 0xbf)
        if (text[at] < least || text[at] > most) return 0;
    return first > 0xf4 ? 0 : length;
}

/* A new copy that is UTF-8 and of bounded length, with room for a number after it. */
static char *clean_copy(const char *text) {
    char *copy = (char *)calloc(LONGEST_TEXT + 32, 1), *end = copy;
    while (text && *text && end - copy < LONGEST_TEXT) {
        int length = character_length((const unsigned char *)text);
        end += length ? sprintf(end, "%.*s", length, text) : sprintf(end, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    return copy;
}

static void write_text(const char *before, const char *text) {
    fprintf(journal, "%s\"", before);
    for (; text && *text; text++)
        fprintf(journal, (unsigned char)*text < ' ' || strchr("\"\\", *text) ? "\\u%04x" : "%c", *text);
    fputc('"', journal);
}

/* The order. */

static struct entry *add_entry(struct entry **list, char kind, const char *text) {
    while (*list) list = &(*list)->next;
    *list = (struct entry *)calloc(1, sizeof **list);
    (*list)->kind = kind;
    (*list)->text = clean_copy(text);
    return *list;
}

/* The first of that kind, and with that text unless it is NULL. */
static struct entry *find_entry(struct entry *list, char kind, const char *text) {
    while (list && (list->kind != kind || (text && strcmp(list->text, text)))) list = list->next;
    return list;
}

static void read_order(void) {
    char line[LONGEST_TEXT + 40];
    FILE *file = fopen(".grader-tests/order", "rb");
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = 0;
        add_entry(&order, line[0], line + 1);
    }
    fclose(file);
}

/* This runs before the constructors of the student's global objects. */
__attribute__((constructor(101))) static void open_journal(void) {
    unsigned char secret[KEY_LENGTH / 2] = {0};
    FILE *source = fopen("/dev/urandom", "rb");
    if (source) fread(secret, 1, sizeof secret, source), fclose(source);
    for (int at = 0; at < KEY_LENGTH / 2; at++) sprintf(key + 2 * at, "%02x", secret[at]);
    /* It exists already if a test has started this program again, as a death test can. */
    if (!(journal = fopen(".grader-tests/events", "wx"))) return;
    journals_process = getpid();
    read_order();
    printf("journal key %s\n", key);
    fflush(stdout);
}

/* Events. */

static void tell(const char *state, const char *name, const char *collected) {
    struct entry *doubted = find_entry(order, 'D', NULL);
    int is_doubted = doubted && !strcmp(state, "passed");
    const char *doubt = is_doubted ? doubted->text : "";
    if (!journal) return;
    if (getpid() != journals_process) _exit(0); /* a program that forks gets no second try at a test */
    write_text("{\"state\":", state);
    write_text(",\"name\":", name);
    write_text(",\"doubt\":", doubt);
    if (collected) {
        write_text(",\"names\":[", collected);
        write_text("],\"lasting\":[", collected);
        fputc(']', journal);
    }
    if (first_failure.file) {
        write_text(",\"message\":", first_failure.message);
        write_text(",\"actual\":", first_failure.actual);
        write_text(",\"traceback\":", first_failure.traceback);
        write_text(",\"account\":", first_failure.account);
        write_text(",\"places\":[{\"code\":\"\",\"file\":", first_failure.file);
        fprintf(journal, ",\"line\":%d}]", first_failure.line);
    }
    fputs(",\"signature\":\"", journal);
    write_signature(state, doubt, name);
    fputs("\"}\n", journal);
    fflush(journal);
}

/* A driver calls the rest, in this order. */

static void begin_run(void) {
    for (struct entry *each = order; each; each = each->next)
        if (each->kind == 'T') tell("collected", "", each->text);
}

/* The test's name in the journal, or NULL if it is not to run. `file` is where it is defined, if known. */
static const char *chosen(const char *title, const char *file) {
    const char *slash = file ? strrchr(file, '/') : NULL;
    if (file && !find_entry(order, 'F', slash ? slash + 1 : file)) return NULL; /* the student's own */
    char *name = clean_copy(*title ? title : "test");
    for (char *at = name; *at; at++)
        if (*at == '\n') *at = ' ';
    struct entry *namesakes = find_entry(given_names, 'N', name);
    if (!namesakes) namesakes = add_entry(&given_names, 'N', name);
    if (++namesakes->uses > 1) sprintf(name + strlen(name), " #%d", namesakes->uses);
    if (find_entry(order, 'T', NULL)) return find_entry(order, 'T', name) ? name : NULL;
    tell("collected", "", name);
    return name;
}

static void begin_test(const char *name) {
    struct entry *wanted = name ? find_entry(order, 'T', name) : NULL;
    if (wanted) wanted->uses++;
    if ((running_test = name)) tell("started", name, NULL);
}

static void note_failure(struct failure seen) {
    if (!running_test || first_failure.file) return;
    struct failure kept = {
        clean_copy(seen.file),   seen.line,                  clean_copy(seen.message),
        clean_copy(seen.actual), clean_copy(seen.traceback), clean_copy(seen.account),
    };
    first_failure = kept;
}

static void end_test(const char *state) {
    if (running_test) tell(state, running_test, NULL);
    running_test = first_failure.file = NULL;
}

/* It does not return, since the destructors of global objects belong to no test. */
static void end_run(void) {
    for (struct entry *each = order; each; each = each->next)
        if (each->kind == 'T' && !each->uses) tell("missing", each->text, NULL);
    _exit(0);
}
