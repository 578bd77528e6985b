// What a shell may offer for an operand or for an option's value.
#pragma once

#include "cli/command.h"

typedef struct Offer {
    GString *words; // separated by spaces; none needs quoting
    bool files;     // whether the names of files are offered too
    bool is_list;   // whether the words may follow a comma
} Offer;

Offer offer_operands(const Command *command);
Offer offer_values(const Option *option);
Offer offer_commands(void);

void offer_clear(Offer *offer);
