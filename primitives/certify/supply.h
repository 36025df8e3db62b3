/* What the first parts of a sequence leave in one target, for the parts after them to read. A parameter also
 * has a supply from the whole body. */
#ifndef PRIMITIVES_CERTIFY_SUPPLY_H
#define PRIMITIVES_CERTIFY_SUPPLY_H
#include "primitives/certify/outline.h"
#include "primitives/certify/planner.h"
#include "primitives/kernel/flow/walk.h"

typedef struct Supply Supply;
typedef ARRAY(Supply *) SupplyList;

typedef struct {
    Spot *spot;
    Spot *part;      /* of the supply */
    bool is_step;    /* it takes the cell one step on; else it gives the first value */
    uint64_t shares; /* a bit for each write of the supply that may store to the same cell */
    Inverse guess;   /* the loops from `guessed` down, by the cell */
    const Spot *guessed;
    SupplyList sources; /* of what it loads */
    Term *doubt;        /* what its lesson's box leaves open of whether it stores to the cell */
} Write;

/* A set of a supply's writes. */
typedef uint64_t WriteSet;
enum { MAX_WRITES = 64 };
#define ALL_WRITES (~(WriteSet)0)

/* How a cell's route passes a statement. Steps are over the counters of the loops that take them. */
typedef struct {
    WriteSet writes;        /* those under it */
    RouteKind kind;         /* of a loop */
    Term *key;              /* the counter of the one iteration that matters */
    bool repeats;           /* earlier ones may store to the cell too */
    Term *position, *steps; /* how many come before the statement, and how many it takes */
} Leg;

/* Inclusive; two tuples. */
typedef struct {
    Term *lo, *hi;
} Box;
typedef ARRAY(Box) Boxes;

struct Supply {
    Target *target;
    SpotList parts; /* those that write the target; the last may be in loops that the first are before,
                     * or be the loop that a consumer is in too (see recaps.c) */
    ARRAY(Write) writes;
    bool continues; /* from what a parameter held at the start, so every write is a step */
    bool overlays;  /* a fill, and a write over part of it: both give first values, the fill to the rest */
    WriteSet steps; /* the writes that are steps */
    Leg *legs;      /* by the number of the spot */
    Term *count;    /* of steps */
    Id own;         /* its definition */
    Restatement claimed;
    Boxes pieces; /* none, unless its cells are claimed as several boxes: see pieces.c */
    Id *lessons;  /* a list for each part */
};

#define FOR_EACH_WRITE(write, supply, set)                                                                   \
    for (Write * (write) = (supply)->writes.at; (write) < (supply)->writes.at + (supply)->writes.count;      \
         (write)++)                                                                                          \
        if ((set)&write_bit(supply, write))

static inline WriteSet write_bit(const Supply *supply, const Write *write)
{
    return (WriteSet)1 << (write - supply->writes.at);
}

/* The set must not be empty. */
static inline Write *first_write(const Supply *supply, WriteSet set)
{
    return &supply->writes.at[__builtin_ctzll(set)];
}

static inline Leg *leg_of(const Supply *supply, const Spot *spot)
{
    return &supply->legs[spot->number];
}

/* The claims of the selectors, which the functions of one planner share. */
typedef ARRAY(Id) Selectors;

typedef struct {
    Outline outline;
    Planner *planner;
    Restater *restater;
    void *context;
    SupplyList supplies;
    Selectors *selectors;
} Survey;

/* planner.c */

/* What a write's load of another target reads, or NULL for the buffer as it was at the start. */
Supply *supply_for_load(Survey *survey, const Spot *write, Id buffer);

/* Unless it is NULL or there already. */
void supplies_add(Outline *outline, SupplyList *list, Supply *supply);

/* The variable for the value so far of a definition's first or second member. */
Id planner_accumulator(Planner *planner, Dtype type, int position);

/* legs.c */

/* Finds the writes and the legs. */
void supply_chart(Outline *outline, Supply *supply);

/* The values of some counters at which a write stores to the cell. */
typedef struct {
    Inverse inverse;
    Term *reaches;   /* it does store to the cell there */
    Term *permitted; /* the part of that which does not say that the counters are in range */
} Solution;

/* Solves for the loops from `top` down. Given a supply, the loops that take its steps are known instead, and
 * T.init is taken to run in each. */
Solution write_solve(Outline *outline, Spot *write, Spot *top, const Supply *stepping);

/* The writes that may store to a cell that one of these does. */
WriteSet writes_sharing(const Supply *supply, WriteSet writes);

/* boxes.c */

/* Around the cells that these writes store to in one run of `top`, or of their own parts if that is NULL. */
Box supply_box(Outline *outline, const Supply *supply, WriteSet writes, Spot *top);

/* Around all that the function stores to. */
Box target_box(Outline *outline, const Target *target);

/* The cells of a box that lie beyond one side of another. */
typedef struct {
    Box box;
    Term *holds_cell; /* given that the whole box does */
} Margin;
typedef ARRAY(Margin) Margins;

Margins box_margins(Outline *outline, const Target *target, Box whole, Box inner);

Term *tuple_with(Terms *terms, const Term *tuple, int at, Term *item);
Term *box_holds_cell(Outline *outline, Box box, const Target *target);
Id box_ranges(Outline *outline, Box box);

/* pieces.c */

Boxes supply_pieces(Outline *outline, const Supply *supply);

/* Whether the part teaches the pieces. Once a later part has filled the rest, one box does. */
bool part_is_pieced(const Supply *supply, int part);

/* The route, once for each piece that the index may be in. `from` is a mark that holds in all of them. */
Id route_in_each_piece(Outline *outline, const Supply *source, Term *index, Id from, Id route);

/* The route of a store, once for each piece that each of its loads may be in. */
Id route_by_pieces(Outline *outline, const Write *write, Id route);

/* tensors.c */

/* Sets `own` and `claimed`. */
void supply_define(Survey *survey, Supply *supply);

/* routes.c */

/* Adds the supplies that those in the list read, directly or not. */
void supplies_close(Outline *outline, SupplyList *list);

/* [lesson]: what one part of a sequence teaches of these supplies. */
Id part_lessons(Survey *survey, SupplyList supplies, const Spot *part);

/* [lesson]: what one of the supply's parts teaches. The whole body teaches one. */
Id supply_lessons(Survey *survey, Supply *supply, int part);

#endif
