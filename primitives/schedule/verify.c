#include "primitives/kernel/oracle.h"
#include "primitives/primitive.h"
#include "spec/signature.h"

static Id widened(Schedule *s, Id expression)
{
    return make_cast(s, TYPE_INT64, expression);
}

void plan_tiling(Schedule *s, Id flat, IdList variables)
{
    Id *widths = NEW(s->pool, Id, variables.count + 1);
    widths[variables.count] = make_int(s, TYPE_INT64, 1);
    for (int i = variables.count; i-- > 0;) {
        Id extent = ir_get(s->ir, variable_range(s, variables.at[i])).b;
        widths[i] = make_binary(s, OP_MUL, widened(s, extent), widths[i + 1]);
    }
    Id start = make_int(s, TYPE_INT64, 0);
    IdList ranges = {0};
    for (int i = 0; i <= variables.count; i++) {
        if (i > 0)
            start = make_binary(s, OP_ADD, start,
                                make_binary(s, OP_MUL, widened(s, variables.at[i - 1]), widths[i]));
        PUSH(s->pool, ranges, make_range(s, start, widths[i]));
    }
    s->tiling = (Tiles){flat, make_list(s, ranges)};
}

/* Half of the room is left for the loops and blocks. */
static void assume(const Schedule *s, Facts *premises, Formula fact)
{
    for (int i = 0; i < premises->count; i++) {
        Formula known = premises->at[i];
        if (known.form == fact.form && expressions_same(s->ir, known.a, fact.a) &&
            expressions_same(s->ir, known.b, fact.b))
            return;
    }
    if (premises->count < MAX_FACTS / 2)
        premises->at[premises->count++] = fact;
}

static void assume_shape(Schedule *s, Facts *premises, const Signature *signature, Id buffer)
{
    Id shape = ir_get(s->ir, buffer).a;
    IdList sizes = {signature->scalars.at, signature->size_count, signature->size_count};
    IdList variables = nodes_of_kind(s, shape, OP_VAR);
    int bits = 0;
    for (int i = 0; i < variables.count; i++) {
        if (!ids_contain(sizes, variables.at[i]))
            return;
        bits = (int)wide_max(bits, size_bits(type_of(s, variables.at[i])));
    }
    if (bits == 0)
        return;
    bool is_parameter = ids_contain((IdList){signature->buffers.at, signature->buffers.count, 0}, buffer);
    Id count = make_int(s, TYPE_INT64, 1);
    FOR_EACH (extent, s->ir, shape) {
        count = make_binary(s, OP_MUL, count, widened(s, extent));
        if (is_parameter && ir_get(s->ir, extent).op > OP_VAR)
            assume(s, premises, (Formula){FORM_AT_MOST, .a = NIL, .b = extent});
    }
    assume(s, premises, (Formula){FORM_LESS, .a = count, .b = make_int(s, TYPE_INT64, INT64_C(1) << bits)});
}

/* [integer] As in a proof for all sizes: no parameter is empty, and sizes and element counts are bounded. */
static Facts premises_of(Schedule *s, Core core, Id function)
{
    Facts premises = {0};
    Signature signature = signature_of(s->pool, (Function){s->ir, function});
    for (int i = 0; i < signature.scalars.count; i++) {
        Id scalar = signature.scalars.at[i];
        Dtype type = type_of(s, scalar);
        int64_t least = size_is_a_dimension(s->ir, signature, scalar);
        int64_t end = (int64_t)wide_min((Wide)1 << size_bits(type), interval_of_type(type).hi + 1);
        if (i < signature.size_count)
            assume(s, &premises,
                   (Formula){FORM_WITHIN, (int)type, scalar, make_int(s, type, least),
                             make_int(s, type, end - least), NIL});
        else if (dtype_is_integer(type))
            assume(s, &premises, (Formula){FORM_SPANS, (int)type, .a = scalar});
    }
    Facts on_scalars = premises;
    IdList buffers = signature.size_count > 0 ? nodes_of_kind(s, function, OP_BUFFER) : (IdList){0};
    for (int i = 0; i < buffers.count; i++)
        assume_shape(s, &premises, &signature, buffers.at[i]);
    /* A buffer may be over the bound at every size, and then anything would follow. */
    return oracle_implies(core, premises, (Formula){FORM_FALSE, .a = NIL}) ? on_scalars : premises;
}

void schedule_verify(Schedule *s, Id before)
{
#ifdef TIRPROOF_WAIVABLE /* that build is to show what goes wrong without a condition */
    if (s->waived)
        return;
#endif
    Oracle oracle = {.pool = s->pool, .deadline = s->deadline};
    Core core = {&s->ir->arena, &oracle};
    Proposal proposal = {before, schedule_function(s), s->tiling, s->owners, NIL, {0}};
    if (s->tiling.flat != ERR || s->primitive->adds_concurrency)
        proposal.premises = premises_of(s, core, before);
    Id after = s->primitive->rule(core, proposal);
    if (after == ERR && deadline_passed(s->deadline))
        schedule_stop(s, REPLAY_UNDECIDED, "the time limit was reached");
    if (after == ERR) {
        s->rejected = proposal.after;
        if (s->primitive->adds_concurrency)
            refuse(s, NULL, "own_cells",
                   "it could not be proved that no iteration touches a cell that another writes");
        refuse(s, NULL, "same_iterations",
               "it could not be proved that the same iterations run in the same order, "
               "with no index that overflows");
    }
    schedule_set_function(s, after);
}
