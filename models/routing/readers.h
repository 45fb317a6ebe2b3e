#pragma once

#include "models/base/bytes.h"
#include "models/base/error.h"

#include <vector>

namespace topicscope {

struct ReaderContext {
    int readers = 1;
    int partitions = 1;
    /// Flink's source starts at a reader that depends on the topic's name.
    QString topic = "orders";
    /// The prefix of Pulsar's consumer names, which are numbered from 1. The names determine the assignment.
    QString consumerName = "consumer";
    /// Flink's maximum parallelism, or 0 for Flink's default.
    int maxParallelism = 0;
    /// Whether Flink reads a key's bytes as a big-endian Integer or Long, instead of a String.
    bool numericKeys = false;
};

/// Returns the index of the reader that gets the next record, from the record's partition or key.
using Dispatcher = std::function<int(int partition, Key key)>;

/// How a topic's records are divided among its readers.
struct ReaderRule {
    enum class Unit { Partition, KeyGroup, Message };
    /// Which field of ReaderContext the rule depends on, besides the counts.
    enum class Needs { Nothing, Topic, ConsumerName, MaxParallelism };

    QString id;
    QString name;
    Unit unit = Unit::Partition;
    Needs needs = Needs::Nothing;
    Dispatcher (*start)(const ReaderContext&) = nullptr;
    QString note;
};

const std::vector<ReaderRule>& readerRules();
Result<const ReaderRule*> findReaderRule(const QString& id);

/// Returns where Pulsar 4 puts one of a Key_Shared consumer's points on the hash ring, from 1 to 65535.
int keySharedPoint(const QString& consumer, int point);

} // namespace topicscope
