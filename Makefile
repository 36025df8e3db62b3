BUILD ?= build
VENV ?= build/venv
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
FUZZ_SECONDS ?= 60
JOBS ?= $(shell nproc)
TVM ?= 0.27

VERSION := $(shell sed -n 's/^\#define TIRPROOF_VERSION "\(.*\)"/\1/p' lib/tirproof.h)
SONAME = libtirproof.so.$(basename $(VERSION))

LANGUAGE = -std=c11 -D_GNU_SOURCE -I.
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
ALL_CFLAGS = $(LANGUAGE) -fPIC -fvisibility=hidden -pthread $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
LDLIBS = -lz3 -lmpfr -lgmp -ljansson -lm
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

LIBRARY_FOLDERS = spec interp proofs primitives fuzz lib
LIBRARY_SOURCES = $(wildcard $(foreach d,$(LIBRARY_FOLDERS),$d/*.c $d/*/*.c $d/*/*/*.c))
LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
CLI_SOURCES = $(wildcard cli/*.c)
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%.t,$(wildcard tests/unit/*.c))
# Programs that tests and benchmarks call: tests/bench/NAME.c and tests/tools/NAME.c.
TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c tests/tools/*.c))
SOURCES = $(LIBRARY_SOURCES) $(CLI_SOURCES) $(wildcard tests/*/*.c)
FORMATTED = $(SOURCES) examples/check.c \
	$(wildcard $(foreach d,$(LIBRARY_FOLDERS) cli tests,$d/*.h $d/*/*.h $d/*/*/*.h))

export TIRPROOF = $(abspath $(BUILD)/tirproof)
PROVE = prove --exec '' --jobs $(JOBS)
IN_VENV = PATH="$(abspath $(VENV))/bin:$$PATH"
WITH_PACKAGE = $(IN_VENV) PYTHONPATH=$(abspath python) TIRPROOF_LIBRARY=$(abspath $(BUILD)/libtirproof.so)

.PHONY: all setup demo wheel objects test test-tvm test-python test-corpus proofs audit sanitize bench \
	waivable test-legality lint lint-c lint-python format install uninstall clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/tirproof $(BUILD)/libtirproof.so

# Goals named after `setup` need what it installs.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

setup:
	scripts/setup $(VENV)

demo: $(BUILD)/tirproof
	$(BUILD)/tirproof audit examples/clamp-every-step.jsonl; test $$? = 1

# Building

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/fuzz/adapter.o: python/tirproof/adapter.py

$(BUILD)/libtirproof.a: $(LIBRARY_OBJECTS)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/libtirproof.so: $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME)
	ln -sf libtirproof.so $(BUILD)/$(SONAME)

$(BUILD)/tirproof: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libtirproof.a
	$(LINK)

$(UNIT_TESTS): %.t: %.o $(BUILD)/libtirproof.a
	$(LINK) -lcmocka

$(TOOLS): %: %.o $(BUILD)/libtirproof.a
	$(LINK)

%.fuzzer: %.o $(BUILD)/libtirproof.a
	$(LINK) -fsanitize=fuzzer

wheel:
	$(IN_VENV) scripts/wheel $(BUILD)/dist

objects: $(SOURCES:%.c=$(BUILD)/%.o)

# Testing

test: all $(UNIT_TESTS) $(TOOLS)
	$(PROVE) $(UNIT_TESTS) $(wildcard tests/*.t)

test-tvm: all $(TOOLS)
	$(WITH_PACKAGE) $(PROVE) tests/tvm/*.t

test-python: wheel
	scripts/test-wheel $(BUILD)/dist $(TVM)

# One at a time: each uses every core, and has time limits to meet.
test-corpus: $(BUILD)/tirproof $(TOOLS)
	$(PROVE) --jobs 1 --verbose tests/corpus/*.t

# Frama-C spends about half of its time waiting for a prover to be polled.
proofs:
	JOBS=$$((2 * $(JOBS))) tests/proofs/proofs.t

audit:
	tests/proofs/audit.t

sanitize:
	$(MAKE) -j$(JOBS) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g -fno-omit-frame-pointer $(SANITIZERS)'

bench: all $(TOOLS)
	$(WITH_PACKAGE) python tests/bench/bench.py $(BENCH)

# The same program, but for primitives whose side conditions `fuzz --force` can switch off. Code that goes on
# past a refusal was never meant to, hence -w.
WAIVABLE_OBJECTS = $(patsubst %.c,$(BUILD)/waivable/%.o,$(wildcard primitives/*.c primitives/schedule/*.c))
$(BUILD)/waivable/%.o: %.c $(BUILD)/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -DTIRPROOF_WAIVABLE -O0 -w -c $< -o $@

$(BUILD)/waivable/tirproof: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(WAIVABLE_OBJECTS) $(BUILD)/libtirproof.a
	$(LINK)

waivable: $(BUILD)/waivable/tirproof

test-legality: waivable
	TIRPROOF=$(abspath $(BUILD)/waivable/tirproof) $(PROVE) --verbose tests/legality/*.t

LIBFUZZER = $(BUILD)/libfuzzer
fuzz-%: tests/fuzzers/%.c
	$(MAKE) -j$(JOBS) $(LIBFUZZER)/tests/fuzzers/$*.fuzzer BUILD=$(LIBFUZZER) CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)'
	python3 tests/fuzzers/seeds.py $* $(LIBFUZZER)/$*-corpus
	$(LIBFUZZER)/tests/fuzzers/$*.fuzzer -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(LIBFUZZER)/$*- \
		$(addprefix -dict=,$(wildcard $(<:.c=.dict))) $(LIBFUZZER)/$*-corpus

# Checking the source

lint: lint-c lint-python

lint-c:
	clang-format --dry-run --Werror $(FORMATTED)
	$(MAKE) -j$(JOBS) objects BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror'
	printf '%s\n' $(SOURCES) | xargs -P $(JOBS) -I FILE clang-tidy --quiet FILE -- $(LANGUAGE) $(WARNINGS)

lint-python:
	$(IN_VENV) ruff check
	$(IN_VENV) ruff format --check
	$(IN_VENV) mypy

format:
	clang-format -i $(FORMATTED)
	$(IN_VENV) ruff format

# Installing

TARGET = $(DESTDIR)$(PREFIX)
INSTALLED = bin/tirproof include/tirproof.h lib/libtirproof.a lib/$(SONAME) lib/libtirproof.so \
	lib/pkgconfig/tirproof.pc share/man/man1/tirproof.1

install: all
	install -D -m 755 $(BUILD)/tirproof "$(TARGET)/bin/tirproof"
	install -D -m 644 lib/tirproof.h "$(TARGET)/include/tirproof.h"
	install -D -m 644 $(BUILD)/libtirproof.a "$(TARGET)/lib/libtirproof.a"
	install -D -m 755 $(BUILD)/libtirproof.so "$(TARGET)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(TARGET)/lib/libtirproof.so"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(LDLIBS)|' \
		lib/tirproof.pc.in > $(BUILD)/tirproof.pc
	install -D -m 644 $(BUILD)/tirproof.pc "$(TARGET)/lib/pkgconfig/tirproof.pc"
	install -D -m 644 docs/tirproof.1 "$(TARGET)/share/man/man1/tirproof.1"

uninstall:
	$(RM) $(foreach file,$(INSTALLED),"$(TARGET)/$(file)")

clean:
	$(RM) -r $(filter-out $(VENV),$(wildcard $(BUILD)/*))

-include $(SOURCES:%.c=$(BUILD)/%.d)
