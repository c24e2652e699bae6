libdump2bq_a_SOURCES += \
	src/value/batch.c src/value/batch.h \
	src/value/calendar.h \
	src/value/collation.c src/value/collation.h \
	src/value/double.c src/value/double.h \
	src/value/folding.c src/value/folding.h \
	src/value/geometry.h src/value/geometry_from_wkt.c src/value/geometry_to_wkt.c \
	src/value/key_digest.c src/value/key_digest.h \
	src/value/key_set.c src/value/key_set.h \
	src/value/number_set.c src/value/number_set.h \
	src/value/power_of_ten.c src/value/power_of_ten.h \
	src/value/spell.c src/value/spell.h \
	src/value/wide.h \
	src/value/wkb.h \
	src/value/zone.c src/value/zone.h \
	src/value/zone_rule.c src/value/zone_rule.h

tests_unit_run_SOURCES += \
	tests/unit/geometry_test.c \
	tests/unit/key_set_test.c \
	tests/unit/spell_test.c \
	tests/unit/zone_test.c
