#pragma once

#include "models/rates/cluster_monitor.h"
#include "models/tables/config_table.h"

#include <QWidget>

namespace topicscope {

class Banner;
class DataTable;

class ConfigTab : public QWidget {
    Q_OBJECT

public:
    ConfigTab(ClusterMonitor& monitor, Banner* messages);

    void setTopic(const QString& topic);
    void reload();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void edit();

    ClusterMonitor& m_monitor;
    Banner* m_messages;
    QString m_topic;
    RowTable<ConfigRow>* m_configs;
    DataTable* m_table;
    Task m_read;
};

} // namespace topicscope
