// The widgets that edit one parameter.
#pragma once

#include "view/view.h"

// Its rows follow the scene, and hide while the parameter has no effect. `names` aligns their labels.
GtkWidget *control_new(View *view, const trc_parameter *parameter, GtkSizeGroup *names);
