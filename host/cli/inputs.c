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

bool check_spares_inputs(const char *path, trc_error *error) {
    struct stat output;
    if ((path ? stat(path, &output) : fstat(STDOUT_FILENO, &output)) != 0)
        return true;
    for (const GSList *item = inputs; item; item = item->next) {
        const Input *input = item->data;
        if (input->status.st_dev == output.st_dev && input->status.st_ino == output.st_ino)
            return trc_fail(error, TRC_ERROR_INPUT,
                            "writing %s would replace the input %s; give -o another file",
                            path ? path : "standard output", input->name);
    }
    return true;
}
