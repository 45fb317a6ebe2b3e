#pragma once

#include "models/tables/namespace_table.h"
#include "widgets/shared/live_page.h"

class QLabel;

namespace topicscope {

/// The tenants and their namespaces, each with the sums over its topics.
class NamespacesPage : public LivePage {
    Q_OBJECT

public:
    explicit NamespacesPage(Workspace& workspace);

signals:
    void namespaceChosen(const QString& name);

protected:
    void refresh() override;

private:
    RowTable<NamespaceRow>* m_rows;
    QLabel* m_count;
};

} // namespace topicscope
