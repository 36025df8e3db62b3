#include "cli/command.h"

const Option assume_option = {"assume", "CONDITION", "restrict the inputs: 'n % 4 == 0', 'distinct(idx)'"};
const Option dump_smt_option = {"dump-smt", "DIR", "write each query to the solver as SMT-LIB"};
const Option function_option = {"function", "NAME", "take only this function of a module"};
const Option input_option = {"input", "NAME=FILE", "take one parameter from a .npy file"};
const Option inputs_option = {"inputs", "DIR", "take each parameter NAME from DIR/NAME.npy, if it is there"};
const Option intrinsics_option = {"intrinsics", "FILE",
                                  "take each NAME_impl there to do what NAME_desc does"};
const Option method_option = {"method", "run|proof", "use one engine (default: the proof, then runs)"};
const Option save_inputs_option = {"save-inputs", "DIR",
                                   "save the inputs that show a fault, for run --inputs"};
const Option seed_option = {"seed", "N", "choose other made-up inputs (default 0)"};
const Option size_option = {"size", "NAME=N", "fix a symbolic size or an integer parameter"};
const Option timeout_option = {"timeout", "SECONDS", "time limit for each function or trace (default 60)"};
const Option unfinished_option = {"unfinished", NULL, "waive the rule 'scope', for a schedule under way"};
