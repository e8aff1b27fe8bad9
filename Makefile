EXTENSION = prepare
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" prepare.control)

# A folder may use only those before it.  The install script follows this order.
FUNCTIONS = $(addprefix functions/,common numbers text json dates geo web types rows)
STAGES = util script $(FUNCTIONS) sqlgen compiler formula bridge processors catalog explore
stage_files = $(foreach stage,$(STAGES),$(sort $(wildcard src/$(stage)/*.$(1))))

MODULE_big = prepare
SOURCES = src/prepare.c $(call stage_files,c)
OBJS = $(SOURCES:.c=.o)
DATA_built = prepare--$(EXTVERSION).sql

LIBRARIES = jansson libpcre2-8 icu-uc icu-i18n libxml-2.0 libcrypto
PG_CPPFLAGS = -Isrc $(shell pkg-config --cflags $(LIBRARIES))
SHLIB_LINK = $(shell pkg-config --libs $(LIBRARIES)) -lm -Wl,--version-script=src/exports.map

# libxml2 2.15 deprecates its table of HTML entities, and has nothing in its place.
PG_CPPFLAGS += -DXML_DEPRECATED=

# Checked when a file is compiled, so that "make install" needs no compiler.
require_gcc = $(if $(shell [ "$$($(CC) -dumpversion | cut -d. -f1)" -ge 16 ] && echo ok),,\
	$(error $(CC) is older than GCC 16; name a newer one with CC=))

# Only their registries declare the tables of processors and of formula functions.
PG_CFLAGS = -std=gnu23 -Wno-declaration-after-statement -Wno-missing-variable-declarations -MMD -MP

# Work on a cell is many short calls: inline those between files, and make the rest direct.
PG_CFLAGS += -flto=auto -fno-semantic-interposition -fno-plt

# "make installcheck TESTS='a b'" runs some of the files in sql/.
TESTS = $(filter-out setup,$(sort $(basename $(notdir $(wildcard sql/*.sql)))))
REGRESS = setup $(TESTS)
REGRESS_OPTS = --encoding=UTF8

EXTRA_CLEAN = $(OBJS:.o=.d) src/processors/families.inc

# The functions are too large for the JIT to inline, so bitcode would be dead weight.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

-include $(OBJS:.o=.d)

$(OBJS): override CPPFLAGS += $(require_gcc)

$(DATA_built): src/prepare.sql $(call stage_files,sql)
	cat $^ > $@

# Every processor table is registered by being there.
src/processors/families.inc: $(wildcard src/processors/*.c)
	sed -n 's/^const Processor \([a-z_]*\)_processors\[\].*/FAMILY(\1)/p' $(sort $^) > $@

src/processors/registry.o: src/processors/families.inc

# The Python runtime sits beside the library, which finds it by its own location.
# The server cannot write bytecode there, so that is installed too, if Python is at hand.
RUNTIME_DIR = $(DESTDIR)$(pkglibdir)/prepare_runtime

install: install-runtime
install-runtime:
	$(MKDIR_P) '$(RUNTIME_DIR)'
	$(INSTALL_DATA) python/prepare_runtime/*.py '$(RUNTIME_DIR)'
	-$(or $(wildcard $(PYTHON)),python3) -m compileall -q --invalidation-mode checked-hash -d '$(pkglibdir)/prepare_runtime' '$(RUNTIME_DIR)'

uninstall: uninstall-runtime
uninstall-runtime:
	rm -rf '$(RUNTIME_DIR)'

# The archive for PGXN, of what is committed.
dist:
	@test "$$(grep -c '"version": "$(EXTVERSION)"' META.json)" -ge 2 || \
		{ echo "META.json is not at version $(EXTVERSION)"; exit 1; }
	git archive --prefix=$(EXTENSION)-$(EXTVERSION)/ -o $(EXTENSION)-$(EXTVERSION).zip HEAD

.PHONY: dist install-runtime uninstall-runtime
