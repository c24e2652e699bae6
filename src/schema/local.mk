libdump2bq_a_SOURCES += \
	src/schema/charset.h \
	src/schema/names.h \
	src/schema/repair.c src/schema/repair.h \
	src/schema/schema.c src/schema/schema.h \
	src/schema/shape.h \
	src/schema/table.h
