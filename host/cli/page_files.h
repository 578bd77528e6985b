// Writes a report's page, and its plots beside it.
#pragma once

#include "bench/report/page.h"
#include "cli/destination.h"

// Puts neither the page nor any of its images in place until the disk has taken them all.
bool commit_page_files(const Page *page, const char *page_path, Destination *out, trc_error *error);
