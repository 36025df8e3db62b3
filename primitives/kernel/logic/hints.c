#include "primitives/kernel/logic/hints.h"

Id hint_for(const Arena *arena, Id hints, Id node)
{
    Id rest = hints;
    /*@ loop assigns left, rest;
        loop variant left; */
    for (int left = INT32_MAX; left > 0 && rest != NIL; left--) {
        Node list = node_fields(arena, rest);
        Node hint = node_fields(arena, list.a);
        if (hint.a == node)
            return hint.b;
        rest = list.b;
    }
    return NIL;
}
