#pragma once

#include "models/base/clock.h"
#include "models/cluster/producer.h"
#include "models/lab/prediction.h"

namespace topicscope {

struct SendPlan {
    QString topic;
    /// Repeated if maxRecords or maxSeconds calls for more records than the stream has.
    std::shared_ptr<const KeyStream> keys;
    std::shared_ptr<const Prediction> prediction;
    ProducerSettings settings;
    int valueBytes = 100;
    /// Each record's own value and headers, which then carry the stamp in one more header. Null for a stamp and filler.
    std::shared_ptr<const Contents> contents;
    /// If set, generates each value instead of the default stamp and filler. Called on the sending threads.
    std::function<std::string(Key)> nextValue;
    int threads = 1;
    /// Whether each thread has its own producer. Otherwise the threads share a producer.
    bool separateProducers = false;
    /// Records a second over all threads; as fast as possible if absent.
    std::optional<double> rate;
    /// How far the rate may drift, as a fraction of `rate`, to resemble real traffic.
    double swing = 0;
    std::optional<std::int64_t> maxRecords;
    std::optional<double> maxSeconds;
};

struct SendProgress {
    std::int64_t sent = 0;
    /// Where the records sent so far should land.
    std::vector<std::int64_t> predicted;
    ProducerReport report;
    double seconds = 0;
    bool finished = false;
    /// The sending client and its version, if the trial's plan does not tell.
    QString client;
    /// Why sending ended early.
    std::optional<Error> error;
};

/// A plan that is being sent. The destructor stops it.
class Sending {
public:
    virtual ~Sending() = default;

    /// Waits until `time`, or until every record is delivered or has failed. A stop request stops the producers.
    virtual SendProgress await(Clock::time_point time, const std::stop_token& stop) = 0;
    /// The SampleStamp::run of every record.
    [[nodiscard]] virtual std::uint32_t runId() const = 0;
};

} // namespace topicscope
