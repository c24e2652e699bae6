libdump2bq_a_SOURCES += \
	src/value/batch.c src/value/batch.h \
	src/value/calendar.h \
	src/value/double.h \
	src/value/geometry.h \
	src/value/key_set.h \
	src/value/spell.h \
	src/value/wide.h \
	src/value/zone.h
