EXTRA_DIST += tests/cli tests/interop tests/conftest.py tests/pytest.ini tests/support tests/with-tools

.PHONY: check-unit check-program
check-local: check-unit check-program

check-unit: $(check_PROGRAMS)
if HAVE_CRITERION
	tests/unit/run
else
	@echo "The unit tests need Criterion (Debian: libcriterion-dev)." >&2; false
endif

check-program: dump2bq$(EXEEXT)
	DUMP2BQ=$(abs_builddir)/dump2bq $(srcdir)/tests/with-tools python3 -m pytest -n auto $(srcdir)/tests $(PYTEST_FLAGS)

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -r {} +

EXTRA_DIST += tests/bench

.PHONY: bench
bench: dump2bq$(EXEEXT)
	python3 -B $(srcdir)/tests/bench/run.py ./dump2bq $(BENCH_FLAGS)
