#ifndef SPIRFFT_TESTS_FUZZ_H
#define SPIRFFT_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* libFuzzer's entry. Reads the bytes as a case file and as a .npy file, and aborts if a reader
 * accepts nonsense or refuses without a message. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
