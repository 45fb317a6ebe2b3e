#pragma once

#include "models/workspace/workspace.h"

#include <QComboBox>

namespace topicscope {

/// The cluster's topics, kept current. The choice stays even if its topic goes, so it never slips to another one.
class TopicChooser : public QComboBox {
public:
    /// `noneLabel` is the first entry, which chooses no topic. Without a workspace it is the only one.
    TopicChooser(const QString& name, Workspace* workspace, const QString& noneLabel);

    /// Empty for the first entry.
    [[nodiscard]] QString topic() const { return currentIndex() > 0 ? currentText() : QString(); }
    void setTopic(const QString& topic);

private:
    void list(const QString& chosen);

    Workspace* m_workspace;
    QString m_noneLabel;
    QStringList m_listed;
};

} // namespace topicscope
