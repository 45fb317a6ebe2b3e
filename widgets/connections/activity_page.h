#pragma once

#include "models/profiles/activity_log.h"
#include "models/profiles/profile.h"
#include "models/tables/row_table.h"
#include "widgets/shared/live_page.h"

namespace topicscope {

class DataTable;

/// The changes that were made from this machine's account, by the window or the command line.
class ActivityPage : public LivePage {
public:
    ActivityPage(ClusterMonitor& monitor, const Profile& profile);

protected:
    void refresh() override;

private:
    ActivityLog m_log;
    qint64 m_readSize = -1;
    RowTable<Activity>* m_rows;
    DataTable* m_table;
    Task m_read;
};

} // namespace topicscope
