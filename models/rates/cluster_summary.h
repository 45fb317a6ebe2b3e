#pragma once

#include "models/base/load.h"
#include "models/rates/frame.h"

namespace topicscope {

struct BrokerLoad {
    Broker broker;
    /// A broker that holds replicas but is missing from the metadata is down. Its address may be unknown.
    bool live = true;
    int leaders = 0;
    int replicas = 0;
    Load led;
    Load ledBytes;
    /// The broker is listed as live, but none of its partitions has a rate while other brokers' partitions do.
    bool silent = false;
};

struct HotPartition {
    QString topic;
    int partition = 0;
    std::optional<int> leader;
    double rate = 0;
    Load topicLoad;
};

struct ClusterSummary {
    std::vector<BrokerLoad> brokers;
    int partitions = 0;
    int offline = 0;
    int underReplicated = 0;
    int moving = 0;
    /// Partitions whose first replica is in sync, but does not lead.
    int misplacedLeaders = 0;
    Load load;
    Load byteLoad;
    /// Busiest first.
    std::vector<HotPartition> hottest;
};

ClusterSummary summarise(const Metadata& metadata, const Frame& rates, int hottestCount, const Frame& byteRates = {});

} // namespace topicscope
