#pragma once

#include "models/tables/config_table.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/live_page.h"

#include <QWidget>

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;

class ConfigTab : public LivePage {
    Q_OBJECT

public:
    ConfigTab(Workspace& workspace, Banner* messages);

    /// The workspace must be focused on the same topic.
    void setTopic(const QString& topic) { m_topic = topic; }

protected:
    void refresh() override;

private:
    void edit();

    Banner* m_messages;
    QString m_topic;
    RowTable<ConfigRow>* m_configs;
    DataTable* m_table;
    AgeLabel* m_age;
};

} // namespace topicscope
