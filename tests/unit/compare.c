/* What a comparison by running reports: witnesses, assumptions, suspects and limits. */
#include "interp/compare.h"
#include "interp/run.h"
#include "spec/assume.h"

#include <math.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define VECTORS(n) "A: T.Buffer((" #n ",)), B: T.Buffer((" #n ",))"
#define WORDS "A: T.Buffer((4,), \"uint64\"), B: T.Buffer((4,), \"uint64\")"
#define HUGE_MATRICES "A: T.Buffer((100000, 100000)), B: T.Buffer((100000, 100000))"
#define HUGE_COPY "for i, j in T.grid(100000, 100000):\n  B[i, j] = A[i, j]"

static int pool_make(void **state)
{
    *state = pool_new(NULL);
    return 0;
}

static int pool_drop(void **state)
{
    pool_free(*state);
    return 0;
}

/* The bodies are indented by one space for each level, but for their first lines. */
static Question question_of(Pool *pool, const char *parameters, const char *before, const char *after,
                            const char *assumed)
{
    const char *text =
        pool_format(pool, "@T.prim_func\ndef before(%s):\n %s\n@T.prim_func\ndef after(%s):\n %s\n",
                    parameters, before, parameters, after);
    Module *module = module_read(pool, text, strlen(text));
    assert_int_equal(module->error.status, READ_OK);
    Assumption *assumption = NEW(pool, Assumption, 1);
    Diagnostic error;
    assert_true(!assumed || assumption_read(pool, module->ir, module->kernels.at[0].function, assumed,
                                            assumption, &error));
    return (Question){{module->ir, module->kernels.at[0].function},
                      {module->ir, module->kernels.at[1].function},
                      .assumptions = assumption,
                      .assumption_count = assumed != NULL,
                      .deadline.at = clock_seconds() + 600};
}

static Comparison compare(Pool *pool, const char *parameters, const char *before, const char *after,
                          const char *assumed)
{
    Question question = question_of(pool, parameters, before, after, assumed);
    return compare_by_running(pool, &question, (CompareOptions){.simplify_seconds = 600});
}

static void a_witness_is_plain_and_replays(void **state)
{
    Question question = question_of(*state, VECTORS(8), "for i in range(8):\n  B[i] = A[i]",
                                    "for i in range(8):\n  B[i] = A[T.min(i, 5)]", NULL);
    Comparison found = compare_by_running(*state, &question, (CompareOptions){.simplify_seconds = 600});
    assert_int_equal(found.violation.fault, FAULT_DIFFERS);
    assert_int_equal(found.violation.at.line, 8);
    double total = 0;
    for (int i = 0; i < 8; i++)
        total += fabs(found.witness.inputs.tensors[0].cells[i].real) +
                 fabs(found.witness.inputs.tensors[1].cells[i].real);
    assert_true(total == 1);
    Run before =
        run_function(*state, question.before,
                     (RunOptions){found.witness.inputs, .deadline = question.deadline, .exact_texts = true});
    Run after =
        run_function(*state, question.after,
                     (RunOptions){found.witness.inputs, .deadline = question.deadline, .exact_texts = true});
    assert_string_equal(before.outputs[1].exact[found.difference.cell[0]], found.difference.before);
    assert_string_equal(after.outputs[1].exact[found.difference.cell[0]], found.difference.after);
    for (int i = 0; i < 8; i++)
        assert_int_equal(found.difference.wrong[i],
                         strcmp(before.outputs[1].exact[i], after.outputs[1].exact[i]) != 0);
}

static void a_change_of_precision_is_told_apart(void **state)
{
    const char *rounded = "B[0] = T.Cast(\"float32\", T.Cast(\"float16\", A[0]))";
    assert_true(
        compare(*state, VECTORS(2), "B[0] = A[0]", rounded, NULL).difference.vanishes_with_exact_casts);
    assert_false(
        compare(*state, VECTORS(2), "B[0] = A[1]", rounded, NULL).difference.vanishes_with_exact_casts);
}

static void a_scatter_names_its_assumption(void **state)
{
    const char *parameters = VECTORS(8) ", idx: T.Buffer((8,), \"int32\")";
    const char *serial = "for i in range(8):\n  B[idx[i]] = A[i]";
    const char *parallel = "for i in T.parallel(8):\n  B[idx[i]] = A[i]";
    Comparison found = compare(*state, parameters, serial, parallel, NULL);
    assert_int_equal(found.violation.fault, FAULT_RACE);
    assert_string_equal(found.remedy, "distinct(idx)");
    assert_int_equal(compare(*state, parameters, serial, parallel, found.remedy).verdict, VERDICT_TESTED);
}

static void assumptions_restrict_the_inputs(void **state)
{
    static const struct {
        const char *parameters, *before, *after, *enough, *too_little;
    } cases[] = {
        {VECTORS(4), "B[0] = T.max(A[0], T.float32(0))", "B[0] = A[0]", "A >= 0", "A >= -1"},
        {VECTORS(4), "B[0] = T.max(A[0], T.float32(700))", "B[0] = A[0]", "700 <= A <= 701",
         "699 <= A <= 701"},
        {VECTORS(4), "B[0] = T.max(A[0], A[3])", "B[0] = A[3]", "sorted(A)", "distinct(A)"},
        {VECTORS(4), "B[0] = T.Select(A[0] == A[1], A[2], A[3])", "B[0] = A[3]", "distinct(A)",
         "0 <= A <= 5"},
        {WORDS, "B[0] = A[0] >> T.uint64(63)", "B[0] = T.uint64(0)", "A <= 9223372036854775807", "A >= 1"},
        {WORDS, "B[0] = A[0] >> T.uint64(63)", "B[0] = T.uint64(1)", "A >= T.uint64(9223372036854775808)",
         "A >= 1"},
        {VECTORS("n"), "n = T.int32()\n for i in range(n):\n  B[i] = A[i]",
         "n = T.int32()\n for i in range(n // 48 * 48):\n  B[i] = A[i]", "n % 48 == 0", "n % 16 == 0"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(
            compare(*state, cases[i].parameters, cases[i].before, cases[i].after, cases[i].enough).verdict,
            VERDICT_TESTED);
        assert_int_equal(
            compare(*state, cases[i].parameters, cases[i].before, cases[i].after, cases[i].too_little)
                .verdict,
            VERDICT_REFUTED);
    }
}

static void given_inputs_fix_sizes_and_data(void **state)
{
    Question question = question_of(*state, VECTORS("n + 1"), "B[0] = A[0]", "B[0] = A[1]", NULL);
    Datum cells[] = {{.real = 1}, {.real = 1}, {.real = 2}};
    Tensor tensors[2] = {{TYPE_FLOAT32, 1, (int64_t[]){3}, 3, cells}};
    CompareOptions options = {.inputs = &(Inputs){.tensors = tensors}};
    Comparison same = compare_by_running(*state, &question, options);
    assert_int_equal(same.verdict, VERDICT_TESTED);
    assert_int_equal(same.sizes.at[0][0], 2);
    cells[1].real = 5;
    assert_string_equal(compare_by_running(*state, &question, options).difference.after, "5");
    tensors[0].type = TYPE_FLOAT16;
    assert_int_equal(compare_by_running(*state, &question, options).verdict, VERDICT_INVALID);
}

/* The store on that line of AFTER's body, from 0. */
static Id store_at(const Question *question, int line)
{
    const Ir *ir = question->after.ir;
    Id id = question->after.id;
    while (id != NIL && !(ir_get(ir, id).op == OP_STORE && ir_get(ir, id).at.line == 7 + line))
        id--;
    assert_int_not_equal(id, NIL);
    return id;
}

static Fault fault_at(Pool *pool, const char *after, int line, Suspect suspect)
{
    Question question = question_of(pool, HUGE_MATRICES, HUGE_COPY, after, NULL);
    suspect.statement = suspect.cell ? NIL : store_at(&question, line);
    Comparison found = compare_at_suspect(pool, &question, &suspect, (CompareOptions){0});
    assert_int_equal(found.verdict, found.violation.fault ? VERDICT_REFUTED : VERDICT_UNKNOWN);
    assert_int_equal(found.witness.focused, found.verdict == VERDICT_REFUTED);
    return found.violation.fault;
}

static void a_suspect_is_confirmed_only_where_it_is_right(void **state)
{
    const int64_t *wrong = (int64_t[]){777, 4242};
    const int64_t *right = (int64_t[]){777, 4300};
    const char *shifted =
        "for i, j in T.grid(100000, 100000):\n  B[i, j] = A[i, T.if_then_else(j == 4242, 0, j)]";
    assert_int_equal(fault_at(*state, shifted, 0, (Suspect){.buffer = 1, .cell = wrong}), FAULT_DIFFERS);
    assert_int_equal(fault_at(*state, shifted, 0, (Suspect){.buffer = 1, .cell = right}), FAULT_NONE);
    const char *overflowing =
        "for i, j in T.grid(100000, 100000):\n  B[i, j] = A[(i * 2763814 + j * 2) // 2763814, j]";
    const char *holed =
        "t = T.sblock_alloc_buffer((100000, 100000))\n u = T.sblock_alloc_buffer((100000, 100000))\n"
        " for i, j in T.grid(100000, 100000):\n  if j != 4242:\n   t[i, j] = A[i, j]\n"
        " for i, j in T.grid(100000, 100000):\n  u[j, i] = t[i, j]\n"
        " for i, j in T.grid(100000, 100000):\n  B[i, j] = u[j, i]";
    const char *strays_once = "for i, j in T.grid(100000, 100000):\n  if i == 777 and j == 4242:\n   B[i, j "
                              "- 5000] = A[i, j]\n  B[i, j] = A[i, j]";
    assert_int_equal(fault_at(*state, strays_once, 2, (Suspect){.loop_values = wrong}), FAULT_OUT_OF_BOUNDS);
    assert_int_equal(fault_at(*state, strays_once, 2, (Suspect){.loop_values = right}), FAULT_NONE);
    assert_int_equal(fault_at(*state, overflowing, 1, (Suspect){.loop_values = wrong}), FAULT_OVERFLOW);
    assert_int_equal(fault_at(*state, overflowing, 1, (Suspect){.loop_values = (int64_t[]){7, 7}}),
                     FAULT_NONE);
    assert_int_equal(fault_at(*state, holed, 6, (Suspect){.loop_values = wrong}), FAULT_UNINITIALISED);
    assert_int_equal(fault_at(*state, holed, 6, (Suspect){.loop_values = right}), FAULT_NONE);
}

static void a_racing_pair_is_confirmed(void **state)
{
    const char *after = "for i in T.parallel(100000):\n  for j in range(100000):\n   B[T.min(i + 1, 99999), "
                        "j] = A[i, j]\n   B[i, j] = A[i, j]";
    Question question = question_of(*state, HUGE_MATRICES, HUGE_COPY, after, NULL);
    Suspect suspect = {
        NULL, store_at(&question, 2), store_at(&question, 3), (int64_t[]){500, 9}, (int64_t[]){501, 9}, 0,
        NULL};
    assert_int_equal(compare_at_suspect(*state, &question, &suspect, (CompareOptions){0}).violation.fault,
                     FAULT_RACE);
}

static void samples_refute_but_never_pass(void **state)
{
    assert_int_equal(compare(*state, HUGE_MATRICES, HUGE_COPY, HUGE_COPY, NULL).verdict, VERDICT_UNKNOWN);
    const char *transposed = "for i, j in T.grid(100000, 100000):\n  B[i, j] = A[j, i]";
    assert_int_equal(compare(*state, HUGE_MATRICES, HUGE_COPY, transposed, NULL).violation.fault,
                     FAULT_DIFFERS);
    const char *overrunning = "for i, j in T.grid(100000, 100032):\n  B[i, j] = A[i, j]";
    assert_int_equal(compare(*state, HUGE_MATRICES, HUGE_COPY, overrunning, NULL).violation.fault,
                     FAULT_OUT_OF_BOUNDS);
    assert_int_equal(compare(*state, HUGE_MATRICES, overrunning, transposed, NULL).verdict, VERDICT_UNKNOWN);
    const char *total = "for i, j in T.grid(100000, 100000):\n  B[0, 0] = B[0, 0] + A[i, j]";
    const char *short_total = "for i, j in T.grid(99999, 100000):\n  B[0, 0] = B[0, 0] + A[i, j]";
    assert_int_equal(compare(*state, HUGE_MATRICES, total, short_total, NULL).violation.fault, FAULT_DIFFERS);
}

static void a_focused_witness_suits_other_cells_of_before(void **state)
{
    const char *parameters = HUGE_MATRICES ", C: T.Buffer((100000, 100000))";
    const char *before = HUGE_COPY "\n  C[i, j] = T.sqrt(A[i, j])";
    const char *right =
        "for i, j in T.grid(100000, 100000):\n  B[i, j] = T.fabs(A[i, j])\n  C[i, j] = T.sqrt(A[i, j])";
    const char *wrong =
        "for i, j in T.grid(100000, 100000):\n  B[i, j] = -A[i, j]\n  C[i, j] = T.sqrt(A[i, j])";
    assert_int_equal(compare(*state, parameters, before, right, NULL).verdict, VERDICT_UNKNOWN);
    assert_int_equal(compare(*state, parameters, before, wrong, NULL).verdict, VERDICT_REFUTED);
}

static void runs_that_write_nothing_do_not_pass(void **state)
{
    const char *late = "n = T.int32()\n if n == 64:\n  B[0] = A[0]";
    const char *idle = "n = T.int32()\n if n == 77777:\n  B[0] = A[0]";
    assert_int_equal(compare(*state, VECTORS("n"), idle, idle, NULL).verdict, VERDICT_UNKNOWN);
    assert_int_equal(compare(*state, VECTORS("n"), idle, late, NULL).verdict, VERDICT_REFUTED);
}

static void sizes_are_tried_past_their_bounds(void **state)
{
    const char *first = "n = T.int32()\n B[0] = A[0]";
    static const char *const guards[] = {"if n > 100", "if n >= 100", "if not n <= 100",
                                         "for i in range(n - 100)"};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++) {
        const char *after = pool_format(*state, "%s\n %s:\n  B[0] = A[1]", first, guards[i]);
        assert_int_equal(compare(*state, VECTORS("n"), first, after, NULL).verdict, VERDICT_REFUTED);
    }
}

static void seeded_inputs_find_the_domain(void **state)
{
    const char *roots = "for i in range(32):\n  B[i] = T.sqrt(A[i])";
    Question question = question_of(*state, VECTORS(32), roots, "B[0] = T.sqrt(-A[0] * A[0])", NULL);
    assert_int_equal(
        run_function(*state, question.before, (RunOptions){.deadline = question.deadline}).status,
        RUN_FINISHED);
    assert_int_equal(run_function(*state, question.after, (RunOptions){.deadline = question.deadline}).status,
                     RUN_FAULTED);
}

static void limits_end_in_unknown(void **state)
{
    const char *squares = "for i in range(64):\n  B[0] = B[0] * B[0] + A[0]";
    assert_non_null(strstr(compare(*state, VECTORS(1), squares, squares, NULL).reason, "bits"));
    const char *sum = "for i in range(1000):\n  for j in range(n[0]):\n   B[0] = B[0] + A[0]";
    Question question =
        question_of(*state, VECTORS(1) ", n: T.Buffer((1,), \"int32\")", sum, sum, "n >= 2000000000");
    question.deadline = deadline_within(question.deadline, 0.05);
    assert_non_null(strstr(compare_by_running(*state, &question, (CompareOptions){0}).reason, "time limit"));
    question = question_of(*state, VECTORS(100000), "B[0] = A[0]", "B[0] = A[0]", NULL);
    assert_non_null(strstr(
        compare_by_running(*state, &question, (CompareOptions){.memory_limit = 1 << 20}).reason, "MB"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_witness_is_plain_and_replays),
                                       cmocka_unit_test(a_change_of_precision_is_told_apart),
                                       cmocka_unit_test(a_scatter_names_its_assumption),
                                       cmocka_unit_test(assumptions_restrict_the_inputs),
                                       cmocka_unit_test(given_inputs_fix_sizes_and_data),
                                       cmocka_unit_test(a_suspect_is_confirmed_only_where_it_is_right),
                                       cmocka_unit_test(a_racing_pair_is_confirmed),
                                       cmocka_unit_test(samples_refute_but_never_pass),
                                       cmocka_unit_test(a_focused_witness_suits_other_cells_of_before),
                                       cmocka_unit_test(runs_that_write_nothing_do_not_pass),
                                       cmocka_unit_test(sizes_are_tried_past_their_bounds),
                                       cmocka_unit_test(seeded_inputs_find_the_domain),
                                       cmocka_unit_test(limits_end_in_unknown)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, pool_make, pool_drop);
}
