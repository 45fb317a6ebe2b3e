#pragma once

#include "models/cluster/producer.h"
#include "models/lab/scenario.h"

namespace topicscope {

/// A producer setting that a scenario can vary, under librdkafka's name.
struct ProducerOption {
    QString name;
    QString accepts;
    /// Returns false for an invalid value.
    bool (*apply)(ProducerSettings&, const QString& value);
};

const std::vector<ProducerOption>& producerOptions();

/// Returns the checked values in the option's list, or one empty value for the client's default.
Result<QStringList> valuesOf(const ProducerOption& option, const SettingLists& settings);

/// The settings that shape a prediction. An absent one is the client's default.
struct Batching {
    std::optional<int> batchBytes;
    std::optional<int> lingerMs;
    BatchCodec codec = BatchCodec::None;
};

Result<Batching> batchingOf(const Senders& senders);

} // namespace topicscope
