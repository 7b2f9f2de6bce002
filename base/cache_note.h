#pragma once

/* What the note on a limit says where a cache holds the whole working set. Nothing else that is stored
 * says so: specs write these words and findings read them, from older databases too, so they must stay. */
#define CACHE_NOTE_ALL_FITS "all of the data fits"
