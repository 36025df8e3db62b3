/* Random block programs, well defined by construction. */
#ifndef FUZZ_PROGRAMS_H
#define FUZZ_PROGRAMS_H
#include "fuzz/chance.h"
#include "spec/memory.h"

/* An annotation that changes no meaning. */
#define INERT_KEY "pragma_auto_unroll_max_step"

/* What an instruction needs to find in a program. */
typedef enum {
    THEME_NONE,
    THEME_COPY = 1,
    THEME_TILES = 2,
    THEME_PADDING = 4,
    THEME_WINDOW = 8,
    THEME_REDUCTION = 16,
    THEME_TUPLE = 32,
    THEME_EPILOGUE = 64,
    THEME_UPDATE = 128
} Theme;

typedef struct {
    unsigned themes; /* to favour */
    bool is_for_us;  /* then a parameter may have strides, and a block may claim untruly to be a reduction */
} Order;

const char *program_generate(Pool *pool, Chance *chance, Order order);

#endif
