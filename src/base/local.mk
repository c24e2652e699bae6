libdump2bq_a_SOURCES += \
	src/base/arena.c src/base/arena.h \
	src/base/base64.c \
	src/base/buffer.c src/base/buffer.h \
	src/base/common.h \
	src/base/copy.h \
	src/base/copy_template.h \
	src/base/cores.c src/base/cores.h \
	src/base/encoding.c src/base/encoding.h \
	src/base/encoding_template.h \
	src/base/error.c src/base/error.h \
	src/base/interrupt.c src/base/interrupt.h \
	src/base/isa.c src/base/isa.h \
	src/base/list.c src/base/list.h \
	src/base/map.c src/base/map.h \
	src/base/scan.c src/base/scan.h \
	src/base/scan_template.h \
	src/base/shell.c src/base/shell.h \
	src/base/suggest.c src/base/suggest.h \
	src/base/utf8.c src/base/utf8.h \
	src/base/vec.h \
	src/base/vec_each.h \
	src/base/vec_portable.h \
	src/base/vec_x86.h \
	src/base/view.c src/base/view.h \
	src/base/work_queue.c src/base/work_queue.h

tests_unit_run_SOURCES += \
	tests/unit/random.h \
	tests/unit/base_test.c \
	tests/unit/cores_test.c \
	tests/unit/encoding_test.c \
	tests/unit/scan_test.c \
	tests/unit/work_queue_test.c
