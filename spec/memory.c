#include "spec/memory.h"

#include <limits.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 1 << 18, ALIGNMENT = 16 };

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *object;
} Deferred;

typedef struct Chunk {
    struct Chunk *next;
    _Alignas(ALIGNMENT) char bytes[];
} Chunk;

struct Pool {
    Pool *first_child, *next_sibling, **link;
    Deferred *deferred;
    Chunk *chunks;
    char *free;
    size_t left, chunk_size;
};

static _Thread_local jmp_buf *innermost_guard;

bool memory_guard(void (*work)(void *), void *argument)
{
    jmp_buf here;
    jmp_buf *outer = innermost_guard;
    if (setjmp(here)) {
        innermost_guard = outer;
        return false;
    }
    innermost_guard = &here;
    work(argument);
    innermost_guard = outer;
    return true;
}

_Noreturn void memory_exhausted(void)
{
    if (innermost_guard)
        longjmp(*innermost_guard, 1);
    abort();
}

static void *zeroed(size_t size)
{
    void *bytes = calloc(1, size);
    if (!bytes)
        memory_exhausted();
    return bytes;
}

Pool *pool_new(Pool *parent)
{
    Pool *pool = zeroed(sizeof *pool);
    pool->chunk_size = FIRST_CHUNK;
    if (parent) {
        pool->link = &parent->first_child;
        pool->next_sibling = parent->first_child;
        if (pool->next_sibling)
            pool->next_sibling->link = &pool->next_sibling;
        parent->first_child = pool;
    }
    return pool;
}

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    for (Pool *child = pool->first_child, *next; child; child = next) {
        next = child->next_sibling;
        pool_free(child);
    }
    for (const Deferred *d = pool->deferred; d; d = d->next)
        d->release(d->object);
    for (Chunk *chunk = pool->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    if (pool->link) {
        *pool->link = pool->next_sibling;
        if (pool->next_sibling)
            pool->next_sibling->link = pool->link;
    }
    free(pool);
}

void pool_defer(Pool *pool, void (*release)(void *), void *object)
{
    Deferred *deferred = NEW(pool, Deferred, 1);
    *deferred = (Deferred){pool->deferred, release, object};
    pool->deferred = deferred;
}

static char *add_chunk(Pool *pool, size_t size)
{
    Chunk *chunk = zeroed(sizeof *chunk + size);
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    return chunk->bytes;
}

/* Under AddressSanitizer every object is a chunk of its own, so that overruns show. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define STANDS_ALONE(pool, size) true
#else
#define STANDS_ALONE(pool, size) ((size) >= (pool)->chunk_size / 2)
#endif

void *pool_alloc(Pool *pool, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        memory_exhausted();
    if (STANDS_ALONE(pool, bytes))
        return add_chunk(pool, bytes);
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes >= pool->left) {
        pool->free = add_chunk(pool, pool->chunk_size);
        pool->left = pool->chunk_size;
        if (pool->chunk_size < LARGEST_CHUNK)
            pool->chunk_size *= 2;
    }
    char *start = pool->free;
    pool->free += bytes;
    pool->left -= bytes;
    return start;
}

void *pool_copy(Pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = pool_alloc(pool, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *pool_grow(Pool *pool, void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    if (count > INT_MAX / 2)
        memory_exhausted();
    *capacity = count ? 2 * count : 4;
    void *larger = pool_alloc(pool, (size_t)*capacity, size);
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

char *pool_text(Pool *pool, const char *start, size_t length)
{
    char *text = pool_alloc(pool, length + 1, 1);
    return length ? memcpy(text, start, length) : text;
}

char *pool_vformat(Pool *pool, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        memory_exhausted();
    pool_defer(pool, free, text);
    return text;
}

char *pool_format(Pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}
