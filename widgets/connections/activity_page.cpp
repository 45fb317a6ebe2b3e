#include "widgets/connections/activity_page.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QCheckBox>
#include <QFileInfo>

namespace topicscope {
namespace {

std::vector<Column<Activity>> activityColumns()
{
    return {
        {"Time", 19, [](const Activity& row) { return Cell{row.time.toLocalTime().toString("yyyy-MM-dd HH:mm:ss")}; }},
        {"Connection", 16,
         [](const Activity& row) { return Cell{row.connection, Tone::Normal, row.servers + '\n' + row.login}; }},
        textColumn<Activity>("Change", -44, &Activity::action),
        {"Outcome", 16,
         [](const Activity& row) {
             constexpr std::array tones{Tone::Good, Tone::Bad, Tone::Warning, Tone::Muted};
             return Cell{outcomeNames[static_cast<int>(row.outcome)], tones.at(static_cast<int>(row.outcome))};
         }},
        textColumn<Activity>("Detail", -16, &Activity::detail),
    };
}

} // namespace

ActivityPage::ActivityPage(ClusterMonitor& monitor, const Profile& profile)
    : LivePage(monitor), m_rows(new RowTable(activityColumns())), m_table(new DataTable("activity", "Activity", m_rows))
{
    QLineEdit* filter = m_table->addFilterBox("activityFilter", "Filter by text");
    auto* everyCluster = new QCheckBox("All clusters");
    QLabel* place = ui::note("Changes made by the window and the command line are kept in " + m_log.path());
    place->setTextInteractionFlags(Qt::TextSelectableByMouse);
    ui::fill(this,
             ui::column({ui::row({ui::heading("Activity", 1.4), {}, everyCluster, {filter, 1}}), {m_table, 1}, place}));

    const auto applyFilter = [=, this, name = profile.name, servers = profile.bootstrapServers] {
        m_rows->setFilter([=, all = everyCluster->isChecked()](const Activity& row) {
            return all || row.servers == servers || row.connection == name || row.servers.isEmpty();
        });
    };
    applyFilter();
    connect(everyCluster, &QCheckBox::toggled, this, applyFilter);
}

void ActivityPage::refresh()
{
    const qint64 size = QFileInfo(m_log.path()).size();
    if (std::exchange(m_readSize, size) == size) {
        return;
    }
    m_read.run([log = m_log](const std::stop_token&) { return log.newest(); },
               [this](const Result<std::vector<Activity>>& entries) {
                   m_rows->setRows(entries.value_or(std::vector<Activity>()));
                   m_table->setEmptyText(entries ? "No changes to show." : entries.error().text());
               });
}

} // namespace topicscope
