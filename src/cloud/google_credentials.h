/* Finds Application Default Credentials and trades them for access tokens. The holder of a
 * `struct google_credentials` lets one thread use it at a time. */
#pragma once

#include "cloud/http.h"
#include "cloud/json.h"

struct google_credentials {
    json_t *file; /* NULL where only the metadata server is left to ask */
    char *path;
    char *token;
    uint64_t renew_at;
    bool none; /* there is no file, and no metadata server gave a token */
    char *project;
};

/* Fills zeroed `credentials` from their file, if there is one. Reset them either way. */
bool google_credentials_load(struct google_credentials *credentials, struct error *err);
void google_credentials_reset(struct google_credentials *credentials);

/* Leaves a fresh `token`, or sets `none`. `cause` is the request that needs it. */
bool google_credentials_refresh(struct google_credentials *credentials,
                                const struct http_request *cause, struct error *err);
/* NULL if they name none. */
const char *google_credentials_project(struct google_credentials *credentials);
