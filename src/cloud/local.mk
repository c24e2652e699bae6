libdump2bq_a_SOURCES += \
	src/cloud/google.c src/cloud/google.h \
	src/cloud/google_credentials.c src/cloud/google_credentials.h \
	src/cloud/google_upload.c src/cloud/google_upload.h \
	src/cloud/http.c src/cloud/http.h \
	src/cloud/json.h \
	src/cloud/remote.h \
	src/cloud/retry.c src/cloud/retry.h \
	src/cloud/settings.c src/cloud/settings.h \
	src/cloud/thread.h \
	src/cloud/transfer.c src/cloud/transfer.h \
	src/cloud/upload.c src/cloud/upload.h \
	src/cloud/url.c src/cloud/url.h
