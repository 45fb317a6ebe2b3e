#pragma once

#include "models/lab/key_stream.h"

namespace topicscope {

namespace limits {
constexpr int workloadRecords = 5'000'000;
constexpr int recordsPerSecond = 10'000'000;
} // namespace limits

enum class KeyPattern { None, Uniform, Zipf };

struct Workload {
    KeyPattern pattern = KeyPattern::Zipf;
    /// {n} stands for the key's number.
    QString keyTemplate = "user-{n}";
    int distinctKeys = 1000;
    double zipfExponent = 1.1;
    int records = 100'000;
    int valueBytes = 100;
    int rate = 5000;
    int seed = 1;

    bool operator==(const Workload&) const = default;
};

Result<KeyStream> generateKeys(const Workload& workload, const std::stop_token& stop = {});

} // namespace topicscope
