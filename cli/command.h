// A subcommand of warpjudge. Help and option parsing both come from its row.
#pragma once

#include <stddef.h>

#include "base/error.h"

enum exit_status {
    EXIT_OK = 0,
    EXIT_REJECTED = 1, // the command worked, and the answer is no
    EXIT_TROUBLE = 2,  // it could not do what was asked
};

#define COMMAND_MAX_OPTIONS 48
#define COMMAND_MAX_INCLUDES 16

struct command_option {
    const char *name;  // without the dashes
    const char *value; // how help shows its value, such as "DIR"; NULL for a switch
    const char *help;
};

#define OPTION_DEVICE                                                                              \
    {"device", "auto|cuda|emulator", "auto takes the emulator only where there is no GPU"}
#define OPTION_PROBLEMS                                                                            \
    {"problems", "DIR", "a folder of your own problems, besides the bundled ones"}
#define OPTION_INCLUDE                                                                             \
    {"include", "DIR", "or -I DIR: a folder of headers, besides the file's own; repeat it for more"}
#define OPTION_JSON {"json", NULL, "print JSON"}
#define OPTION_CONTEST {"contest", "ID", "send it to this contest, whose page is /contests/ID"}
#define OPTION_DATA                                                                                \
    {"data", "DIR", "where the site's database lives (default: ./" SERVER_DATA_FOLDER ")"}
#define OPTION_CONFIG                                                                              \
    {"config", "FILE", "take options from its `option = value` lines, after WARPJUDGE_OPTION"}
#define OPTION_LOG_FORMAT                                                                          \
    {"log-format", "text|json", "of the log on standard error (default: text)"}

struct invocation {
    const struct command *command;
    const char *values[COMMAND_MAX_OPTIONS];        // by option; "" for a switch that is on
    const char *includes[COMMAND_MAX_INCLUDES + 1]; // each value of OPTION_INCLUDE, then NULL
    char **operands;
    int operand_count;
};

struct command {
    const char *name;     // one word, or two: "problem list"
    const char *operands; // how help shows them
    const char *summary;
    int least_operands;
    int most_operands; // -1 for any number
    struct command_option options[COMMAND_MAX_OPTIONS];
    // The service whose settings file and variables it reads, if any. It then has OPTION_CONFIG.
    const struct command *settings_of;
    // A command that returns EXIT_TROUBLE leaves the reason in `err`, which main prints.
    enum exit_status (*run)(const struct invocation *invocation, struct error *err);
};

int command_option_count(const struct command *command);
// -1 where it has no such option.
int command_option_index(const struct command *command, const char *name);

// The option's value, or `otherwise`. The command must declare the option.
const char *invocation_value(const struct invocation *invocation, const char *name,
                             const char *otherwise);
bool invocation_has(const struct invocation *invocation, const char *name);
// The option as a whole number in a range. Leaves *value alone where it is absent.
MUST_USE bool invocation_number(const struct invocation *invocation, const char *name, long least,
                                long most, long *value, struct error *err);

// Reads `argv`, whose first item is the command's last word. Sets *help where it asks for help.
MUST_USE bool invocation_parse(const struct command *command, int argc, char **argv,
                               struct invocation *invocation, bool *help, struct error *err);
void command_print_help(const struct command *command);
