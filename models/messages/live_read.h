#pragma once

#include "models/base/task.h"
#include "models/cluster/gated_cluster.h"
#include "models/messages/scanner.h"

#include <atomic>

namespace topicscope {

/// Runs a scan on a worker, and passes the records to the GUI thread in batches. The scan waits if the GUI falls
/// behind.
class LiveRead {
public:
    struct Batch {
        std::vector<std::shared_ptr<const Record>> records;
        QHash<QString, Codecs> codecs;
    };

    struct Listener {
        std::function<void(Batch)> records;
        std::function<void(const ScanStatus&)> progress;
        std::function<void(const Result<ScanStatus>&)> finished;
    };

    /// Abandons any previous read.
    void start(const GatedCluster& cluster, const ScanRequest& request, const Listener& listener);
    /// Stops the read gracefully, so that `finished` is still called.
    void stop() { m_stop.request_stop(); }
    void abandon() { m_task.cancel(); }
    /// Pausing loses no records: the read resumes where it was paused.
    void setPaused(bool paused) { *m_paused = paused; }
    [[nodiscard]] bool running() const { return m_task.running(); }

private:
    std::stop_source m_stop;
    std::shared_ptr<std::atomic<bool>> m_paused = std::make_shared<std::atomic<bool>>();
    Task m_task;
};

} // namespace topicscope
