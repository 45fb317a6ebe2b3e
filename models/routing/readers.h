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
    /// Pulsar's consumers are this, numbered from 1. Their names decide who gets what.
    QString consumerName = "consumer";
    /// Flink's; 0 for its default.
    int maxParallelism = 0;
    /// Whether a key's bytes are a big-endian Integer or Long to Flink, and not a String.
    bool numericKeys = false;
};

/// Gives the reader of the next record, by its partition or its key.
using Dispatcher = std::function<int(int partition, Key key)>;

/// How a topic's records are shared out among those who read it.
struct ReaderRule {
    enum class Unit { Partition, KeyGroup, Message };
    /// The part of the context, beyond the counts, that it depends on.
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

/// Where Pulsar 4 puts one of a Key_Shared consumer's points, on its ring of 1 to 65535.
int keySharedPoint(const QString& consumer, int point);

} // namespace topicscope
