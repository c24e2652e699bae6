#include "cloud/google_credentials.h"

#include "base/encoding.h"
#include "cloud/retry.h"
#include "cloud/url.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <time.h>
#include <unistd.h>

#define TOKEN_URL "https://oauth2.googleapis.com/token"
#define SCOPE "https://www.googleapis.com/auth/cloud-platform"
#define TOKEN_SECONDS 3600

static bool is_service_account(const json_t *file)
{
    return strcmp(json_string_at(file, "type"), "service_account") == 0;
}

static bool require(const json_t *file, const char *key, struct error *err)
{
    return json_string_at(file, key) || fail_system(err, "the credentials lack \"%s\"", key);
}

static bool check_file(const json_t *file, struct error *err)
{
    const char *type = json_string_at(file, "type");

    if (!type)
        return fail_system(err, "not a JSON file of Google credentials");
    if (is_service_account(file))
        return require(file, "client_email", err) && require(file, "private_key", err);
    if (strcmp(type, "authorized_user") == 0)
        return require(file, "client_id", err) && require(file, "client_secret", err) &&
               require(file, "refresh_token", err);
    return fail_system(err,
                       "credentials of type '%s' are not supported; use a service account's key or "
                       "run 'gcloud auth application-default login'",
                       view_excerpt(view_of(type)).text);
}

static char *gcloud_path(struct error *err)
{
    char *folder = settings_path("CLOUDSDK_CONFIG", ".config/gcloud", err);
    char *path =
        folder ? string_printf(err, "%s/application_default_credentials.json", folder) : NULL;

    free(folder);
    return path;
}

bool google_credentials_load(struct google_credentials *credentials, struct error *err)
{
    const char *named = environment_or("GOOGLE_APPLICATION_CREDENTIALS", NULL);

    credentials->path = named ? string_printf(err, "%s", named) : gcloud_path(err);
    if (!credentials->path)
        return false;
    if (!named && access(credentials->path, F_OK) != 0)
        return true;

    char *text = settings_read(credentials->path, err);

    if (!text)
        return named ? fail_at(err, "GOOGLE_APPLICATION_CREDENTIALS") : false;
    credentials->file = json_parse(view_of(text));
    free(text);
    return check_file(credentials->file, err) || fail_at(err, "%s", credentials->path);
}

void google_credentials_reset(struct google_credentials *credentials)
{
    json_decref(credentials->file);
    free(credentials->path);
    free(credentials->token);
    free(credentials->project);
    *credentials = (struct google_credentials){0};
}

static void append_base64url(struct buffer *out, struct view bytes)
{
    size_t start = out->len;

    base64_append(out, bytes);
    while (out->len > start && out->data[out->len - 1] == '=')
        out->len--;
    for (size_t i = start; i < out->len; i++)
        if (out->data[i] == '+' || out->data[i] == '/')
            out->data[i] = out->data[i] == '+' ? '-' : '_';
}

/* Takes `json`, which is NULL if memory ran out. */
static void append_segment(struct buffer *jwt, json_t *json)
{
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;

    if (text)
        append_base64url(jwt, view_of(text));
    else
        jwt->failed = true;
    free(text);
    json_decref(json);
}

static bool append_signature(struct buffer *jwt, const char *pem, struct error *err)
{
    unsigned char signature[1024];
    size_t len = sizeof signature;
    BIO *text = BIO_new_mem_buf(pem, -1);
    /* The empty pass phrase keeps OpenSSL from asking for one. */
    EVP_PKEY *key = text ? PEM_read_bio_PrivateKey(text, NULL, NULL, "") : NULL;
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    bool ok = key && signer && EVP_PKEY_is_a(key, "RSA") &&
              EVP_DigestSignInit(signer, NULL, EVP_sha256(), NULL, key) == 1 &&
              EVP_DigestSign(signer, signature, &len, (unsigned char *)jwt->data, jwt->len) == 1;

    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
    BIO_free(text);
    if (!ok)
        return fail_system(err, "\"private_key\" is not an RSA key in PEM form");
    buffer_append_byte(jwt, '.');
    append_base64url(jwt, (struct view){(char *)signature, len});
    return true;
}

static bool write_signed_grant(struct buffer *form, const json_t *file, struct error *err)
{
    struct buffer jwt = {0};
    json_int_t now = time(NULL);

    append_segment(&jwt, json_pack("{ss ss ss*}", "alg", "RS256", "typ", "JWT", "kid",
                                   json_string_at(file, "private_key_id")));
    buffer_append_byte(&jwt, '.');
    append_segment(&jwt, json_pack("{ss ss ss sI sI}", "iss", json_string_at(file, "client_email"),
                                   "scope", SCOPE, "aud", TOKEN_URL, "iat", now, "exp",
                                   now + TOKEN_SECONDS));

    bool ok = append_signature(&jwt, json_string_at(file, "private_key"), err) &&
              buffer_string(&jwt, err);

    if (ok) {
        form_append(form, "grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer");
        form_append(form, "assertion", jwt.data);
    }
    buffer_reset(&jwt);
    return ok;
}

static bool write_grant(struct buffer *form, const json_t *file, struct error *err)
{
    static const char *const keys[] = {"client_id", "client_secret", "refresh_token"};

    if (is_service_account(file))
        return write_signed_grant(form, file, err);
    form_append(form, "grant_type", "refresh_token");
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        form_append(form, keys[i], json_string_at(file, keys[i]));
    return true;
}

static enum http_verdict judge_grant(struct http_service *service,
                                     const struct http_request *request,
                                     const struct http_reply *reply, struct error *err)
{
    enum http_verdict verdict = http_judge(reply, err);
    json_t *json = verdict == HTTP_DONE ? NULL : json_parse(buffer_view(&reply->body));

    (void)service, (void)request;
    if (json_string_at(json, "error"))
        http_explain(err, json_string_at(json, "error"));
    if (json_string_at(json, "error_description"))
        http_explain(err, json_string_at(json, "error_description"));
    json_decref(json);
    return verdict;
}

static bool ask_token_service(const json_t *file, struct http_request request,
                              struct http_reply *reply, struct error *err)
{
    struct buffer form = {0};
    bool ok = write_grant(&form, file, err) && buffer_check(&form, err);

    request.method = "POST";
    request.url = environment_or("DUMP2BQ_GOOGLE_TOKEN_URL", TOKEN_URL);
    if (json_string_at(file, "token_uri"))
        request.url = json_string_at(file, "token_uri");
    request.headers[0] = FORM_CONTENT_TYPE;
    request.body = buffer_view(&form);
    request.service = &(struct http_service){.judge = judge_grant};
    ok = ok && http_send(&request, reply, err);
    if (reply->status / 100 == 4 && !reply->transient)
        error_append(err, is_service_account(file)
                              ? "; check that the key is still enabled and the clock is right"
                              : "; run 'gcloud auth application-default login' again");
    buffer_reset(&form);
    return ok;
}

static bool ask_metadata_server(const char *path, struct http_request request,
                                struct http_reply *reply, struct error *err)
{
    struct buffer url = {0};

    url_append_endpoint(&url, environment_or("GCE_METADATA_HOST", "metadata.google.internal"));
    buffer_printf(&url, "/computeMetadata/v1/%s", path);
    request.url = buffer_string(&url, err);
    request.headers[0] = "Metadata-Flavor: Google";
    request.link_local = true;

    bool ok = request.url && http_send(&request, reply, err);

    buffer_reset(&url);
    return ok;
}

static bool keep_token(struct google_credentials *credentials, struct view reply, struct error *err)
{
    json_t *json = json_parse(reply);
    const json_t *seconds = json_object_get(json, "expires_in");
    const char *text = json_string_at(json, "access_token");
    char *token = text ? string_printf(err, "%s", text) : NULL;

    if (!text)
        error_set(err, ERROR_SYSTEM, "the reply holds no access token");
    if (token) {
        free(credentials->token);
        credentials->token = token;
        credentials->renew_at =
            renewal_time(json_is_integer(seconds) ? json_integer_value(seconds) : TOKEN_SECONDS);
    }
    json_decref(json);
    return token;
}

bool google_credentials_refresh(struct google_credentials *credentials,
                                const struct http_request *cause, struct error *err)
{
    if (credentials->none || (credentials->token && monotonic_ms() < credentials->renew_at))
        return true;

    struct http_request request = {.clearing_up = cause->clearing_up,
                                   .cancel = cause->cancel,
                                   .probing = !credentials->file && !credentials->token};
    struct http_reply reply = {0};
    bool ok = credentials->file ? ask_token_service(credentials->file, request, &reply, err)
                                : ask_metadata_server("instance/service-accounts/default/token",
                                                      request, &reply, err);

    ok = ok && keep_token(credentials, buffer_view(&reply.body), err);
    credentials->none = !ok && request.probing && http_found_nobody(&reply, err);
    http_reply_reset(&reply);
    return ok || credentials->none ||
           fail_at(err, "cannot get a Google access token with %s",
                   credentials->file ? credentials->path : "the metadata server");
}

const char *google_credentials_project(struct google_credentials *credentials)
{
    struct http_reply reply = {0};
    struct error ignored;

    if (credentials->file) {
        const char *own = json_string_at(credentials->file, "project_id");

        return own ? own : json_string_at(credentials->file, "quota_project_id");
    }
    if (!credentials->project && !credentials->none &&
        ask_metadata_server("project/project-id", (struct http_request){.probing = true}, &reply,
                            &ignored) &&
        reply.body.len > 0)
        credentials->project = buffer_take_string(&reply.body, &ignored);
    http_reply_reset(&reply);
    return credentials->project;
}
