#pragma once

#include "models/tables/batch_tables.h"
#include "widgets/shared/live_page.h"

class QComboBox;
class QLabel;

namespace topicscope {

class Banner;
class DataTable;

/// Lists the topics and groups that nothing seems to use, and deletes the chosen ones.
class CleanupPage : public LivePage {
    Q_OBJECT

public:
    explicit CleanupPage(Workspace& workspace);

signals:
    void candidateChosen(bool isGroup, const QString& name);

protected:
    /// A survey asks about every topic and group, so it runs when the page is shown and on request.
    void refresh() override {}
    void showEvent(QShowEvent* event) override;

private:
    void survey();
    [[nodiscard]] QStringList selectedNames(bool groups) const;

    QComboBox* m_quiet;
    QLabel* m_count;
    Banner* m_messages;
    Banner* m_gaps;
    RowTable<CleanupCandidate>* m_rows;
    DataTable* m_table;
    Task m_surveying;
};

} // namespace topicscope
