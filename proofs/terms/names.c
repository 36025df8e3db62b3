#include "proofs/terms/names.h"

#include "proofs/terms/replace.h"

/* Numbers the definitions from 1, by a note on the question. */
static int number_of(Terms *terms, NoteKind kind, const Term *question, Term *definition)
{
    int *number = term_note(terms, kind, question);
    if (*number == 0) {
        PUSH(terms->pool, terms->definitions, definition);
        *number = terms->definitions.count;
    }
    return *number;
}

Term *term_named(Terms *terms, const Term *shape, Term *cell, Term *value)
{
    int first_of_shape = number_of(terms, NOTE_CELL, shape, cell);
    Term *common_cell = terms->definitions.at[first_of_shape - 1];
    Term *definition = TUPLE(terms, common_cell, term_replace(terms, value, cell, common_cell));
    return term_named_cell(terms, number_of(terms, NOTE_NAME, definition, definition), cell);
}

Term *term_named_cell(Terms *terms, int name, Term *cell)
{
    const Term *value = terms->definitions.at[name - 1]->args[1];
    return term_intern(terms, &(Term){.kind = TERM_NAMED,
                                      .type = value->type,
                                      .k = name,
                                      .count = 1,
                                      .args = &cell,
                                      .range = value->range,
                                      .flags = value->flags | HAS_DATA | HAS_NAMED});
}

Term *term_unfolded(Terms *terms, Term *term)
{
    if (term->kind != TERM_NAMED)
        return term;
    const Term *definition = terms->definitions.at[term->k - 1];
    return term_replace(terms, definition->args[1], definition->args[0], term->args[0]);
}
