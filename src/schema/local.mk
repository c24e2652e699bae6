libdump2bq_a_SOURCES += \
	src/schema/charset.c src/schema/charset.h \
	src/schema/charset_rules.h \
	src/schema/names.c src/schema/names.h \
	src/schema/pattern.c src/schema/pattern.h \
	src/schema/redshift.c src/schema/redshift.h \
	src/schema/repair.c src/schema/repair.h \
	src/schema/repertoire.c \
	src/schema/schema.c src/schema/schema.h \
	src/schema/shape.c src/schema/shape.h \
	src/schema/table.c src/schema/table.h \
	src/schema/target.h \
	src/schema/transcode.c \
	src/schema/type_map.c src/schema/type_map.h \
	src/schema/type_syntax.c src/schema/type_syntax.h

tests_unit_run_SOURCES += \
	tests/unit/charset_test.c \
	tests/unit/names_test.c \
	tests/unit/type_map_test.c
