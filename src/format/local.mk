libdump2bq_a_SOURCES += \
	src/format/avro.c \
	src/format/binary.h \
	src/format/compress.c src/format/compress.h \
	src/format/csv.c src/format/csv_template.h \
	src/format/format.c src/format/format.h \
	src/format/gzip.c src/format/gzip.h \
	src/format/lines.c src/format/lines.h \
	src/format/ndjson.c \
	src/format/ops.h \
	src/format/parquet/layout.c src/format/parquet/layout.h \
	src/format/parquet/metadata.c src/format/parquet/metadata.h \
	src/format/parquet/pages.c src/format/parquet/pages.h \
	src/format/parquet/parquet.c \
	src/format/parquet/thrift.c src/format/parquet/thrift.h \
	src/format/parquet/values.c src/format/parquet/values.h src/format/parquet/values_template.h \
	src/format/rows.c src/format/rows.h \
	src/format/stride.c src/format/stride.h \
	src/format/word_deflate.c src/format/word_deflate.h src/format/word_deflate_template.h

tests_unit_run_SOURCES += \
	tests/unit/compress_test.c
