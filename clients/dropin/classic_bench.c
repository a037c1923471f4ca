/* Times whichever libblas.so.3 the loader finds, and checks each result: anyblas-classic-bench ROUTINE ORDER...
 * Operands are square, in ordinary memory, and hold small integers, so that every result is exact. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "classic.h"

enum Routine { daxpy, ddot, dgemv, sgemm, dgemm, dsyrk, dtrmm, dtrsm, routine_count };
static const char* const names[] = {"daxpy", "ddot", "dgemv", "sgemm", "dgemm", "dsyrk", "dtrmm", "dtrsm"};

static enum Routine routine;
static int n;
static double *a, *b, *c;
static float *single_a, *single_b, *single_c;

static double seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void triangular(enum Routine which) {
    (which == dtrmm ? cblas_dtrmm : cblas_dtrsm)(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, n, n, 1,
                                                 a, n, c, n);
}

static void call(void) {
    const int layout = CblasColMajor, plain = CblasNoTrans;
    switch (routine) {
        case daxpy: cblas_daxpy(n, 1, a, 1, c, 1); break;
        case ddot: c[0] = cblas_ddot(n, a, 1, b, 1); break;
        case dgemv: cblas_dgemv(layout, plain, n, n, 1, a, n, b, 1, 0, c, 1); break;
        case sgemm: cblas_sgemm(layout, plain, plain, n, n, n, 1, single_a, n, single_b, n, 0, single_c, n); break;
        case dgemm: cblas_dgemm(layout, plain, plain, n, n, n, 1, a, n, b, n, 0, c, n); break;
        case dsyrk: cblas_dsyrk(layout, CblasLower, plain, n, n, 1, a, n, 0, c, n); break;
        default: triangular(routine);
    }
}

/* Of an element on or below the diagonal, after one call with C = B. */
static double expected(size_t row, size_t col) {
    const size_t order = n, at = row + col * order;
    if (routine == daxpy) return a[at] + b[at];
    if (routine == dtrsm) return b[at];
    double sum = routine == dtrmm ? b[at] : 0;
    for (size_t l = 0; l < (routine == dtrmm ? row : order); ++l) {
        sum += a[routine == ddot ? l : row + l * order] * (routine == dsyrk ? a[col + l * order] : b[l + col * order]);
    }
    return sum;
}

static int is_right(void) {
    for (int sample = 0; sample < 200; ++sample) {
        const size_t row = routine == ddot ? 0 : rand() % n, col = routine < sgemm ? 0 : rand() % (row + 1);
        if ((routine == sgemm ? single_c[row + col * n] : c[row + col * n]) != expected(row, col)) return 0;
    }
    return 1;
}

static int measure(void) {
    const size_t count = routine < dgemv ? (size_t)n : (size_t)n * n;
    a = malloc(3 * count * sizeof *a);
    single_a = malloc(3 * count * sizeof *single_a);
    if (!a || !single_a) return fputs("out of memory\n", stderr), 0;
    b = a + count, c = b + count, single_b = single_a + count, single_c = single_b + count;
    for (size_t i = 0; i < 2 * count; ++i) a[i] = single_a[i] = (float)(rand() % 5 - 2);
    memcpy(c, b, count * sizeof *c);
    if (routine == dtrsm) triangular(dtrmm);

    double start = seconds();
    call();
    const double first = seconds() - start;
    const int right = is_right();
    if (routine >= dtrmm) memset(c, 0, count * sizeof *c); /* or repeated calls would overflow */
    double best = first;
    for (long round = 0, calls = 1; round < 5;) {
        start = seconds();
        for (long i = 0; i < calls; ++i) call();
        const double each = (seconds() - start) / (double)calls;
        if (each < best) best = each;
        if (each * (double)calls < 0.005) {
            calls *= 2;
        } else {
            ++round;
        }
    }
    printf("%s %d: %.3f us (first call %.0f us) %s\n", names[routine], n, 1e6 * best, 1e6 * first,
           right ? "right" : "WRONG");
    free(a);
    free(single_a);
    return right;
}

int main(int argc, char** argv) {
    while (argc > 2 && routine < routine_count && strcmp(argv[1], names[routine]) != 0) ++routine;
    if (argc < 3 || routine == routine_count) {
        fputs("usage: anyblas-classic-bench daxpy|ddot|dgemv|sgemm|dgemm|dsyrk|dtrmm|dtrsm ORDER...\n", stderr);
        return 2;
    }
    for (int i = 2; i < argc; ++i) {
        char* end = NULL;
        const long order = strtol(argv[i], &end, 10);
        if (*end != '\0' || order < 1 || order > 1 << 24) return fprintf(stderr, "'%s' is not an order\n", argv[i]), 2;
        n = (int)order;
        if (!measure()) return 1;
    }
    return 0;
}
