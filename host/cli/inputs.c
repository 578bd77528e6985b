#include "cli/inputs.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Input {
    char *name;
    struct stat status;
} Input;

static GSList *inputs;

static void add(const char *name, struct stat status) {
    if (S_ISREG(status.st_mode))
        inputs = g_slist_prepend(inputs, g_memdup2(&(Input){g_strdup(name), status}, sizeof(Input)));
}

void input_add(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        add(path, status);
}

void inputs_add_arguments(const Command *command, const Arguments *arguments) {
    struct stat status;
    if (fstat(STDIN_FILENO, &status) == 0)
        add("that standard input comes from", status);
    for (unsigned i = takes_option(arguments, "set") ? 1 : 0; operand(arguments, i); i++)
        input_add(operand(arguments, i));
    g_autofree Option *options = command_options(command);
    for (const Option *option = options; option->name; option++) {
        if (!option_names_file(option) || g_str_equal(option->name, "output"))
            continue;
        for (const char *const *path = option_repeats(arguments, option->name); *path; path++)
            input_add(*path);
    }
}

static bool is_file(const char *path, const struct stat *file) {
    struct stat named;
    return (path ? stat(path, &named) : fstat(STDOUT_FILENO, &named)) == 0 && named.st_dev == file->st_dev &&
           named.st_ino == file->st_ino;
}

bool same_file(const char *path, const char *other) {
    struct stat file;
    return stat(other, &file) == 0 && is_file(path, &file);
}

bool check_spares_inputs(const char *path, trc_error *error) {
    for (const GSList *item = inputs; item; item = item->next) {
        const Input *input = item->data;
        if (is_file(path, &input->status))
            return trc_fail(error, TRC_ERROR_INPUT,
                            "writing %s would replace the input %s; give -o another file",
                            path ? path : "standard output", input->name);
    }
    return true;
}
