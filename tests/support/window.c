#include "support/window.h"

#include <string.h>

static const uint32_t SLIDER_COLOUR = 0xe8853a;
enum { MOST_LEFT = 40, MOST_TOP = 120, SLIDER_RUN = 12 }; // pixels

int window_setup(void **state) {
    Window *window = g_new0(Window, 1);
    window->desktop = *state;
    window->renderer = trc_renderer_open(NULL, NULL);
    assert_non_null(window->renderer);
    program_setup((void **)&window->program);
    desktop_admit(window->desktop, window->program);
    g_subprocess_launcher_setenv(window->program->launcher, "SDL_AUDIODRIVER", "disk", TRUE);
    g_subprocess_launcher_setenv(window->program->launcher, "SDL_DISKAUDIOFILE", "heard", TRUE);
    *state = window;
    return 0;
}

int window_teardown(void **state) {
    Window *window = *state;
    if (window->process) {
        g_subprocess_force_exit(window->process);
        g_subprocess_wait(window->process, NULL, NULL);
        g_object_unref(window->process);
    }
    trc_renderer_close(window->renderer);
    int status = program_teardown((void **)&window->program);
    g_free(window);
    return status;
}

bool window_shows(const Window *window, const uint8_t *rgba, Region region) {
    // From the bottom up, since water tells pictures apart sooner than sky.
    for (int y = region.y + region.height - 1; y >= region.y; y--)
        for (int x = region.x; x < region.x + region.width; x++) {
            const uint8_t *pixel = rgba + (y * STAGE_WIDTH + x) * 4;
            if (desktop_pixel(window->desktop, window->left + x, window->top + y) !=
                (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]))
                return false;
        }
    return true;
}

static bool locate(Window *window, const uint8_t *rgba) {
    if (window_has_ended(window))
        fail_msg("the window's program ended");
    for (window->top = 0; window->top < MOST_TOP; window->top++)
        for (window->left = 0; window->left < MOST_LEFT; window->left++)
            if (window_shows(window, rgba, (Region){0, STAGE_HEIGHT / 2, STAGE_WIDTH / 3, STAGE_HEIGHT / 2}))
                return true;
    return false;
}

// With no window manager, nothing else gives a window the keys.
static void focus(const Window *window, const char *title) {
    g_autofree char *words = g_strdup_printf("search --onlyvisible --name %s windowfocus", title);
    AWAIT(desktop_try(window->desktop, words));
}

void window_start(Window *window, const char *words) {
    GSubprocessLauncher *launcher = window->program->launcher;
    g_autofree char *out = program_path(window->program, "out"), *err = program_path(window->program, "err");
    g_subprocess_launcher_set_flags(launcher, G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_stdout_file_path(launcher, out);
    g_subprocess_launcher_set_stderr_file_path(launcher, err);
    g_autofree char *line =
        g_strdup_printf("view %s --paused --size %dx%d", words, STAGE_WIDTH, STAGE_HEIGHT);
    window->process = program_start(window->program, line);
    g_subprocess_launcher_set_stdout_file_path(launcher, NULL);
    g_subprocess_launcher_set_stderr_file_path(launcher, NULL);
    g_subprocess_launcher_set_flags(launcher, G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    // Off the window, the pointer raises no tooltip.
    desktop_do(window->desktop, "mousemove %d %d", SCREEN_WIDTH - 1, SCREEN_HEIGHT - 1);
    focus(window, "Trochoid");
}

void window_open(Window *window, const char *words, const Shot *shot) {
    // Drawn first, so that the window finds the kernel compiled.
    g_autofree uint8_t *rgba = shot_render(shot, window->renderer);
    window_start(window, words);
    AWAIT(locate(window, rgba));
}

bool window_has_ended(const Window *window) {
    return !g_subprocess_get_identifier(window->process);
}

void window_await_shot(const Window *window, const Shot *shot) {
    g_autofree uint8_t *rgba = shot_render(shot, window->renderer);
    AWAIT(window_shows(window, rgba, WHOLE_STAGE));
}

void window_drag(const Window *window, int button, int x, int y, int to_x, int to_y) {
    desktop_do(window->desktop, "mousemove %d %d mousedown %d mousemove %d %d mouseup %d", window->left + x,
               window->top + y, button, window->left + to_x, window->top + to_y, button);
}

// Where the filled part of a slider starts on that row of the screen, or 0.
static int slider_start(const Window *window, int y) {
    for (int x = window->left + STAGE_WIDTH, run = 0; x < SCREEN_WIDTH; x++) {
        run = desktop_pixel(window->desktop, x, y) == SLIDER_COLOUR ? run + 1 : 0;
        if (run == SLIDER_RUN)
            return x - run;
    }
    return 0;
}

// The row of the screen on which that slider starts, or 0.
static int slider_row(const Window *window, int index) {
    for (int y = window->top; y < SCREEN_HEIGHT; y++)
        if (slider_start(window, y) && !slider_start(window, y - 1) && index-- == 0)
            return y;
    return 0;
}

void window_push_slider(const Window *window, int index) {
    int x = 0, y = 0;
    AWAIT((y = slider_row(window, index)) && (x = slider_start(window, y)));
    window_drag(window, 1, x + SLIDER_RUN - window->left, y - window->top, SCREEN_WIDTH - 1 - window->left,
                y - window->top);
}

static char *read_text(const Window *window, const char *name) {
    g_autofree char *path = program_path(window->program, name);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

bool window_said(const Window *window, const char *text) {
    g_autofree char *said = read_text(window, "err");
    return strstr(said, text) != NULL;
}

static void type_name(const Window *window, const char *keys, const char *name) {
    desktop_do(window->desktop, "key %s", keys);
    focus(window, "^Save");
    desktop_do(window->desktop, "key ctrl+a type %s\r", name);
}

void window_replace(const Window *window, const char *keys, const char *name) {
    type_name(window, keys, name);
    AWAIT(desktop_try(window->desktop, "key Return") && window_said(window, name));
}

void window_choose(const Window *window, const char *keys, const char *name) {
    type_name(window, keys, name);
    AWAIT(!desktop_try(window->desktop, "search --onlyvisible --name ^Save"));
    focus(window, "Trochoid");
}

void window_save(const Window *window, const char *keys, const char *name) {
    window_choose(window, keys, name);
    AWAIT(window_said(window, name));
}

static char *line_after(const Window *window, size_t length) {
    g_autofree char *text = read_text(window, "out");
    size_t size = strcspn(text + length, "\n");
    return text[length + size] ? g_strndup(text + length, size) : NULL;
}

char *window_command(const Window *window) {
    g_autofree char *before = read_text(window, "out");
    desktop_do(window->desktop, "key ctrl+c");
    g_autofree char *line = NULL;
    AWAIT((line = line_after(window, strlen(before))));
    assert_true(g_str_has_prefix(line, "trochoid "));
    return g_strdup(line + strlen("trochoid "));
}
