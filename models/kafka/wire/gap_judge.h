#pragma once

#include "models/cluster/record.h"

#include <functional>

namespace topicscope::kafka::wire {

/// Decides whether a gap in one partition's offsets is the work of compaction. A broker also passes silently over
/// batches whose offset or length is damaged, since it finds its way by those fields and no checksum covers them.
class GapJudge {
public:
    /// `mayBeCompacted` is asked only about a doubtful gap. It answers true if it cannot tell.
    explicit GapJudge(std::function<bool()> mayBeCompacted = [] { return true; })
        : m_mayBeCompacted(std::move(mayBeCompacted))
    {
    }

    /// Call for a gap before a sound batch. `enclosed` says that the reply has the batches before the gap, after it,
    /// and after that, which rules out both kinds of damage.
    bool accepts(bool enclosed)
    {
        if (m_last == Last::Damage) {
            return false;
        }
        // A topic that is no longer compacted keeps its gaps, so the log's own signs count too.
        m_compacted = m_compacted || enclosed || m_last == Last::Nothing || m_mayBeCompacted();
        return m_compacted;
    }

    /// Call for each sound batch that the read passes.
    void noteBatch(const BatchHeader& batch)
    {
        m_last = Last::Batch;
        m_compacted |= batch.recordCount <= batch.lastOffset - batch.baseOffset;
    }

    void noteDamage() { m_last = Last::Damage; }
    [[nodiscard]] bool followsDamage() const { return m_last == Last::Damage; }

private:
    enum class Last { Nothing, Batch, Damage };

    std::function<bool()> m_mayBeCompacted;
    Last m_last = Last::Nothing;
    bool m_compacted = false;
};

} // namespace topicscope::kafka::wire
