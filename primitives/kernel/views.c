#include "primitives/kernel/views.h"

static bool carried_lacks(const Arena *arena, Id own, Id variable)
{
    Definition definition = definition_read(arena, own);
    return own == NIL || (cell_lacks(arena, own, variable) && variable != definition.one.d &&
                          variable != definition.other.d);
}

static bool lets_lack(const Arena *arena, View view, Id variable)
{
    for (int j = 0; j < view.count; j++) {
        Node let = node_fields(arena, view.lets[j]);
        if (let.a == variable || !value_lacks(arena, let.b, variable, SCAN_DEPTH))
            return false;
    }
    return true;
}

View view_in_let(const Arena *arena, View view, Id let)
{
    Node node = node_fields(arena, let);
    View inner = view;
    inner.count = -1;
    if (view.count < 0 || view.count >= MAX_LETS || !value_lacks(arena, node.b, node.a, SCAN_DEPTH) ||
        !carried_lacks(arena, view.own, node.a) || !lets_lack(arena, view, node.a))
        return inner;
    inner.known = known_without(arena, view.known, node.a);
    inner.lets[view.count] = let;
    inner.count = view.count + 1;
    return inner;
}

Id view_value(const Arena *arena, View view, Id variable)
{
    for (int j = 0; j < view.count && j < MAX_LETS; j++) {
        Node let = node_fields(arena, view.lets[j]);
        if (let.a == variable)
            return let.b;
    }
    return ERR;
}

bool indices_name_cell(Core core, Facts facts, Id t, Id indices)
{
    Definition definition = definition_read(core.arena, t);
    if (definition.rank < 0 || !indices_number(core.arena, indices, definition.rank))
        return false;
    for (int j = 0; j < definition.rank; j++) {
        Id variable = definition.first + j;
        if (node_read(core.arena, variable).op != OP_VAR ||
            !facts_imply(
                core, facts,
                (Formula){FORM_EQUAL, TYPE_VOID, variable, list_at(core.arena, indices, j), NIL, NIL}))
            return false;
    }
    return true;
}
