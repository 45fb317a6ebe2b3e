#include "models/workspace/activity_poller.h"

#include <QFileInfo>

namespace topicscope {

void ActivityPoller::poll()
{
    // The log is only ever added to, so the same size means the same entries.
    const qint64 size = QFileInfo(m_log.path()).size();
    if (std::exchange(m_readSize, size) == size) {
        markRead();
        return;
    }
    run([log = m_log](const std::stop_token&) { return log.newest(); },
        [this](Result<std::vector<Activity>> entries) {
            m_entries = std::move(entries);
            markRead();
            emit updated();
        });
}

} // namespace topicscope
