// The page's style sheet and script. The script finds its pictures in the page, by `img[data-label]`.
#pragma once

extern const char WIPE_STYLE[], WIPE_SCRIPT[];
