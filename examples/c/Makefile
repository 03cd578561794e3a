# On Debian, rules.wasm needs clang, lld, wasi-libc and libclang-rt-dev-wasm32. The client also
# needs libcurl4-openssl-dev and libssl-dev, and `make check` needs clang-format and clang-tidy.
FLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -O2 \
	-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Werror
SHARED = rules.c rules.h json.h

all: rules.wasm client

rules.wasm: verifier.c $(SHARED)
	clang --target=wasm32-wasi $(FLAGS) -Wl,--strip-debug -o $@ verifier.c rules.c

client: client.c $(SHARED)
	clang $(FLAGS) -pthread -o $@ client.c rules.c -lcurl -lcrypto

check:
	clang-format --dry-run --Werror *.c *.h
	clang-tidy --quiet *.c -- $(FLAGS)

.PHONY: all check
