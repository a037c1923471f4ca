#include "amd_metadata.hpp"

#include <elf.h>

#include <cstring>
#include <map>

#define MSGPACK_NO_BOOST
#include <msgpack.hpp>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

template <class Record>
Record record_at(std::string_view file, size_t offset) {
    Record record{};
    file.copy(reinterpret_cast<char*>(&record), sizeof record, offset);
    return record;
}

// The ELF note in which the compiler describes its kernels, as msgpack.
std::string_view metadata_of(std::string_view file) {
    constexpr unsigned amdgpu_metadata = 32;
    const auto header = record_at<Elf64_Ehdr>(file, 0);
    for (size_t i = 0; i < header.e_shnum; ++i) {
        const auto section = record_at<Elf64_Shdr>(file, header.e_shoff + i * header.e_shentsize);
        if (section.sh_type != SHT_NOTE) continue;
        const auto note = record_at<Elf64_Nhdr>(file, section.sh_offset);
        if (note.n_type != amdgpu_metadata) continue;
        return file.substr(section.sh_offset + sizeof note + round_up(note.n_namesz, 4), note.n_descsz);
    }
    throw Error(Failure::internal, "a code object has no metadata");
}

}  // namespace

Resources read_amd_resources(std::string_view code_object, std::string_view symbol) {
    using Fields = std::map<std::string, msgpack::object>;
    const std::string_view metadata = metadata_of(code_object);
    const msgpack::object_handle root = msgpack::unpack(metadata.data(), metadata.size());
    for (const Fields& kernel : root->as<Fields>().at("amdhsa.kernels").as<std::vector<Fields>>()) {
        if (kernel.at(".name").as<std::string>() != symbol) continue;
        return {.registers = kernel.at(".vgpr_count").as<int>(),
                .shared_bytes = kernel.at(".group_segment_fixed_size").as<int>(),
                .stack_bytes = kernel.at(".private_segment_fixed_size").as<int>()};
    }
    throw Error(Failure::internal, "a code object lacks " + std::string(symbol));
}

}  // namespace anyblas
