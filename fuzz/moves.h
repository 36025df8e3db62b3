/* A move is one request to a schedule, as a line of Python in which @{B} stands for the block named B and
 * @{B}1 for the second loop around it:
 *
 *     sch.split(loop=@{B}1, factors=[None, 4])
 *
 * So it needs no earlier query, and still means something once other moves are gone. */
#ifndef FUZZ_MOVES_H
#define FUZZ_MOVES_H
#include "fuzz/outline.h"

typedef ARRAY(const char *) Moves;

/* An imported move may also name its results, and use those of earlier ones. Such names start so. */
#define RESULT_PREFIX "r_"

/* Stands for the root block, which no outline has. */
#define ROOT_MENTION "@root"

typedef struct {
    const char *start, *end; /* within the move */
    const char *name;
    size_t length;
    int loop; /* -1 for the block itself */
} Mention;

/* The first one at or after `text`. */
bool mention_next(const char *text, Mention *mention);

/* "split" */
const char *move_instruction(Pool *pool, const char *move);

/* The lines of a trace that make the move, with variables numbered from *variables on. NULL if the program
 * lacks something that it mentions. */
const char *move_code(Pool *pool, const char *move, const Outline *outline, int *variables);

/* The moves of a trace that TVM has printed. Returns NULL, or what is wrong with it. */
const char *moves_read(Pool *pool, const char *text, Moves *moves);

#endif
