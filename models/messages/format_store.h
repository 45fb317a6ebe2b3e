#pragma once

#include "models/formats/codec.h"

#include <QHash>

namespace topicscope {

/// Stores the key and value formats chosen for each topic of a cluster, between runs.
class FormatStore {
public:
    explicit FormatStore(QString cluster, QString path = defaultPath());

    static QString defaultPath();
    /// Gives each topic the chosen formats, and its kept ones where the choice is Automatic.
    static std::function<TopicFormats(const QString& topic)> chosenOrKept(const TopicFormats& chosen,
                                                                          const QHash<QString, TopicFormats>& kept);

    [[nodiscard]] Result<QHash<QString, TopicFormats>> load() const;
    [[nodiscard]] Result<> save(const QString& topic, const TopicFormats& formats) const;

private:
    QString m_cluster;
    QString m_path;
};

} // namespace topicscope
