#include "cli/place.h"

#include "cloud/remote.h"
#include "store/local.h"

url_opener *const place_open_url = remote_open;

struct store *place_open(const char *place, struct error *err)
{
    return remote_is_url(place) ? remote_store_open(place, err) : local_store_open(place, err);
}
