// Judges a manifest's entries on every slot of every GPU of this host.
#pragma once

#include "cli/command.h"
#include "cli/manifest.h"

struct batch_settings {
    const char *const *judge_command; // as in struct supervisor_settings
    const char *folder;               // from which relative files are found; or NULL
    const char *results_path;         // or NULL, to print the results in the manifest's order
    bool json;
    bool with_par; // the summary has the share that beat it
};

// Ends with a summary on standard error. An entry that cannot be read or judged is reported there,
// and the rest are still judged.
MUST_USE enum exit_status batch_run(const struct manifest *manifest,
                                    const struct batch_settings *settings, struct error *err);
