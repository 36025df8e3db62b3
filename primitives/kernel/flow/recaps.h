/* What the iterations before one have made known. They are a loop of their own, the *recap*, which has the
 * same variable, start, step and body, and ends where that iteration begins. So a consumer inside a
 * reduction's loop can be seen to read the finished result in the last iteration. */
#ifndef PRIMITIVES_KERNEL_RECAPS_H
#define PRIMITIVES_KERNEL_RECAPS_H
#include "primitives/kernel/flow/goals.h"

typedef struct {
    Id loop;     /* NIL for none */
    Known known; /* after it */
} Recap;

/*@ predicate Recalls(Place p, Recap r) = r.loop == NIL || Teaches(p.focus, p.known, r.loop, r.known);
    predicate Resumes(Place p, integer loop, integer key, Place inner) =
      \forall Map e, State s, u, Tuple index;
      Here(p, index, e, s) && Counts(loop, Int(key, e), e, s) && Sane(u) &&
      u == Upto(loop, Int(key, e) - Start(loop, e, s), e, s) ==>
        Here(inner, index, Bind(e, A(loop), Int(key, e)), u);
*/

/* The place in the iteration `key` of the loop. Its definition is ERR if the recap is not of those before. */
/*@ requires Models(core.arena);
    requires Ready(place) && Recalls(place, recap);
    assigns \nothing;
    ensures ready: Ready(\result);
    ensures resumes: \result.definition != ERR ==>
      \result.definition == place.definition && Resumes(place, loop, key, \result); */
Place place_after_recap(Core core, Place place, Id loop, Id key, Recap recap);

#endif
