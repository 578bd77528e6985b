#include "bench/report/html.h"

static const char STYLE[] =
    ":root{--ink:#1b2430;--quiet:#5b6675;--paper:#fff;--panel:#f3f5f8;--line:#d5dae2;--accent:#0b63c5}\n"
    "*{box-sizing:border-box}\n"
    "body{max-width:80rem;margin:0 auto;padding:1.5rem;background:var(--paper);color:var(--ink);"
    "font:15px/1.5 system-ui,sans-serif;overflow-wrap:break-word}\n"
    "h1{margin:0;font-size:1.6rem;line-height:1.25}\n"
    "h2{margin:2rem 0 .5rem;font-size:1.2rem}\n"
    "p{margin:.5rem 0}\n"
    "a{color:var(--accent)}\n"
    "code{font-family:ui-monospace,monospace}\n"
    "table{border-collapse:collapse;margin:.5rem 0}\n"
    "th,td{padding:.3rem .75rem;border-bottom:1px solid var(--line);text-align:left}\n"
    "thead th{color:var(--quiet);font-weight:600}\n"
    "figure{margin:0}\n"
    "img,svg{max-width:100%}\n"
    "figcaption,.quiet{color:var(--quiet)}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
    ".note{padding:.4rem .75rem;border-left:3px solid #d98a00;background:#fff6e5}\n";

GString *html_begin(const char *title, const char *style) {
    GString *page = g_string_new(NULL);
    // The empty icon keeps a browser from asking a server for one.
    html_printf(page,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n",
                title);
    g_string_append_printf(page, "<style>\n%s%s</style>\n</head>\n<body>\n", STYLE, style ? style : "");
    return page;
}

void html_printf(GString *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, values);
    va_end(values);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_string_append(page, valid);
}

void html_end(GString *page) {
    g_string_append(page, "</body>\n</html>\n");
}
