/* Classifies bytes with portable, AVX2 or AVX-512 code, chosen when the program runs. */
#include "import/paraver/separators.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define BLOCK 64
#define INLINE static inline __attribute__((always_inline))

/* One bit per byte of a block. */
typedef struct {
    guint64 colons, newlines, digits;
} Classes;

typedef Classes (*ClassifyFunc)(const char *block);

/* Writes base + the position of each set bit, and perhaps more after them. */
typedef void (*ListFunc)(guint32 *out, guint64 bits, guint32 base);

static HrVectors allowed = HR_VECTORS_AVX512;

INLINE void find(const char *text, gsize size, HrSeparators *found, ClassifyFunc classify,
                 ListFunc list)
{
    guint32 *marks = found->marks, *line_end = found->line_ends;
    guint32 n_marks = 1;
    guint64 odd = 0, after_separator = 1;
    marks[0] = *line_end++ = 0;

    for (gsize at = 0; at < size; at += BLOCK) {
        guint64 inside = size - at >= BLOCK ? G_MAXUINT64 : ((guint64)1 << (size - at)) - 1;
        Classes classes = classify(text + at);
        guint64 newlines = classes.newlines & inside;
        guint64 separators = (classes.colons & inside) | newlines;

        odd |= ~(separators | classes.digits) & inside;
        odd |= separators & (separators << 1 | after_separator);
        after_separator = separators >> 63;
        list(marks + n_marks, separators, at + 1);

        /* Few blocks end more than three lines, and a fixed count is never mispredicted. */
        guint32 *next = line_end;
        line_end += __builtin_popcountll(newlines);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                *next++ = n_marks + __builtin_popcountll(separators & (newlines - 1) & ~newlines);
                newlines &= newlines - 1;
            }
        } while (G_UNLIKELY(newlines));
        n_marks += __builtin_popcountll(separators);
    }
    found->n_lines = line_end - found->line_ends - 1;
    found->plain = !odd;
}

INLINE void list_bits(guint32 *out, guint64 bits, guint32 base)
{
    do {
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++) {
            *out++ = base + __builtin_ctzll(bits | (guint64)1 << 63);
            bits &= bits - 1;
        }
    } while (bits);
}

typedef guint8 Bytes __attribute__((vector_size(16)));
typedef guint64 Words __attribute__((vector_size(16)));

/* Packs a comparison's 16 results into 16 bits. */
INLINE guint64 pack_bits(Bytes matches)
{
    const guint64 tops = 0x8080808080808080, gather = 0x0002040810204081;
    Words words = (Words)matches;
    return (GUINT64_FROM_LE(words[0]) & tops) * gather >> 56 |
           (GUINT64_FROM_LE(words[1]) & tops) * gather >> 56 << 8;
}

/* The compiler turns this into NEON, AltiVec or SSE2. */
INLINE Classes classify_portable(const char *block)
{
    Classes classes = {0};
#pragma GCC unroll 4
    for (int at = 0; at < BLOCK; at += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, block + at, sizeof bytes);
        classes.colons |= pack_bits((Bytes)(bytes == ':')) << at;
        classes.newlines |= pack_bits((Bytes)(bytes == '\n')) << at;
        classes.digits |= pack_bits((Bytes)(bytes - '0' <= 9)) << at;
    }
    return classes;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))

AVX2 INLINE Classes classify_avx2(const char *block)
{
    Classes classes = {0};
#pragma GCC unroll 2
    for (int at = 0; at < BLOCK; at += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const void *)(block + at));
        __m256i value = _mm256_sub_epi8(bytes, _mm256_set1_epi8('0'));
        __m256i colons = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(':'));
        __m256i newlines = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
        __m256i digits = _mm256_cmpeq_epi8(value, _mm256_min_epu8(value, _mm256_set1_epi8(9)));
        classes.colons |= (guint64)(guint32)_mm256_movemask_epi8(colons) << at;
        classes.newlines |= (guint64)(guint32)_mm256_movemask_epi8(newlines) << at;
        classes.digits |= (guint64)(guint32)_mm256_movemask_epi8(digits) << at;
    }
    return classes;
}

AVX2 static void find_avx2(const char *text, gsize size, HrSeparators *found)
{
    find(text, size, found, classify_avx2, list_bits);
}

AVX512 INLINE Classes classify_avx512(const char *block)
{
    __m512i bytes = _mm512_loadu_si512(block);
    return (Classes){
        _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(':')),
        _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n')),
        _mm512_cmple_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8('0')), _mm512_set1_epi8(9)),
    };
}

AVX512 INLINE void list_avx512(guint32 *out, guint64 bits, guint32 base)
{
    const __m512i positions = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    if (G_UNLIKELY(__builtin_popcountll(bits) > 32)) { /* more than the two stores below hold */
        list_bits(out, bits, base);
        return;
    }
    __m512i packed = _mm512_maskz_compress_epi8(bits, positions), offset = _mm512_set1_epi32(base);
    __m512i first = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
    __m512i second = _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32(packed, 1));
    _mm512_storeu_si512(out, _mm512_add_epi32(first, offset));
    _mm512_storeu_si512(out + 16, _mm512_add_epi32(second, offset));
}

AVX512 static void find_avx512(const char *text, gsize size, HrSeparators *found)
{
    find(text, size, found, classify_avx512, list_avx512);
}
#endif

void hr_separators_find(const char *text, gsize size, HrSeparators *found)
{
#ifdef __x86_64__
    if (allowed >= HR_VECTORS_AVX512 && __builtin_cpu_supports("avx512vbmi2")) {
        find_avx512(text, size, found);
        return;
    }
    if (allowed >= HR_VECTORS_AVX2 && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2")) {
        find_avx2(text, size, found);
        return;
    }
#endif
    find(text, size, found, classify_portable, list_bits);
}

void hr_separators_limit(HrVectors widest)
{
    allowed = widest;
}
