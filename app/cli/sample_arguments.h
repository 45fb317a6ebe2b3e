#pragma once

#include "app/options.h"
#include "models/diagnosis/sampler.h"

namespace topicscope::cli {

/// Which of a topic's records to sample.
class SampleArguments {
public:
    void declare(Options& options);
    [[nodiscard]] SampleRequest request() const;

private:
    bool m_fromBeginning = false;
    std::optional<std::int64_t> m_fromMs;
    std::optional<std::int64_t> m_toMs;
    std::optional<int> m_records;
};

} // namespace topicscope::cli
