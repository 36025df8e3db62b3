/* A request in the making, and the arguments that several instructions take. */
#ifndef FUZZ_PROPOSAL_H
#define FUZZ_PROPOSAL_H
#include "fuzz/instructions.h"

struct Proposal {
    Pool *pool;
    Chance *chance;
    const Outline *outline;
    const Ir *ir;
    const Outlined *block; /* what the request is about */
    int loop;              /* one of its loops */
    const char *misnomer;  /* to give in place of the block, or NULL */
    bool lacks_something;
};

enum { MOST_LISTED = 8, WILD = 3 /* percent of requests that are plainly illegal */ };

#define TEXT(...) pool_format(p->pool, __VA_ARGS__)
#define ONE_OF(...) PICK(p->chance, const char *, __VA_ARGS__)

static inline bool percent(Proposal *p, int chance)
{
    return chance_percent(p->chance, chance);
}

static inline int below(Proposal *p, int count)
{
    p->lacks_something |= count <= 0;
    return chance_below(p->chance, count);
}

static inline bool is_wild(Proposal *p)
{
    return percent(p, WILD);
}

const char *block_mention(Proposal *p, const Outlined *block);
const char *loop_mention(Proposal *p, const Outlined *block, int loop);
const char *the_block(Proposal *p);
const char *the_loop(Proposal *p);
int the_extent(Proposal *p);
const Outlined *any_block(Proposal *p);

/* A consumer or a producer of the block, and now and then a stranger. */
const Outlined *any_neighbour(Proposal *p, bool consumer);
int the_iterator_count(Proposal *p);
void wants_reduction(Proposal *p);

/* An index into the block's reads or writes, and that buffer's rank. */
int buffer_choose(Proposal *p, bool written, int *rank);
const char *any_scope(Proposal *p);
const char *maybe_without_units(Proposal *p);
const char *order_text(Proposal *p, int count, const char *prefix);

/* Mostly one to one. `may_drop` admits maps that leave a parameter out. */
const char *any_index_map(Proposal *p, int rank, bool may_drop);

#endif
