dump2bq_SOURCES += \
	src/cli/arguments.c src/cli/arguments.h \
	src/cli/command.c src/cli/command.h \
	src/cli/completions_command.c \
	src/cli/console.c src/cli/console.h \
	src/cli/convert_command.c \
	src/cli/display.c src/cli/display.h \
	src/cli/grid.c src/cli/grid.h \
	src/cli/help.c src/cli/help.h \
	src/cli/increments.c src/cli/increments.h \
	src/cli/inspect_command.c \
	src/cli/load_command.c \
	src/cli/load_hint.c src/cli/load_hint.h \
	src/cli/main.c \
	src/cli/merge_command.c \
	src/cli/option.c src/cli/option.h \
	src/cli/option_groups.c src/cli/option_groups.h \
	src/cli/part.c src/cli/part.h \
	src/cli/place.c src/cli/place.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/reading.c src/cli/reading.h \
	src/cli/redshift.c src/cli/redshift.h \
	src/cli/settings.c src/cli/settings.h \
	src/cli/signals.c src/cli/signals.h \
	src/cli/summary.c src/cli/summary.h \
	src/cli/verify_command.c

# The program writes its own completions, so they cannot fall behind its options.
bash_completion = $(DESTDIR)$(datadir)/bash-completion/completions/dump2bq
zsh_completion = $(DESTDIR)$(datadir)/zsh/site-functions/_dump2bq

install-data-local: dump2bq$(EXEEXT)
	$(MKDIR_P) "$$(dirname "$(bash_completion)")" "$$(dirname "$(zsh_completion)")"
	./dump2bq completions bash >"$(bash_completion)"
	./dump2bq completions zsh >"$(zsh_completion)"
	chmod 644 "$(bash_completion)" "$(zsh_completion)"

uninstall-local:
	rm -f "$(bash_completion)" "$(zsh_completion)"

dist_man_MANS += \
	man/dump2bq.1 \
	man/dump2bq-incremental.7 \
	man/dump2bq-types.7
