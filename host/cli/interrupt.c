// A thread waits for the signals. A handler would not do: the LLVM inside OpenCL drivers installs its own.
#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static sigset_t watched;
static GRecMutex deferral; // also guards `unfinished`
static GHashTable *unfinished;
static int postponing, noted; // atomic; the second is a signal's number, or 0

static void remove_file(void *path, void *value G_GNUC_UNUSED, void *data G_GNUC_UNUSED) {
    unlink(path);
}

static void die_of(int number) {
    g_rec_mutex_lock(&deferral);
    g_hash_table_foreach(unfinished, remove_file, NULL);
    flockfile(stderr); // for good, so that no progress follows
    fprintf(stderr, "%strochoid: interrupted\n", isatty(STDERR_FILENO) ? "\r\033[K" : "");
    // Dying of the signal, not exiting, is what stops a shell's loop.
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
    raise(number);
}

static void *await_signal(void *data G_GNUC_UNUSED) {
    int number = 0;
    sigwait(&watched, &number);
    g_atomic_int_set(&noted, number);
    if (g_atomic_int_get(&postponing))
        sigwait(&watched, &number);
    die_of(number);
    return NULL;
}

void interrupt_postpone(void) {
    g_atomic_int_set(&postponing, 1);
}

bool interrupt_noted(void) {
    return g_atomic_int_get(&noted) != 0;
}

void interrupt_resume(void) {
    g_atomic_int_set(&postponing, 0);
    if (interrupt_noted())
        die_of(g_atomic_int_get(&noted));
}

void interrupt_watch(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&watched);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction inherited;
        if (sigaction(SIGNALS[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) // as by nohup
            sigaddset(&watched, SIGNALS[i]);
    }
    pthread_sigmask(SIG_BLOCK, &watched, NULL);
    // A closed pipe and a file past its size limit become write errors, which are reported.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_thread_unref(g_thread_new("interrupt", await_signal, NULL));
}

void interrupt_defer(void) {
    g_rec_mutex_lock(&deferral);
}

void interrupt_allow(void) {
    g_rec_mutex_unlock(&deferral);
}

void interrupt_removes(const char *path) {
    interrupt_defer();
    g_hash_table_add(unfinished, g_strdup(path));
    interrupt_allow();
}

void interrupt_forget(const char *path) {
    if (!path)
        return;
    interrupt_defer();
    g_hash_table_remove(unfinished, path);
    interrupt_allow();
}
