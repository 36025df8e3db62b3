/* One cell of a supply, on its way down to its stores. */
#ifndef PRIMITIVES_CERTIFY_ROUTES_H
#define PRIMITIVES_CERTIFY_ROUTES_H
#include "primitives/certify/supply.h"

/* Both are NULL for the mark that says nothing. */
typedef struct {
    Term *steps, *floor;
} Mark;

typedef struct {
    Survey *survey;
    Outline *outline;
    Supply *supply;
    WriteSet earlier; /* the writes of the parts that other lessons are about */
    WriteSet active;  /* the writes that may store to the cell */
    Term *given;      /* the conditions of the cases around */
    Box box;          /* of the lesson */
} Trip;

/* routes.c */

Trip trip_of_part(Survey *survey, Supply *supply, int part);

/* Of a cell that has had its first value. */
Mark mark_settled(const Trip *trip, Term *steps);

Id route_node(const Trip *trip, RouteKind kind, Mark from, Mark to, Id argument, Id first, Id second);
Id route_through(Trip trip, Spot *spot, Mark from, Mark to);

/* Through the first `count` iterations of a loop, each of which takes steps. */
Id route_of_iterations(Trip trip, Spot *loop, Term *count, Mark from);

/* recaps.c */

/* What a ROUTE_RECAP needs, or NIL unless the trip reads a reduction that this loop has not finished. */
Id recap_of(const Trip *reader, Spot *loop);

/* Adds what one part of a sequence in such a loop teaches of that reduction. */
Id lessons_in_recap(const Trip *reader, Spot *sequence, int at, Id others);

#endif
