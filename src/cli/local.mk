dump2bq_SOURCES += \
	src/cli/main.c
