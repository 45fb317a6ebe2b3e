#include "models/lab/child_process.h"

#include <QtEndian>

namespace topicscope {

std::optional<FrameReader> ChildProcess::receive(Clock::time_point deadline, const std::stop_token& stop)
{
    for (;; wait()) {
        if (const QByteArray length = process().peek(4);
            length.size() == 4 && process().bytesAvailable() >= 4LL + qFromBigEndian<quint32>(length.constData())) {
            process().skip(4);
            return FrameReader(process().read(qFromBigEndian<quint32>(length.constData())));
        }
        if (ended() || Clock::now() >= deadline || stop.stop_requested()) {
            return std::nullopt;
        }
    }
}

} // namespace topicscope
