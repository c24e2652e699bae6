libdump2bq_a_SOURCES += \
	src/convert/convert.c src/convert/convert.h \
	src/convert/job.c src/convert/job.h \
	src/convert/part_guard.c src/convert/part_guard.h \
	src/convert/pipeline.c src/convert/pipeline.h
