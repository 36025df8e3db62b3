/* What is asked of a program once it is read: sameness, signatures, fingerprints, annotations, assumptions.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "spec/annotations.h"
#include "spec/assume.h"
#include "spec/printer.h"
#include "spec/same.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PLAIN "A: T.Buffer((4,)), I: T.Buffer(('n',), 'int32'), m: T.int32"

static Module *read_text(Pool *pool, const char *text)
{
    Module *module = module_read(pool, text, strlen(text));
    assert_int_equal(module->error.status, READ_OK);
    return module;
}

static Function read_function(Pool *pool, const char *parameters, const char *body)
{
    Module *module =
        read_text(pool, pool_format(pool, "@T.prim_func(s_tir=True)\ndef f(%s):\n %s", parameters, body));
    assert_int_not_equal(module->kernels.at[0].function, NIL);
    return (Function){module->ir, module->kernels.at[0].function};
}

static void sameness(void **pool)
{
    static const struct {
        const char *left, *right;
        bool entirely, but_for_inert;
    } cases[] = {
        {"for i in range(4): A[i] = 0", "for j in range(4): A[j] = 0", true, true},
        {"for i, j in T.grid(2, 2): A[i] = 0", "for i, j in T.grid(2, 2): A[j] = 0", false, false},
        {"for i in range(4): A[i] = 0", "k = T.int32()\n for i in range(4): A[k] = 0", false, false},
        {"for i in range(4): A[i] = 0", "for i in T.parallel(4): A[i] = 0", false, false},
        {"A[0] = 0.0", "A[0] = -0.0", false, false},
        {"A[0] = 0", "T.func_attr({'a': 1}); A[0] = 0", false, true},
        {"for i in range(4): pass", "for i in T.serial(4, annotations={'pragma_a': 1}): pass", false, true},
        {"for i in range(4): pass",
         "for i in T.serial(4, annotations={'software_pipeline_stage': [0]}): pass", false, false},
        {"for i in T.serial(4, annotations={'pragma_import_c': 'a'}): pass",
         "for i in T.serial(4, annotations={'pragma_import_c': 'b'}): pass", false, false},
        {"with T.sblock('a'): T.axis.S(1, 0)", "with T.sblock('b'): T.axis.S(1, 0); T.reads(A[0])", false,
         true},
        {"with T.sblock('a'): T.axis.S(1, 0)", "with T.sblock('a'): T.axis.R(1, 0)", false, false},
        {"X = T.alloc_buffer(1)", "X = T.alloc_buffer(1, align=16)", false, true},
        {"X = T.alloc_buffer(1)", "X = T.alloc_buffer(1, scope='local')", false, false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Function left = read_function(*pool, PLAIN, cases[i].left);
        Function right = read_function(*pool, PLAIN, cases[i].right);
        assert_int_equal(functions_same(*pool, left, right, SAME_ENTIRELY), cases[i].entirely);
        assert_int_equal(functions_same(*pool, left, right, SAME_BUT_FOR_INERT), cases[i].but_for_inert);
    }
}

static void signatures(void **pool)
{
    static const char *const cases[][3] = {
        {"A: T.Buffer(('n', 4))", "B: T.Buffer(('k', T.int64(4)), elem_offset=0)", ""},
        {"A: T.Buffer(4)", "A: T.Buffer(5)",
         "parameter 1 is `A: float32[4]` before and `A: float32[5]` after"},
        {"A: T.Buffer(4)", "A: T.Buffer(4, 'int8')", "parameter 1"},
        {"A: T.Buffer(4)", "A: T.Buffer(4, strides=(2,))", "parameter 1"},
        {"A: T.Buffer(('n', 'n'))", "A: T.Buffer(('n', 'k'))", "parameter 1"},
        {"A: T.Buffer('n'), n: T.int32", "A: T.Buffer('n'), k: T.int32", "parameter 2"},
        {"A: T.Buffer(4)", "A: T.Buffer(4), n: T.int32", "the number of parameters is 1 before and 2 after"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *difference = signatures_differ(*pool, read_function(*pool, cases[i][0], "pass"),
                                                   read_function(*pool, cases[i][1], "pass"));
        assert_true(*cases[i][2] ? difference && strstr(difference, cases[i][2]) : !difference);
    }
    Function function = read_function(*pool, "x: T.float32, k: T.int64, A: T.Buffer(('n', k, 'n'))", "pass");
    Signature signature = signature_of(*pool, function);
    assert_int_equal(signature.size_count, 2);
    assert_int_equal(signature.scalars.count, 3);
    for (int i = 0; i < 3; i++)
        assert_int_equal(*ir_text(function.ir, signature.scalars.at[i]), "nkx"[i]);
}

static const char *fingerprint(Pool *pool, int constant, const char *body)
{
    Module *module =
        read_text(pool, pool_format(pool,
                                    "N = %d\n@I.ir_module\nclass Module:\n"
                                    " @T.prim_func\n def f(A: T.Buffer('N')):\n  %s\n"
                                    " @R.function\n def main(x: R.Tensor((1,))): return [y for y in x]\n"
                                    " @T.prim_func\n def g(): pass\n",
                                    constant, body));
    assert_int_equal(module->kernels.count, 2);
    assert_int_equal(module->kernels.at[0].unsupported.status, READ_UNSUPPORTED);
    assert_int_not_equal(module->kernels.at[1].function, NIL);
    return module->kernels.at[0].fingerprint;
}

static void fingerprints(void **pool)
{
    const char *body = "with T.other():\n   A[0] = 1\n   A[1] = 1";
    const char *original = fingerprint(*pool, 4, body);
    assert_string_equal(
        original,
        fingerprint(*pool, 4, "T.func_attr({'a': 1})\n  with T.other(): # c\n     A[0]=1\n     A[1]=1"));
    assert_string_not_equal(original, fingerprint(*pool, 5, body));
    assert_string_not_equal(original, fingerprint(*pool, 4, "with T.other():\n   A[0] = 1\n  A[1] = 1"));
}

static void active_annotations(void **pool)
{
    Annotations found = annotations_active(
        *pool,
        read_function(*pool, PLAIN,
                      "for i in T.serial(4, annotations={'a': 1, 'software_pipeline_stage': [0]}):\n"
                      "  if i < m:\n   with T.sblock('b'): T.sblock_attr({'double_buffer_scope': 0})"));
    assert_int_equal(found.count, 2);
    assert_string_equal(found.at[0].key, "software_pipeline_stage");
    assert_string_equal(found.at[1].key, "double_buffer_scope");
    assert_int_not_equal(found.at[1].owner, found.at[0].owner);
}

static const char *assumption_describe(Pool *pool, const char *text)
{
    Module *module = read_text(pool, "@T.prim_func\ndef f(" PLAIN "): pass");
    Assumption read;
    Diagnostic error;
    if (!assumption_read(pool, module->ir, module->kernels.at[0].function, text, &read, &error))
        return pool_format(pool, "%d: %s", error.at.column, error.message);
    if (read.kind == ASSUME_RELATION)
        return expression_print(pool, module->ir, read.relation);
    if (read.kind != ASSUME_RANGE)
        return pool_format(pool, "%s %d", read.kind == ASSUME_SORTED ? "sorted" : "distinct", read.buffer);
    return pool_format(pool, "%d in [%s, %s]", read.buffer,
                       read.lowest ? expression_print(pool, module->ir, read.lowest) : "",
                       read.highest ? expression_print(pool, module->ir, read.highest) : "");
}

static void assumptions(void **pool)
{
    static const char *const cases[][2] = {
        {"distinct(I)", "distinct 1"},
        {" sorted(A)", "sorted 0"},
        {"0 <= I < n", "1 in [0, T.Cast(\"int64\", n) - 1]"},
        {"8 > I > 2", "1 in [3, 7]"},
        {"A >= 0", "0 in [T.float32(0.0), ]"},
        {"n % 4 == 0 and 1 <= m <= n", "n % 4 == 0 and (1 <= m and m <= n)"},
        {"A > 0", "5: a range takes `<=`, `>=` or `==`, and on integers also `<` or `>`"},
        {"I[0] == 1", "1: an assumption may use sizes, scalars and whole buffers, but not single cells"},
        {"I < m < n", "1: give a range and a relation between scalars as two assumptions"},
        {"sorted(n)", "8: expected a parameter buffer, found an expression of type int32"},
        {"k < 3", "1: `k` is not defined"},
        {"n + 1", "1: expected a condition, found an expression of type int32"},
        {"", "1: expected an expression, found the end of the line"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(assumption_describe(*pool, cases[i][0]), cases[i][1]);
}

static int set_up(void **pool)
{
    *pool = pool_new(NULL);
    return 0;
}

static int tear_down(void **pool)
{
    pool_free(*pool);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sameness), cmocka_unit_test(signatures),
                                       cmocka_unit_test(fingerprints), cmocka_unit_test(active_annotations),
                                       cmocka_unit_test(assumptions)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
