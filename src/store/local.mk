libdump2bq_a_SOURCES += \
	src/store/crc32c.c src/store/crc32c.h \
	src/store/descriptor.c \
	src/store/local.c src/store/local.h \
	src/store/store.c src/store/store.h \
	src/store/stream.h \
	src/store/tree.c src/store/tree.h

tests_unit_run_SOURCES += \
	tests/unit/memory_store.c tests/unit/memory_store.h \
	tests/unit/store_test.c
