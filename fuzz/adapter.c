#include "fuzz/adapter.h"

#include "fuzz/draft.h"
#include "spec/deadline.h"
#include "spec/json.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROTOCOL = 1, START_SECONDS = 300, POLL_MILLISECONDS = 100, LONGEST_ANSWER = 64 << 20 };

/* The library carries TVM's adapter, so there is no file to find. */
__asm__(".pushsection .rodata\n"
        "tvm_adapter_source: .incbin \"python/tirproof/adapter.py\"\n"
        ".byte 0\n"
        ".popsection");
extern const char tvm_adapter_source[] __attribute__((visibility("hidden")));

json_t *json_kept(Pool *pool, json_t *value)
{
    if (!value)
        memory_exhausted();
    return json_own(pool, value);
}

void json_give(json_t *parent, const char *key, json_t *value)
{
    if (key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value))
        memory_exhausted();
}

const char *json_line(Pool *pool, const json_t *value)
{
    char *text = json_dumps(value, JSON_ENSURE_ASCII);
    if (!text)
        memory_exhausted();
    pool_defer(pool, free, text);
    return pool_format(pool, "%s\n", text);
}

/* Sends `request`, and reads one object. Without one, *trouble says why. */
static json_t *exchange(Pool *pool, Adapter *adapter, const char *request, double seconds,
                        const char **trouble)
{
    Deadline deadline = {clock_seconds() + seconds, adapter->cancelled};
    Writer line = {.pool = pool};
    size_t unsent = strlen(request);
    while (!line.length || (line.bytes[line.length - 1] != '\n' && line.length < LONGEST_ANSWER)) {
        struct pollfd watch = {adapter->socket, unsent ? POLLOUT : POLLIN, 0};
        char chunk[1 << 14];
        *trouble = "hang";
        if (deadline_passed(deadline))
            return NULL;
        if (poll(&watch, 1, POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t count = unsent ? send(adapter->socket, request, unsent, MSG_NOSIGNAL | MSG_DONTWAIT)
                               : recv(adapter->socket, chunk, sizeof chunk, MSG_DONTWAIT);
        *trouble = "exit";
        if (count <= 0)
            return NULL;
        if (unsent) {
            request += count;
            unsent -= (size_t)count;
        } else {
            writer_add(&line, chunk, (size_t)count);
        }
    }
    json_t *answer = json_loadb(line.bytes, line.length, 0, NULL);
    *trouble = "an answer that is not JSON";
    return answer ? json_kept(pool, answer) : NULL;
}

static int process_spawn(Adapter *adapter, int socket)
{
    bool is_tvm = !strcmp(adapter->command, "tvm");
    const char *words[] = {is_tvm ? adapter->python : "/bin/sh", "-c",
                           is_tvm ? tvm_adapter_source : adapter->command, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t process;
    int error = posix_spawnp(&process, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    adapter->process = error ? 0 : process;
    return error;
}

static const char *greeting_read(Pool *pool, Adapter *adapter)
{
    const char *trouble, *name, *version = "";
    int protocol;
    json_t *greeting = exchange(pool, adapter, "", START_SECONDS, &trouble);
    if (!greeting && !strcmp(trouble, "exit"))
        return strcmp(adapter->command, "tvm")
                   ? "it ended without a greeting"
                   : pool_format(pool, "%s cannot load TVM; --python names another interpreter",
                                 adapter->python);
    if (!greeting ||
        json_unpack(greeting, "{s:i, s:s, s?s}", "protocol", &protocol, "name", &name, "version", &version) ||
        protocol != PROTOCOL)
        return "its first line is not a greeting in protocol 1";
    if (strlen(name) >= sizeof adapter->name || strlen(version) >= sizeof adapter->version)
        return "its name or its version is too long";
    snprintf(adapter->name, sizeof adapter->name, "%s", name);
    snprintf(adapter->version, sizeof adapter->version, "%s", version);
    return NULL;
}

bool adapter_start(Adapter *adapter)
{
    if (adapter->process || adapter->failure[0])
        return adapter->process;
    int ends[2], error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? errno : 0;
    if (!error) {
        error = process_spawn(adapter, ends[1]);
        adapter->socket = ends[0];
        close(ends[1]);
        if (error)
            close(ends[0]);
    }
    Pool *pool = pool_new(NULL);
    const char *trouble = error ? strerror(error) : greeting_read(pool, adapter);
    if (trouble) {
        snprintf(adapter->failure, sizeof adapter->failure, "cannot start the adapter: %s", trouble);
        adapter_stop(adapter);
    }
    pool_free(pool);
    return adapter->process;
}

void adapter_stop(Adapter *adapter)
{
    if (!adapter->process)
        return;
    kill(-adapter->process, SIGKILL);
    waitpid(adapter->process, NULL, 0);
    close(adapter->socket);
    adapter->process = 0;
}

Reply adapter_ask(Pool *pool, Adapter *adapter, const json_t *request)
{
    static const char *const statuses[] = {"invalid", "accepted", "refused", "crashed"};
    if (!adapter_start(adapter))
        return (Reply){.reason = adapter->failure};
    const char *line = json_line(pool, request), *trouble, *status;
    double start = clock_seconds();
    json_t *answer = exchange(pool, adapter, line, adapter->timeout, &trouble);
    adapter->seconds += clock_seconds() - start;
    Reply reply = {.program = "", .reason = "no reason given", .json = answer};
    if (answer && !json_unpack(answer, "{s:s, s?s, s?s}", "status", &status, "program", &reply.program,
                               "reason", &reply.reason))
        for (reply.status = 0; reply.status <= REPLY_CRASHED; reply.status++)
            if (!strcmp(status, statuses[reply.status]))
                return reply;
    adapter_stop(adapter);
    return (Reply){REPLY_CRASHED, .reason = answer ? "an answer without a status" : trouble};
}
