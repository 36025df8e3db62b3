#include "proofs/terms/describe.h"

#include "proofs/terms/value.h"
#include "spec/operators.h"

enum { MAX_PARTS = 400 };

typedef struct {
    Pool *pool;
    int parts;
} Describer;

static const char *describe(Describer *describer, const Term *term);

static const char *enclosed(Describer *describer, const Term *term)
{
    bool loose = term->kind == TERM_SUM || term->kind == TERM_QUOTIENT || term->kind == TERM_PRODUCT ||
                 term->kind == TERM_OR || term->kind == TERM_AND;
    const char *text = describe(describer, term);
    return loose ? pool_format(describer->pool, "(%s)", text) : text;
}

static const char *joined(Describer *describer, const Term *term, const char *separator)
{
    const char *text = "";
    for (int i = 0; i < term->count; i++) {
        const Term *arg = term->args[i];
        const char *item = separator[0] == ',' ? describe(describer, arg) : enclosed(describer, arg);
        text = pool_format(describer->pool, "%s%s%s", text, i ? separator : "", item);
    }
    return text;
}

static const char *add_addend(Describer *describer, const char *text, Wide coefficient, const Term *atom)
{
    Pool *pool = describer->pool;
    const char *sign = coefficient < 0 ? (*text ? " - " : "-") : (*text ? " + " : "");
    WideText size = wide_text(wide_abs(coefficient));
    if (!atom)
        return pool_format(pool, "%s%s%s", text, sign, size.digits);
    const char *item = coefficient < 0 && !*text ? enclosed(describer, atom) : describe(describer, atom);
    if (wide_abs(coefficient) == 1)
        return pool_format(pool, "%s%s%s", text, sign, item);
    return pool_format(pool, "%s%s%s * %s", text, sign, item, size.digits);
}

/* The addends of a sum that have this sign, with it removed; all of them if `sign` is 0. */
static const char *addends(Describer *describer, const Term *sum, int sign)
{
    const char *text = "";
    for (int i = 0; i <= addend_count(sum); i++) {
        bool is_constant = i == addend_count(sum);
        Wide coefficient = is_constant ? constant_part(sum) : addend_coefficient(sum, i);
        if (coefficient != 0 && coefficient * sign >= 0)
            text = add_addend(describer, text, sign < 0 ? -coefficient : coefficient,
                              is_constant ? NULL : addend_atom((Term *)sum, i));
    }
    return *text ? text : "0";
}

static const char *call(Describer *describer, const char *name, const Term *term)
{
    return pool_format(describer->pool, "%s(%s)", name, joined(describer, term, ", "));
}

static const char *operation_name(const Term *operation)
{
    if (operation->op == OP_MATH || operation->op == OP_CAST)
        return operation->op == OP_MATH ? math_table[operation->k].name : dtypes[operation->type].name;
    const OperatorInfo *info = &operator_table[operation->op];
    return info->constructor ? info->constructor : info->function;
}

static const char *describe(Describer *describer, const Term *term)
{
    Pool *pool = describer->pool;
    if (describer->parts++ > MAX_PARTS)
        return "...";
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_SUM: return addends(describer, term, 0);
    case TERM_VARIABLE: return term->name;
    case TERM_PRODUCT: return joined(describer, term, " * ");
    case TERM_QUOTIENT: return joined(describer, term, " // ");
    case TERM_MIN: return call(describer, "min", term);
    case TERM_MAX: return call(describer, "max", term);
    case TERM_NONNEGATIVE:
        return pool_format(pool, "%s <= %s", addends(describer, term->args[0], -1),
                           addends(describer, term->args[0], 1));
    case TERM_AND: return joined(describer, term, " and ");
    case TERM_OR: return joined(describer, term, " or ");
    case TERM_NOT: return call(describer, "not", term);
    case TERM_CHOICE: return call(describer, "select", term);
    case TERM_FLOAT: return pool_format(pool, "%g", float_of(term));
    case TERM_INPUT:
        return pool_format(pool, "input%d[%s]", (int)term->k, joined(describer, term->args[0], ", "));
    case TERM_NAMED:
        return pool_format(pool, "tensor%d[%s]", (int)term->k, joined(describer, term->args[0], ", "));
    case TERM_LOADED: return pool_format(pool, "load%d", (int)term->k);
    case TERM_UNKNOWN: return "undefined";
    case TERM_OPERATION: return call(describer, operation_name(term), term);
    case TERM_ACCUMULATOR: return pool_format(pool, "accumulator%d", (int)term->k);
    case TERM_OPERAND: return pool_format(pool, "operand%d", (int)term->k);
    case TERM_FOLD: return call(describer, "fold", term);
    case TERM_TUPLE: return call(describer, "", term);
    }
    return "";
}

const char *term_describe(Pool *pool, const Term *term)
{
    return describe(&(Describer){pool, 0}, term);
}
