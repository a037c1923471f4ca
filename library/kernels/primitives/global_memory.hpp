// Global memory is address space 1 for both vendors.
#pragma once

namespace anyblas::gpu {

template <class Word>
using Global = Word __attribute__((address_space(1), may_alias));

template <class Word>
Word load_global(const Word* address) {
    return *(const Global<Word>*)address;
}
template <class Word>
void store_global(Word* address, Word word) {
    *(Global<Word>*)address = word;
}

}  // namespace anyblas::gpu
