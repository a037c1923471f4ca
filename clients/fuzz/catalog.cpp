// The reader of catalogs. Mutants are packed and sealed again, or hardly any would get past the checksums.
#include <algorithm>
#include <cstdint>

#define MSGPACK_NO_BOOST
#include <msgpack.hpp>

#include "fuzz/properties.hpp"

using namespace anyblas;

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace {

constexpr size_t largest_part = size_t{1} << 16;

void mutate(std::string& bytes, size_t most) {
    const size_t size = bytes.size();
    bytes.resize(std::max(size, most));
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
}

// False if the file has no index to be found.
bool mutate_index(std::string& file) {
    try {
        const msgpack::unpack_limit limit(1024, 1024, file.size(), file.size(), 0, 8);
        const msgpack::object_handle root = msgpack::unpack(file.data(), file.size(), nullptr, nullptr, limit);
        if (root->type != msgpack::type::MAP || root->via.map.size < 2) return false;
        msgpack::object& stored = root->via.map.ptr[1].val;
        const auto frame = stored.as<std::string>();
        std::string index = decompress(frame, largest_part);
        mutate(index, std::min(index.size() + 256, largest_part));
        const std::string packed = compress(index);
        stored = msgpack::object(msgpack::type::raw_ref(packed.data(), packed.size()));
        msgpack::sbuffer buffer;
        msgpack::pack(buffer, *root);
        file.assign(buffer.data(), buffer.size());
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    std::string file(data, data + size);
    if (seed % 4 == 0 || !mutate_index(file)) mutate(file, most);
    file.resize(std::min(file.size(), most));
    if (seed % 32 != 0 && file.size() >= seal_bytes) seal(file);
    std::ranges::copy(file, data);
    return file.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    std::optional<Catalog> catalog;
    try {
        catalog = parse_catalog({reinterpret_cast<const char*>(data), size});
        for (const Solution& solution : catalog->logic.solutions) {
            if (solution.module < 0) continue;
            for (const std::string& image : catalog->modules.at(solution.module)) decompress(image, largest_part);
        }
    } catch (const Error& error) {
        fuzz::check_refusal(error);
    }
    if (catalog) fuzz::check_logic(*catalog);
    return 0;
}
