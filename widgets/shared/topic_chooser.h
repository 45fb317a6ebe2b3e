#pragma once

#include "models/workspace/workspace.h"

#include <QComboBox>

namespace topicscope {

/// A live list of the cluster's topics. A deleted topic stays selected, so the choice never slips to another topic.
class TopicChooser : public QComboBox {
public:
    enum Listing { WithoutInternal, WithInternal };

    /// `noneLabel` is the first entry, which selects no topic. Without a workspace there are no other entries.
    TopicChooser(const QString& name, Workspace* workspace, const QString& noneLabel,
                 Listing listing = WithoutInternal);

    /// Empty for the first entry.
    [[nodiscard]] QString topic() const { return currentIndex() > 0 ? itemText(currentIndex()) : QString(); }
    void setTopic(const QString& topic);
    /// Lets the user type any part of a name.
    void makeSearchable();

private:
    void list(const QString& chosen);

    Workspace* m_workspace;
    QString m_noneLabel;
    Listing m_listing;
    QStringList m_listed;
};

} // namespace topicscope
