#include "cli/command.h"
#include "cli/output.h"

#include <getopt.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {&check_command, &audit_command, &run_command,    &analyze_command,
                                          &apply_command, &fuzz_command,  &reduce_command, &fmt_command};
enum { COMMAND_COUNT = sizeof commands / sizeof(const Command *) };

static const Option json_option = {"json", NULL, "print one JSON object a line"};
static const Option help_option = {"help", NULL, "show this help"};

enum { HELP_COLUMN = 26, FIRST_OPTION_CODE = 256 };

static int print_synopsis(FILE *stream, const Command *command)
{
    int width = fprintf(stream, "%s", command->name);
    for (const char *const *file = command->files; *file; file++)
        width += fprintf(stream, " %s", *file);
    return width;
}

static void print_overview(FILE *stream)
{
    fputs("tirproof checks that a TensorIR schedule keeps what a program computes.\n\n"
          "Usage: tirproof COMMAND FILE... [OPTIONS]\n\n",
          stream);
    for (int i = 0; i < COMMAND_COUNT; i++) {
        int width = fprintf(stream, "  ");
        width += print_synopsis(stream, commands[i]);
        fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", commands[i]->summary);
    }
    fputs("\nA file named - is standard input. See also tirproof COMMAND --help, and --version.\n"
          "Exit status: 0 proved or tested, 1 refuted, 2 invalid, 3 unknown or unsupported.\n",
          stream);
}

static void print_option(const Option *option)
{
    int width = printf("  --%s %s", option->name, option->value ? option->value : "");
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static void print_help(const Command *command)
{
    printf("%s.\n\nUsage: tirproof ", command->summary);
    print_synopsis(stdout, command);
    printf(" [OPTIONS]\n\n");
    for (const Option *const *option = command->options; *option; option++)
        print_option(*option);
    print_option(&json_option);
    print_option(&help_option);
}

static TirproofStatus usage_remind(const Command *command)
{
    fputs("Usage: tirproof ", stderr);
    print_synopsis(stderr, command);
    fprintf(stderr, " [OPTIONS]; see tirproof %s --help\n", command->name);
    return TIRPROOF_INVALID;
}

__attribute__((format(printf, 2, 3))) static TirproofStatus misuse(const Command *command, const char *format,
                                                                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("tirproof: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return usage_remind(command);
}

static TirproofStatus run_on_files(const Command *command, const TirproofJob *job, int count, char **names)
{
    TirproofFile files[MOST_FILES] = {0};
    int wanted = 0, from_standard_input = 0;
    while (command->files[wanted])
        wanted++;
    if (count < wanted)
        return misuse(command, "no %s is given", command->files[count]);
    if (count > wanted)
        return misuse(command, "'%s' is one argument too many", names[wanted]);
    for (int i = 0; i < count; i++) {
        files[i].name = names[i];
        from_standard_input += !strcmp(names[i], "-");
    }
    if (from_standard_input > 1)
        return misuse(command, "only one file can be standard input");
    return command->run(job, files);
}

static TirproofStatus run_with_options(const Command *command, TirproofJob *job, Output *output, int argc,
                                       char **argv)
{
    struct option known[MOST_OPTIONS + 3] = {{json_option.name, no_argument, NULL, 'j'},
                                             {help_option.name, no_argument, NULL, 'h'}};
    for (int i = 0; command->options[i]; i++)
        known[i + 2] = (struct option){command->options[i]->name,
                                       command->options[i]->value ? required_argument : no_argument, NULL,
                                       FIRST_OPTION_CODE + i};
    for (int code; (code = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (code == 'h') {
            print_help(command);
            return TIRPROOF_PASSED;
        }
        if (code == 'j') {
            output->json = true;
            continue;
        }
        if (code < FIRST_OPTION_CODE)
            return usage_remind(command);
        const char *error = tirproof_job_set(job, command->options[code - FIRST_OPTION_CODE]->name, optarg);
        if (error)
            return misuse(command, "%s", error);
    }
    return run_on_files(command, job, argc - optind, argv + optind);
}

static TirproofStatus run(const Command *command, Output *output, int argc, char **argv)
{
    TirproofJob *job = tirproof_job_new(output_receive, output);
    TirproofStatus status = TIRPROOF_UNDECIDED;
    if (!job || (output_wants_colour() && tirproof_job_set(job, "colour", NULL)))
        fputs("tirproof: out of memory\n", stderr);
    else
        status = run_with_options(command, job, output, argc, argv);
    tirproof_job_free(job);
    return status;
}

static const Command *command_named(const char *name)
{
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (!strcmp(name, commands[i]->name))
            return commands[i];
    return NULL;
}

static TirproofStatus dispatch(Output *output, int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    const Command *command = command_named(word), *topic = argc > 2 ? command_named(argv[2]) : NULL;
    if (command) {
        argv[1] = "tirproof"; /* starts getopt's complaints */
        return run(command, output, argc - 1, argv + 1);
    }
    if (!strcmp(word, "--version")) {
        printf("tirproof %s\n", tirproof_version());
        return TIRPROOF_PASSED;
    }
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        if (topic)
            print_help(topic);
        else
            print_overview(stdout);
        return TIRPROOF_PASSED;
    }
    if (word[0] == '-')
        fprintf(stderr, "tirproof: a command must come before '%s'\n\n", word);
    else if (argc > 1)
        fprintf(stderr, "tirproof: there is no command '%s'\n\n", word);
    print_overview(stderr);
    return TIRPROOF_INVALID;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a limit on file sizes is then an error like any other, and drafts get removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Output output = {0};
    TirproofStatus status = dispatch(&output, argc, argv);
    return output_close(&output) ? (int)status : TIRPROOF_INVALID;
}
