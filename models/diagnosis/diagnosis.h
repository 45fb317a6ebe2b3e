#pragma once

#include "models/diagnosis/causes.h"
#include "models/diagnosis/sampler.h"
#include "models/lab/scenario.h"

namespace topicscope {

/// Everything inferred from a sample of a topic.
struct Diagnosis {
    explicit Diagnosis(TopicSample taken, const std::stop_token& stop = {});

    /// The counts of keys and the skew, in a line.
    [[nodiscard]] QString figures() const;
    /// Says in a sentence which partitioners wrote the topic.
    [[nodiscard]] QString writersStatement() const;
    /// The consequences of writersStatement(), and the evidence for it.
    [[nodiscard]] QStringList writersDetails() const;
    /// A scenario on the sample's records, which compares the detected partitioners. `fallback` stands in if there is
    /// none.
    [[nodiscard]] Scenario scenario(const QString& fallback) const;

    TopicSample sample;
    KeyCensus census;
    Authorship authorship;
    std::vector<Cause> causes;
};

using SharedDiagnosis = std::shared_ptr<const Diagnosis>;

/// Blocks.
Result<SharedDiagnosis> diagnose(Cluster& cluster, const Topic& topic, const SampleRequest& request,
                                 const std::stop_token& stop, const std::function<void(double)>& progress = {});

} // namespace topicscope
