#pragma once

#include "models/base/error.h"

#include <QMap>

#include <vector>

namespace topicscope {

using ConnectorConfig = QMap<QString, QString>;

/// The state of a connector's own instance, or of one of its tasks.
struct ConnectState {
    /// Connect's own name, such as RUNNING.
    QString name;
    QString worker;
    /// The stack trace of a failure.
    QString trace;

    [[nodiscard]] bool failed() const { return name == "FAILED"; }
    /// The innermost exception of the trace, which usually names what went wrong.
    [[nodiscard]] QString cause() const;
};

/// A Kafka Connect connector. It holds no secret: each is replaced by `hiddenValue`, in the traces too.
struct Connector {
    QString name;
    /// "source" or "sink".
    QString type;
    ConnectState state;
    /// By task id.
    QMap<int, ConnectState> tasks;
    ConnectorConfig config;

    [[nodiscard]] const QString& key() const { return name; }
    [[nodiscard]] QString className() const { return config.value("connector.class"); }
    /// The consumer group of a sink's tasks. Empty for a source.
    [[nodiscard]] QString group() const;
    /// The topics that the config names one by one.
    [[nodiscard]] QStringList namedTopics() const;
    [[nodiscard]] std::vector<int> failedTasks() const;
};

/// How far a connector has come in one of its partitions. A source defines both parts itself.
struct ConnectorOffset {
    /// Both are compact JSON.
    QString partition;
    QString offset;

    [[nodiscard]] const QString& key() const { return partition; }
    bool operator==(const ConnectorOffset&) const = default;
};

/// What a worker says about one key of a config that it was asked to validate.
struct ConfigVerdict {
    QString name;
    bool required = false;
    QString defaultValue;
    QString documentation;
    QStringList errors;

    [[nodiscard]] const QString& key() const { return name; }
};

} // namespace topicscope
