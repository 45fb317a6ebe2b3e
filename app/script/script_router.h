#pragma once

#include "app/script/script_hashes.h"
#include "models/lab/child_frames.h"

#include <QHash>
#include <QJSEngine>

#include <atomic>
#include <thread>

namespace topicscope {

/// Calls the user's JavaScript function. The engine has no file or network objects.
class ScriptRouter {
public:
    /// Takes the first frame of the exchange in models/lab/child_router.h.
    explicit ScriptRouter(FrameReader setup);

    /// Returns the reply to a frame of records.
    FrameWriter answer(FrameReader records);

private:
    /// Creates the sender's instance of the script if it has none yet.
    Result<QJSValue> functionOf(int sender);
    Result<int> route(const QJSValue& function, int sender, FrameReader& record);
    QJSValue valueOf(Bytes bytes, bool mayBeText);
    [[nodiscard]] Failure failureOf(const QJSValue& thrown) const;
    void watch(const std::stop_token& over);

    QString m_source;
    QString m_topic;
    int m_partitions;
    bool m_textKeys = true;
    ScriptHashes m_hashes;
    QJSEngine m_engine;
    QJSValue m_call;
    QJSValue m_instantiate;
    QHash<int, QJSValue> m_functions;
    /// Odd while the user's code runs.
    std::atomic<size_t> m_steps = 0;
    std::jthread m_watchdog;
};

} // namespace topicscope
