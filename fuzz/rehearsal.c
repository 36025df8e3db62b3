#include "fuzz/rehearsal.h"

#include "spec/memory.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT_OF_MEMORY = 86, LONGEST_SECONDS = 1000000, MICROSECONDS = 1000000 };

const char *death_name(int status)
{
    if (WIFSIGNALED(status))
        return WTERMSIG(status) == SIGPROF ? "hang" : strsignal(WTERMSIG(status));
    return WEXITSTATUS(status) == OUT_OF_MEMORY || !WEXITSTATUS(status) ? "out of memory" : "exit";
}

const char *rehearse(void (*work)(void *), void *argument, double seconds)
{
    pid_t copy = fork();
    if (!copy) {
        long long limit = 1 + (long long)(fmin(seconds, LONGEST_SECONDS) * MICROSECONDS);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        (void)signal(SIGPROF, SIG_DFL);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {limit / MICROSECONDS, limit % MICROSECONDS}},
                  NULL);
        close(STDERR_FILENO); /* last words would be repeated for each attempt at reducing */
        _exit(memory_guard(work, argument) ? 0 : OUT_OF_MEMORY);
    }
    int status = 0;
    while (copy > 0 && waitpid(copy, &status, 0) < 0 && errno == EINTR)
        ;
    return status ? death_name(status) : NULL;
}
