/* The laws that spec/meaning/ assumes, on the interpreter's operators and seeded operands. */
#include "spec/meaning/laws.h"

#include "interp/operators.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

enum { ROUNDS = 400, LAST_TYPE = TYPE_FLOAT4_E2M1FN };

typedef struct {
    Pool *pool;
    Numbers *numbers;
    uint64_t seed;
} World;

static int world_make(void **state)
{
    Pool *pool = pool_new(NULL);
    World *world = NEW(pool, World, 1);
    *world = (World){pool, numbers_new(pool, FUNCTIONS_ENCLOSED, (Deadline){.at = INFINITY}), 0};
    *state = world;
    return 0;
}

static int world_free(void **state)
{
    World *world = *state;
    Trouble trouble = world->numbers->trouble;
    pool_free(world->pool);
    return trouble != TROUBLE_NONE;
}

static uint64_t draw(World *world)
{
    return hash_mix(1, world->seed++);
}

/* Half are undefined, zero, one or at an end of the type. */
static Value draw_value(World *world, Dtype type)
{
    bool is_float = dtype_is_float(type);
    switch (draw(world) % 10) {
    case 0: return value_undefined(CAUSE_UNDEF, NIL);
    case 1: return value_integer(0);
    case 2: return value_integer(1);
    case 3: return is_float ? value_of_double(-INFINITY) : value_integer(dtype_min(type));
    case 4: return is_float ? value_of_double(INFINITY) : value_integer((int64_t)dtype_max(type));
    default: break;
    }
    int64_t bits = (int64_t)draw(world) >> draw(world) % 64;
    if (!is_float)
        return value_integer(integer_wrapped(type, (uint64_t)bits));
    return (Value){.m = bits, .e = (int32_t)(draw(world) % 280) - 140, .d = (uint32_t)draw(world) % 8 | 1};
}

static Value apply_from(World *world, Op op, Dtype type, Dtype source, Value x, Value y)
{
    Fault fault = FAULT_NONE;
    Operation operation = {.op = op, .type = type, .operand_type = source};
    return operation_apply(world->numbers, operation, (Value[]){x, y, value_integer(1)}, &fault);
}

static Value apply(World *world, Op op, Dtype type, Value x, Value y)
{
    return apply_from(world, op, type, type, x, y);
}

static Value literal(Dtype type, bool one)
{
    if (dtype_is_integer(type))
        return value_of_literal((Node){.op = OP_INT, .type = type, .k = one});
    return value_of_literal((Node){.op = OP_FLOAT, .type = type, .k = one ? BITS_OF_ONE : 0});
}

static bool is_reducer(Op op, Dtype type)
{
    if (op == OP_AND || op == OP_OR)
        return type == TYPE_BOOL;
    return op == OP_ADD || op == OP_MUL || op == OP_MIN || op == OP_MAX ||
           (OP_BIT_AND <= op && op <= OP_BIT_XOR && dtype_is_integer(type));
}

typedef bool Law(World *world, Op op, Dtype type, const Value *v);

static bool law_holds(World *world, Law *law, Op op, Dtype type)
{
    for (int round = 0; round < ROUNDS; round++) {
        Value v[] = {draw_value(world, type), draw_value(world, type), draw_value(world, type)};
        if (!law(world, op, type, v))
            return false;
    }
    return true;
}

/* Subtraction breaks each law, which shows that the operands can tell. */
static void reducers_obey(World *world, Law *law)
{
    for (Dtype type = TYPE_BOOL; type <= (Dtype)LAST_TYPE; type++)
        for (Op op = OP_ADD; op <= OP_OR; op++)
            if (is_reducer(op, type) && !law_holds(world, law, op, type))
                fail_msg("operator %d on %s", op, dtypes[type].name);
    assert_false(law_holds(world, law, OP_SUB, TYPE_INT8));
    assert_false(law_holds(world, law, OP_SUB, TYPE_FLOAT32));
}

static bool is_symmetric(World *world, Op op, Dtype type, const Value *v)
{
    return !values_differ(world->numbers, apply(world, op, type, v[0], v[1]),
                          apply(world, op, type, v[1], v[0]));
}

/* With symmetry, this is the law that the header calls Exchanges. */
static bool is_associative(World *world, Op op, Dtype type, const Value *v)
{
    return !values_differ(world->numbers, apply(world, op, type, apply(world, op, type, v[0], v[1]), v[2]),
                          apply(world, op, type, v[0], apply(world, op, type, v[1], v[2])));
}

static bool has_neutral(World *world, Op op, Dtype type, const Value *v)
{
    bool has_literal = op == OP_ADD || op == OP_BIT_XOR || op == OP_MUL;
    Value neutral = has_literal ? literal(type, op == OP_MUL) : v[0];
    return !values_differ(world->numbers, apply(world, op, type, v[0], neutral), v[0]);
}

static void reducers_are_symmetric(void **state)
{
    reducers_obey(*state, is_symmetric);
}

static void reducers_are_associative(void **state)
{
    reducers_obey(*state, is_associative);
}

static void reducers_have_a_neutral_operand(void **state)
{
    reducers_obey(*state, has_neutral);
}

static void products_and_casts_keep_zero(void **state)
{
    World *world = *state;
    for (Dtype type = TYPE_BOOL; type <= (Dtype)LAST_TYPE; type++) {
        Value zero = literal(type, false);
        assert_false(values_differ(world->numbers, apply(world, OP_MUL, type, zero, zero), zero));
        for (Dtype source = TYPE_BOOL; source <= (Dtype)LAST_TYPE; source++) {
            Value cast = apply_from(world, OP_CAST, type, source, literal(source, false), value_integer(1));
            assert_false(values_differ(world->numbers, cast, zero));
        }
    }
}

static bool compares(World *world, Op op, Dtype type, Value x, Value y)
{
    return apply_from(world, op, TYPE_BOOL, type, x, y).m == 1;
}

static bool is_strict_order(World *world, Op op, Dtype type, const Value *v)
{
    if (!value_is_defined(v[0]) || !value_is_defined(v[1]))
        return !value_is_defined(apply_from(world, op, TYPE_BOOL, type, v[0], v[1])) &&
               !value_is_defined(apply_from(world, OP_EQ, TYPE_BOOL, type, v[0], v[1]));
    bool differ = values_differ(world->numbers, v[0], v[1]);
    bool outranks = compares(world, op, type, v[0], v[1]);
    bool has_chain = outranks && value_is_defined(v[2]) && compares(world, op, type, v[1], v[2]);
    return compares(world, OP_EQ, type, v[0], v[1]) == !differ &&
           outranks == (differ && !compares(world, op, type, v[1], v[0])) &&
           (!has_chain || compares(world, op, type, v[0], v[2]));
}

static void comparisons_rank_all_values(void **state)
{
    for (Dtype type = TYPE_BOOL; type <= (Dtype)LAST_TYPE; type++) {
        assert_true(law_holds(*state, is_strict_order, OP_LT, type));
        assert_true(law_holds(*state, is_strict_order, OP_GT, type));
        assert_false(law_holds(*state, is_strict_order, OP_GE, type));
    }
}

static bool decides(World *world, Op op, Dtype type, const Value *v)
{
    Value truth = apply_from(world, op, TYPE_BOOL, type, v[0], v[1]);
    return !value_is_defined(v[0]) || !value_is_defined(v[1]) ||
           (value_is_defined(truth) && (truth.m == 0 || truth.m == 1));
}

static void defined_values_can_be_compared(void **state)
{
    for (Dtype type = TYPE_BOOL; type <= (Dtype)LAST_TYPE; type++)
        for (Op op = OP_EQ; op <= OP_GE; op++)
            assert_true(law_holds(*state, decides, op, type));
}

static bool literal_is_defined(Dtype type, int64_t bits)
{
    return value_is_defined(value_of_literal((Node){.op = OP_FLOAT, .type = type, .k = bits}));
}

static void literals_are_defined_up_to_infinity(void **state)
{
    for (Dtype type = TYPE_FLOAT16; type <= TYPE_FLOAT64; type++) {
        for (int round = 0; round < ROUNDS; round++) {
            int64_t bits = round == 0 ? BITS_OF_INFINITY : (int64_t)(draw(*state) % BITS_OF_INFINITY);
            assert_true(literal_is_defined(type, bits) && literal_is_defined(type, bits + INT64_MIN));
        }
        assert_false(literal_is_defined(type, BITS_OF_INFINITY + 1));
    }
}

static void result_is_of_type(World *world, Op op, Dtype type, Dtype source)
{
    for (int round = 0; round < ROUNDS; round++) {
        Value result =
            apply_from(world, op, type, source, draw_value(world, source), draw_value(world, source));
        if (value_is_defined(result) &&
            (result.d != 1 || result.e != 0 || integer_wrapped(type, (uint64_t)result.m) != result.m))
            fail_msg("operator %d from %s to %s", op, dtypes[source].name, dtypes[type].name);
    }
}

static void integer_results_stay_in_their_type(void **state)
{
    for (Dtype source = TYPE_BOOL; source <= (Dtype)LAST_TYPE; source++) {
        for (Dtype type = TYPE_BOOL; type <= TYPE_UINT64; type++)
            result_is_of_type(*state, OP_CAST, type, source);
        for (Op op = OP_ADD; op <= OP_BIT_NOT; op++) {
            if (OP_EQ <= op && op <= OP_GE)
                result_is_of_type(*state, op, TYPE_BOOL, source);
            else if (dtype_is_integer(source))
                result_is_of_type(*state, op, source, source);
        }
    }
}

/* Whether the operator did not fault, and was undefined wherever an operand was. */
static bool is_total_and_strict(World *world, Operation operation, int arity)
{
    enum { FEW_ROUNDS = 40 };
    for (int round = 0; round < FEW_ROUNDS; round++) {
        Value operands[] = {value_integer(1), value_integer(1), value_integer(1)};
        bool defined = true;
        for (int i = 0; i < arity; i++) {
            Value value = draw_value(world, operation.operand_type);
            /* Small, since exp and pow of a large number are past the interpreter's limits. */
            operands[i] = value.d != 0 && operation.op == OP_MATH ? value_integer(value.m % 2) : value;
            defined = defined && value_is_defined(value);
        }
        Fault fault = FAULT_NONE;
        Value result = operation_apply(world->numbers, operation, operands, &fault);
        if (fault != FAULT_NONE || (!defined && value_is_defined(result)))
            return false;
    }
    return true;
}

/* FloatsAreTotal and the last line of Operate, in values.h. */
static void open_operators_never_fault_and_spread_undefined(void **state)
{
#define MATH_ARITY(name, text, arity) arity,
    static const int arities[] = {MATH_FUNCTIONS(MATH_ARITY)};
#undef MATH_ARITY
    static const Op binary[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_MOD, OP_MIN, OP_MAX,
                                OP_EQ,  OP_NE,  OP_LT,  OP_LE,  OP_GT,  OP_GE};
    for (Dtype type = TYPE_BOOL; type <= (Dtype)LAST_TYPE; type++) {
        bool is_float = dtype_is_float(type);
        for (size_t i = 0; is_float && i < sizeof binary / sizeof *binary; i++) {
            Operation operation = {binary[i], 0, binary[i] < OP_EQ ? type : TYPE_BOOL, type};
            assert_true(is_total_and_strict(*state, operation, 2));
        }
        for (Dtype target = TYPE_BOOL; target <= (Dtype)LAST_TYPE; target++)
            if (is_float || dtype_is_float(target))
                assert_true(is_total_and_strict(*state, (Operation){OP_CAST, 0, target, type}, 1));
        for (MathFunction f = MATH_EXP; f <= MATH_LIKELY; f++)
            if ((is_float || f != MATH_FABS) &&
                !is_total_and_strict(*state, (Operation){OP_MATH, f, type, type}, arities[f]))
                fail_msg("function %d on %s", f, dtypes[type].name);
    }
    assert_false(is_total_and_strict(*state, (Operation){OP_DIV, 0, TYPE_INT8, TYPE_INT8}, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reducers_are_symmetric, world_make, world_free),
        cmocka_unit_test_setup_teardown(reducers_are_associative, world_make, world_free),
        cmocka_unit_test_setup_teardown(reducers_have_a_neutral_operand, world_make, world_free),
        cmocka_unit_test_setup_teardown(products_and_casts_keep_zero, world_make, world_free),
        cmocka_unit_test_setup_teardown(comparisons_rank_all_values, world_make, world_free),
        cmocka_unit_test_setup_teardown(defined_values_can_be_compared, world_make, world_free),
        cmocka_unit_test_setup_teardown(literals_are_defined_up_to_infinity, world_make, world_free),
        cmocka_unit_test_setup_teardown(integer_results_stay_in_their_type, world_make, world_free),
        cmocka_unit_test_setup_teardown(open_operators_never_fault_and_spread_undefined, world_make,
                                        world_free)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
