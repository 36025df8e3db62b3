/* What is unusual about a program. What is left of that after reduction is what a fault needs. */
#ifndef FUZZ_TRAITS_H
#define FUZZ_TRAITS_H
#include "fuzz/outline.h"

/* clang-format off */
#define TRAITS(X) \
    X(STEP, "step")                   /* a loop has a step */ \
    X(START, "start")                 /* a loop does not start at 0 */ \
    X(TRIANGLE, "triangle")           /* a loop's extent depends on another loop */ \
    X(NARROW, "narrow")               /* a loop covers only part of its iterator's domain */ \
    X(OFFSET, "offset")               /* an iterator's domain does not start at 0 */ \
    X(CONDITIONAL, "conditional")     /* a block is under an `if` */ \
    X(MASK, "mask")                   /* a predicate reads a buffer */ \
    X(SCRATCH, "scratch")             /* a block allocates a buffer */ \
    X(STRIDES, "strides")             /* a buffer has strides of its own */ \
    X(CONCURRENT, "concurrent")       /* a loop is parallel, vectorized or bound */ \
    X(IDLE_LOOP, "idle-loop")         /* no binding uses some loop of more than one iteration */ \
    X(SHARED_LOOP, "shared-loop")     /* two blocks are under one loop */ \
    X(OPAQUE, "opaque")               /* a block has no iterators */ \
    X(WINDOW, "window")               /* T.match_buffer */ \
    X(NESTED, "nested")               /* a block holds another */ \
    X(GUARD, "guard")                 /* T.where */ \
    X(BRANCH, "branch")               /* a store is under an `if` */ \
    X(GATHER, "gather")               /* an index is loaded */ \
    X(PADDING, "padding")             /* T.if_then_else */ \
    X(IN_PLACE, "in-place")           /* a block without an init reads what it writes */ \
    X(OVERWRITE, "overwrite")         /* a buffer is written after another block has used it */ \
    X(SPREAD, "spread")               /* a store's index is computed */ \
    X(OUTPUTS, "outputs")             /* a block writes several buffers */ \
    X(LET, "let") \
    X(READERS, "readers")             /* several blocks read what one has written */ \
    X(FOLDED_BINDING, "folded-binding") /* a binding divides, or takes a remainder */ \
    X(FOLDED_INDEX, "folded-index")   /* a load's index does */ \
    X(REVERSED, "reversed")           /* a binding or an index runs backwards */ \
    X(CONSTANT_INDEX, "constant-index") \
    X(COMPUTED_INDEX, "computed-index") /* a load's index is other arithmetic */ \
    X(PERMUTED, "permuted")           /* a load has its iterators out of order, or one twice */ \
    X(TWICE_READ, "twice-read")       /* a block reads one buffer at two places */ \
    X(PARTIAL_READ, "partial-read")   /* an iterator covers only part of a dimension that it indexes */ \
    X(BROADCAST, "broadcast")         /* a load leaves an iterator out */ \
    X(SYMBOLIC, "symbolic") \
    X(UNIT, "unit")                   /* an iterator has one value */ \
    X(CAST, "cast") \
    X(LOADED_INIT, "loaded-init")     /* an init reads a buffer */ \
    X(NONZERO_INIT, "nonzero-init") \
    X(NOT_A_SUM, "not-a-sum")         /* a reduction's last operation is not + */ \
    X(REDUCTION, "reduction") \
    X(SCOPED, "scoped")               /* a buffer is shared or local */ \
    X(HUGE, "huge") /* a loop is so long that the product of two overflows */ \
    X(BARE_STORE, "bare-store")       /* a store is outside every block; of a program only */ \
    X(DUBIOUS, "dubious")             /* an iterator's kind or domain is untrue, or a statement is pointless */
/* clang-format on */

#define TRAIT_NAME(name, ...) TRAIT_##name,
typedef enum { TRAITS(TRAIT_NAME) TRAIT_COUNT } Trait;
#undef TRAIT_NAME

typedef uint64_t Traits;
#define HAS(name) ((Traits)1 << TRAIT_##name)

const char *trait_name(Trait trait);
Traits block_traits(Pool *pool, const Outline *outline, const Outlined *block);
Traits program_traits(Pool *pool, const Outline *outline);

#endif
