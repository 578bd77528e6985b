// Pieces of a self-contained HTML page, which is built in a GString.
#pragma once

#include <glib.h>

// Starts a page, up to the opening of its body. `style` is CSS to follow the common sheet, or NULL. That
// sheet styles headings, tables and figures, offers the classes `quiet`, `note` and `number`, and sets the
// variables --ink, --quiet, --paper, --panel, --line and --accent.
GString *html_begin(const char *title, const char *style);

// As printf, where `format` is markup and every argument is text: safe in an element or a quoted attribute,
// though not in a script or a style sheet. Bytes that are not UTF-8 become U+FFFD.
void html_printf(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

void html_end(GString *page);
