/* The kernel's trusted function, against the interpreter's operators at every point of small ranges. */
#include "primitives/kernel/logic/oracle.h"
#include "fuzz/chance.h"
#include "interp/operators.h"

#include <setjmp.h>

#include <cmocka.h>

/* The questions of a round go to one oracle, and share some of their facts. */
enum { ROUNDS = 1000, QUESTIONS = 8, LEAST_ACCEPTED = ROUNDS * QUESTIONS / 20 };

/* In int8, so that overflow is common. The second variable's range may depend on the first. */
typedef struct {
    Chance chance;
    Ir *ir;
    Numbers *numbers;
    Id variables[2];
    int64_t point[2];
} Round;

static Id operation(Round *round, Op op, Dtype type, Id a, Id b)
{
    return ir_make(round->ir, (Node){.op = (int)op, .type = (int)type, .a = a, .b = b});
}

static Id draw_integer(Round *round, int depth, int variables);

static Id draw_condition(Round *round, int depth)
{
    int choice = chance_below(&round->chance, depth > 0 ? 6 : 3);
    if (choice < 3) {
        Id a = draw_integer(round, depth, 2);
        Id b = draw_integer(round, 0, 2);
        return operation(round, (Op)(OP_EQ + chance_below(&round->chance, 6)), TYPE_BOOL, a, b);
    }
    Op op = (Op)(OP_AND + choice - 3);
    Id a = draw_condition(round, depth - 1);
    return operation(round, op, TYPE_BOOL, a, op == OP_NOT ? NIL : draw_condition(round, depth - 1));
}

static Id draw_integer(Round *round, int depth, int variables)
{
    static const int constants[] = {-3, -1, 0, 1, 2, 3, 4, 7, 8, 40, 127};
    if (depth > 0 && variables == 2 && chance_percent(&round->chance, 15)) {
        Id condition = draw_condition(round, 0);
        Id then = draw_integer(round, depth - 1, variables);
        return ir_make(round->ir,
                       (Node){OP_SELECT, TYPE_INT8, condition, then, .c = draw_integer(round, 0, variables)});
    }
    if (depth > 0) {
        Op op = (Op)(OP_ADD + chance_below(&round->chance, OP_SHIFT_RIGHT - OP_ADD + 1));
        Id a = draw_integer(round, depth - 1, variables);
        return operation(round, op, TYPE_INT8, a, draw_integer(round, depth / 2, variables));
    }
    if (chance_below(&round->chance, 2))
        return round->variables[chance_below(&round->chance, variables)];
    return ir_int(round->ir, TYPE_INT8, constants[chance_below(&round->chance, 11)]);
}

/* False if it faults or is undefined. */
static bool evaluate(const Round *round, Id id, int64_t *result)
{
    Node node = ir_get(round->ir, id);
    *result = node.op == OP_INT ? node.k : node.op == OP_VAR ? round->point[id == round->variables[1]] : 1;
    if (node.op <= OP_VAR)
        return true;
    int64_t a;
    int64_t b;
    int64_t c;
    if (!evaluate(round, node.a, &a) || !evaluate(round, node.b, &b) || !evaluate(round, node.c, &c))
        return false;
    Fault fault = FAULT_NONE;
    Value operands[] = {value_integer(a), value_integer(b), value_integer(c)};
    Value value = operation_apply(round->numbers, operation_of(round->ir, id), operands, &fault);
    *result = value.m;
    return fault == FAULT_NONE && value_is_defined(value);
}

static bool holds(const Round *round, Formula formula)
{
    int64_t a;
    int64_t b;
    int64_t c;
    int64_t d;
    if (!evaluate(round, formula.a, &a) || !evaluate(round, formula.b, &b) ||
        !evaluate(round, formula.c, &c) || !evaluate(round, formula.d, &d))
        return false;
    const bool by_form[] = {
        [FORM_EQUAL] = a == b,          [FORM_LESS] = a < b,
        [FORM_AT_MOST] = a <= b,        [FORM_FALSE] = a == 0,
        [FORM_TRUE] = a != 0,           [FORM_WITHIN] = b <= a && a < b + c,
        [FORM_AFFINE] = a == b + c * d, [FORM_SPANS] = b <= 0 || a + b - 1 <= INT8_MAX,
    };
    return by_form[formula.form];
}

/* Draws the facts from the one at `kept` on anew. */
static void draw_facts(Round *round, Facts *facts, int kept)
{
    Ir *ir = round->ir;
    Chance *chance = &round->chance;
    if (kept < 1) {
        Id start = ir_int(ir, TYPE_INT8, chance_below(chance, 5) - 2);
        Id extent = ir_int(ir, TYPE_INT8, 1 + chance_below(chance, 6));
        int type = chance_percent(chance, 50) ? TYPE_INT8 : TYPE_VOID;
        facts->at[0] = (Formula){FORM_WITHIN, type, round->variables[0], start, extent, NIL};
    }
    if (kept < 2) {
        Id start = chance_percent(chance, 50) ? ir_int(ir, TYPE_INT8, 0) : round->variables[0];
        Id extent = draw_integer(round, chance_below(chance, 2), 1);
        facts->at[1] = (Formula){FORM_WITHIN, TYPE_VOID, round->variables[1], start, extent, NIL};
        if (chance_percent(chance, 25))
            facts->at[1] = (Formula){FORM_EQUAL, .a = round->variables[1], .b = extent};
    }
    facts->at[2] = (Formula){FORM_TRUE, .a = draw_condition(round, 1)};
    facts->count = 2 + chance_below(chance, 2);
}

/* At how many points the facts hold. The goal must hold at each. */
static int points_checked(Round *round, const Facts *facts, Formula goal)
{
    int points = 0;
    for (round->point[0] = -2; round->point[0] < 8; round->point[0]++)
        for (round->point[1] = INT8_MIN; round->point[1] <= INT8_MAX; round->point[1]++)
            if (holds(round, facts->at[0]) && holds(round, facts->at[1]) &&
                (facts->count < 3 || holds(round, facts->at[2]))) {
                assert_true(holds(round, goal));
                points++;
            }
    return points;
}

static void what_follows_holds_at_every_point(void **state)
{
    (void)state;
    int accepted = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
        Pool *pool = pool_new(NULL);
        Oracle oracle = {.pool = pool, .deadline = {.at = clock_seconds() + 600}};
        Round round = {chance_of((uint64_t)seed, 0), ir_new(pool),
                       .numbers = numbers_new(pool, FUNCTIONS_OPAQUE, oracle.deadline)};
        for (int i = 0; i < 2; i++)
            round.variables[i] = operation(&round, OP_VAR, TYPE_INT8, NIL, NIL);
        Facts facts = {0};
        for (int question = 0; question < QUESTIONS; question++) {
            draw_facts(&round, &facts, question == 0 ? 0 : chance_below(&round.chance, 3));
            Formula goal = {chance_below(&round.chance, FORM_SPANS + 1), TYPE_INT8, .a = NIL};
            goal.a = draw_integer(&round, 1 + seed % 2, 2);
            goal.b = draw_integer(&round, 0, 2);
            goal.c = draw_integer(&round, 0, 2);
            goal.d = draw_integer(&round, 0, 2);
            if (oracle_implies((Core){&round.ir->arena, &oracle}, facts, goal))
                accepted += points_checked(&round, &facts, goal) > 0;
        }
        pool_free(pool);
    }
    assert_in_range(accepted, LEAST_ACCEPTED, ROUNDS * QUESTIONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_follows_holds_at_every_point)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
