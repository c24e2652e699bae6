FUZZ_TARGETS = sql xml text
FUZZ_FLAGS = -max_total_time=600

EXTRA_DIST += tests/fuzz/run
EXTRA_PROGRAMS = tests/fuzz/sql tests/fuzz/xml tests/fuzz/text
CLEANFILES += $(EXTRA_PROGRAMS)

tests_fuzz_sql_SOURCES = tests/fuzz/reader.c
tests_fuzz_sql_CPPFLAGS = $(AM_CPPFLAGS) -DFUZZED_KIND=MEMBER_SQL
tests_fuzz_sql_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_xml_SOURCES = tests/fuzz/reader.c
tests_fuzz_xml_CPPFLAGS = $(AM_CPPFLAGS) -DFUZZED_KIND=MEMBER_XML
tests_fuzz_xml_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_text_SOURCES = tests/fuzz/reader.c
tests_fuzz_text_CPPFLAGS = $(AM_CPPFLAGS) -DFUZZED_KIND=MEMBER_TEXT
tests_fuzz_text_LDFLAGS = -fsanitize=fuzzer

# The whole library must be built for fuzzing, so an ordinary tree does that in a copy of itself.
.PHONY: fuzz
if FUZZING
fuzz: $(EXTRA_PROGRAMS)
	$(srcdir)/tests/fuzz/run '$(FUZZ_TARGETS)' $(FUZZ_FLAGS)
else
fuzz:
	$(MAKE) distdir distdir=$(PACKAGE)-fuzz
	cd $(PACKAGE)-fuzz && ./configure --quiet CC=clang CFLAGS='-O1 -g' \
	    --enable-sanitizers=address,undefined,fuzzer-no-link && $(MAKE) fuzz
endif
