// Judges a manifest's entries on every slot of every GPU of this host, or on a site.
#pragma once

#include "cli/command.h"
#include "cli/manifest.h"
#include "cli/site_batch.h"

#define OPTION_MANIFEST                                                                            \
    {"manifest", "FILE", "judge the problems and files that its lines of JSON name"}
#define OPTION_RESULTS                                                                             \
    {"results", "FILE", "add each result to it as JSON, and skip those that it has"}

struct batch_settings {
    const char *const *judge_command; // as in struct supervisor_settings
    struct site_batch *site;          // in place of that; or NULL
    const char *const *includes;      // as in cli/headers.h
    const char *folder;               // from which relative files are found; or NULL
    const char *results_path;         // or NULL, to print the results in the manifest's order
    bool json;
    bool with_par; // the summary has the share that beat it
};

// Ends with a summary on standard error. An entry that cannot be read or judged is reported there,
// and the rest are still judged.
MUST_USE enum exit_status batch_run(const struct manifest *manifest,
                                    const struct batch_settings *settings, struct error *err);
