// Reads YAML that may be hostile. A few lines of aliases can stand for gigabytes, and yaml-cpp has no limits itself.
#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <vector>

namespace anyblas {

struct YamlLimits {
    size_t values = 200'000;  // keys, scalars and collections; an alias counts as all that it stands for
    size_t depth = 8;
    size_t text_bytes = 1024;  // of one scalar
};

// The documents that are not empty. Throws YAML::Exception, before building any node if a limit is passed.
std::vector<YAML::Node> load_yaml(std::string text, const YamlLimits& limits = {});

// "path:line: cause", as one line of moderate length whatever the file held.
std::string describe(const std::string& path, const YAML::Exception& error);

}  // namespace anyblas
