#include "proofs/terms/term.h"

#include "proofs/terms/index.h"

#include <string.h>

enum { FIRST_CAPACITY = 1024, MAX_TERMS = 250000, MAX_DEPTH = 2000, TERMS_BETWEEN_CLOCKS = 1024 };

Terms *terms_new(Pool *pool, Deadline deadline)
{
    Terms *terms = NEW(pool, Terms, 1);
    *terms = (Terms){.pool = pool, .deadline = deadline, .capacity = FIRST_CAPACITY, .most = MAX_TERMS};
    terms->table = NEW(pool, Term *, terms->capacity);
    terms->zero = term_constant(terms, 0);
    terms->one = term_constant(terms, 1);
    return terms;
}

void terms_allow(Terms *terms, int nodes)
{
    enum { TERMS_PER_NODE = 2, MOST_NODES = 1 << 20 };
    terms->most += TERMS_PER_NODE * (nodes < MOST_NODES ? nodes : MOST_NODES);
}

bool terms_attempt(Terms *terms, void (*work)(void *), void *argument)
{
    jmp_buf here;
    jmp_buf *outer = terms->escape;
    if (setjmp(here)) {
        terms->escape = outer;
        return false;
    }
    terms->escape = &here;
    work(argument);
    terms->escape = outer;
    return true;
}

_Noreturn void terms_give_up(Terms *terms, const char *limit)
{
    terms->limit_reached = limit;
    longjmp(*terms->escape, 1);
}

void terms_check_deadline(Terms *terms)
{
    if (deadline_passed(terms->deadline))
        terms_give_up(terms, "the time limit was reached");
}

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 29);
}

static uint64_t hash_of(const Term *shape)
{
    uint64_t hash =
        mixed((uint64_t)shape->kind << 32 | (uint64_t)shape->op << 16 | shape->type, (uint64_t)shape->k);
    hash = mixed(hash, (uint64_t)(shape->k >> 64));
    for (int i = 0; i < shape->count; i++)
        hash =
            mixed(hash, shape->args[i]->hash + (shape->coefficients ? (uint64_t)shape->coefficients[i] : 0));
    return hash;
}

static bool has_shape(const Term *term, const Term *shape)
{
    if (term->kind != shape->kind || term->op != shape->op || term->type != shape->type ||
        term->k != shape->k || term->count != shape->count)
        return false;
    for (int i = 0; i < term->count; i++)
        if (term->args[i] != shape->args[i] ||
            (term->coefficients && term->coefficients[i] != shape->coefficients[i]))
            return false;
    return true;
}

static Term **slot_of(const Terms *terms, const Term *shape, uint64_t hash)
{
    size_t mask = (size_t)terms->capacity - 1;
    size_t at = hash & mask;
    while (terms->table[at] && (terms->table[at]->hash != hash || !has_shape(terms->table[at], shape)))
        at = (at + 1) & mask;
    return &terms->table[at];
}

static void grow_table(Terms *terms)
{
    Term **old = terms->table;
    int old_capacity = terms->capacity;
    terms->table = NEW(terms->pool, Term *, 4 * old_capacity);
    terms->capacity = 4 * old_capacity;
    for (int i = 0; i < old_capacity; i++)
        if (old[i])
            *slot_of(terms, old[i], old[i]->hash) = old[i];
}

static void inherit(Term *term)
{
    for (int i = 0; i < term->count; i++) {
        const Term *arg = term->args[i];
        /* A fold's combiner is closed: its placeholders are not the fold's. */
        bool closed = term->kind == TERM_FOLD && i == 0;
        unsigned of_values = MAY_BE_INFINITE | MAY_BE_UNDEFINED | HAS_FLOAT | COMPUTES_WITH_FLOATS;
        term->flags |= closed ? arg->flags & of_values : arg->flags;
        term->leaves |= closed ? 0 : arg->leaves;
        if (arg->depth >= term->depth)
            term->depth = arg->depth + 1;
    }
}

static bool is_replaceable(TermKind kind)
{
    return kind == TERM_VARIABLE || kind == TERM_LOADED || kind == TERM_ACCUMULATOR || kind == TERM_OPERAND;
}

Term *term_intern(Terms *terms, const Term *shape)
{
    uint64_t hash = hash_of(shape);
    Term **slot = slot_of(terms, shape, hash);
    if (*slot)
        return *slot;
    if (terms->count >= terms->most)
        terms_give_up(terms, "the proof grew too large");
    if (terms->count % TERMS_BETWEEN_CLOCKS == TERMS_BETWEEN_CLOCKS - 1)
        terms_check_deadline(terms);

    Term *term = pool_copy(terms->pool, shape, 1, sizeof *shape);
    term->args = pool_copy(terms->pool, shape->args, (size_t)shape->count, sizeof(Term *));
    if (shape->coefficients)
        term->coefficients = pool_copy(terms->pool, shape->coefficients, (size_t)shape->count, sizeof(Wide));
    term->hash = hash;
    term->id = terms->count;
    term->leaves = is_replaceable(term->kind) ? (uint64_t)1 << (terms->leaf_count++ % 64) : 0;
    term->flags |= term_is_float(term) ? HAS_FLOAT : 0;
    inherit(term);
    if (term->depth > MAX_DEPTH)
        terms_give_up(terms, "an expression of the proof nests too deeply");
    *slot = term;
    if (++terms->count > terms->capacity / 2)
        grow_table(terms);
    return term;
}

static Term *tagged_tuple(Terms *terms, int tag, Term *const *items, int count)
{
    return term_intern(terms, &(Term){.kind = TERM_TUPLE, .op = tag, .count = count, .args = (Term **)items});
}

Term *term_tuple(Terms *terms, Term *const *items, int count)
{
    return tagged_tuple(terms, 0, items, count);
}

Term *tuple_of_zeros(Terms *terms, int count)
{
    Term **items = NEW(terms->pool, Term *, count);
    for (int i = 0; i < count; i++)
        items[i] = terms->zero;
    return term_tuple(terms, items, count);
}

Term *tuple_join(Terms *terms, const Term *first, const Term *second)
{
    Term **items = NEW(terms->pool, Term *, first->count + second->count);
    memcpy(items, first->args, (size_t)first->count * sizeof(Term *));
    memcpy(items + first->count, second->args, (size_t)second->count * sizeof(Term *));
    return term_tuple(terms, items, first->count + second->count);
}

int *term_note(Terms *terms, NoteKind kind, const Term *question)
{
    return &tagged_tuple(terms, (int)kind, question->args, question->count)->note;
}

static Term *new_variable(Terms *terms, Term shape)
{
    if (shape.range.lo == shape.range.hi)
        return term_constant(terms, shape.range.lo);
    shape.kind = TERM_VARIABLE;
    shape.k = terms->count;
    return term_intern(terms, &shape);
}

Term *term_size(Terms *terms, const char *name, Dtype type, Interval range)
{
    if (dtype_is_float(type))
        return new_variable(terms, (Term){.name = name, .type = type, .range = range, .flags = HAS_DATA});
    return new_variable(terms, (Term){.name = name, .range = range, .flags = HAS_SIZE});
}

Term *term_variable(Terms *terms, const char *name, Interval range, Term *limit)
{
    return new_variable(terms, (Term){.name = name, .range = range, .limit = limit, .flags = HAS_COUNTER});
}
