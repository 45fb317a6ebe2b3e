#include "models/rates/record_sizes.h"

namespace topicscope {
namespace {

/// No traffic is no bytes, even if the size of a record is unknown.
float byteRateOf(float rate, std::span<const float> sizes, size_t partition)
{
    if (rate == 0) {
        return 0;
    }
    return partition < sizes.size() ? rate * sizes[partition] : unknownRate;
}

} // namespace

void RecordSize::add(const LogReading& reading, bool compacted)
{
    if (reading.bytes < 0 || reading.start < 0 || reading.end < 0) {
        return;
    }
    const LogReading last = std::exchange(m_last, reading);
    if (last.leader == reading.leader && last.end < reading.end && last.bytes < reading.bytes && last.bytes >= 0 &&
        (last.start == reading.start || m_guessed)) {
        const float measured = 1.0F * (reading.bytes - last.bytes) / (reading.end - last.end);
        if (last.start == reading.start) {
            // Compaction and tiered storage delete without moving the start, so a fall counts only once it is repeated.
            const bool held = measured < 0.9F * m_bytes && !m_fellLastTime && !m_guessed;
            m_bytes = held ? m_bytes : measured;
            m_fellLastTime = held;
            m_guessed = false;
        } else if (measured < m_bytes / 4 && std::exchange(m_fellLastTime, true)) {
            // Records that are deleted on request stay on disk with their segment, which makes the guess far too high.
            m_bytes = measured;
        }
    } else if (std::isnan(m_bytes) && !compacted && reading.start < reading.end) {
        m_bytes = 1.0F * reading.bytes / (reading.end - reading.start);
        m_guessed = true;
    }
}

void RecordSizeHistory::add(std::shared_ptr<const Frame> sizes)
{
    constexpr size_t mostValues = 2'000'000;
    const size_t most = std::clamp<size_t>(mostValues / (sizes->rates.size() + 1), 16, 720);
    std::erase_if(m_frames, [&](const auto& frame) { return frame->endMs < sizes->endMs - RateHistory::keptMs; });
    if (m_frames.size() >= most) {
        // Dropping the frame whose neighbours are closest keeps the rest evenly spread.
        size_t closest = 1;
        for (size_t i = 2; i + 1 < m_frames.size(); ++i) {
            const auto gapAround = [this](size_t at) { return m_frames[at + 1]->endMs - m_frames[at - 1]->endMs; };
            closest = gapAround(i) < gapAround(closest) ? i : closest;
        }
        m_frames.erase(m_frames.begin() + closest);
    }
    m_frames.push_back(std::move(sizes));
}

std::span<const float> RecordSizeHistory::latest(const QString& topic) const
{
    return m_frames.empty() ? std::span<const float>() : m_frames.back()->topic(topic);
}

Frame RecordSizeHistory::inBytes(const Frame& rates) const
{
    Frame bytes = rates;
    if (!rates.layout) {
        return bytes;
    }
    size_t hint = 0;
    for (const Layout::Entry& entry : rates.layout->topics) {
        const auto sizes = m_frames.empty() ? std::span<const float>() : m_frames.back()->topic(entry.topic, hint);
        for (int partition = 0; partition < entry.count; ++partition) {
            float& rate = bytes.rates[entry.first + partition];
            rate = byteRateOf(rate, sizes, partition);
        }
    }
    return bytes;
}

RateSeries RecordSizeHistory::inBytes(const QString& topic, const RateSeries& series) const
{
    const auto newest = latest(topic);
    RateSeries bytes;
    bytes.reserve(series.size());
    for (const RateSlice& slice : series) {
        const auto covering = std::ranges::lower_bound(m_frames, slice.frame->endMs, {}, &Frame::endMs);
        const auto sizes = covering == m_frames.end() ? newest : (*covering)->topic(topic);
        auto frame = std::make_shared<Frame>(slice.frame->endMs, slice.frame->spanMs);
        frame->source = slice.frame->source;
        frame->rates.resize(slice.rates.size());
        for (size_t partition = 0; partition < slice.rates.size(); ++partition) {
            const float rate = byteRateOf(slice.rates[partition], sizes, partition);
            frame->rates[partition] = std::isnan(rate) ? byteRateOf(slice.rates[partition], newest, partition) : rate;
        }
        bytes.push_back({frame, frame->rates});
    }
    return bytes;
}

} // namespace topicscope
