#include "models/rates/rate_history.h"

#include "models/base/csv.h"

#include <QDateTime>

#include <cmath>
#include <ranges>

namespace topicscope {
namespace {

/// The mean of each partition's known rates, in the layout of the last frame.
template <class Iterator>
Frame mean(const Iterator& first, const Iterator& last)
{
    const Frame& newest = **std::prev(last);
    Frame result{newest.endMs, newest.endMs - (*first)->startMs(), newest.layout,
                 std::vector<float>(newest.rates.size())};
    std::vector<float> known(newest.rates.size());
    const auto addRates = [&](std::span<const float> rates, size_t position) {
        for (const float rate : rates) {
            const bool isKnown = !std::isnan(rate);
            result.rates[position] += isKnown ? rate : 0;
            known[position++] += isKnown ? 1 : 0;
        }
    };
    for (const auto& shared : std::ranges::subrange(first, last)) {
        const Frame& frame = *shared;
        if (frame.layout == newest.layout) {
            addRates(frame.rates, 0);
            continue;
        }
        size_t hint = 0;
        for (const Layout::Entry& entry : newest.layout->topics) {
            if (const auto* old = frame.layout->find(entry.topic, hint); old && sameTopicId(old->id, entry.id)) {
                addRates(old->of(frame.rates).first(std::min(old->count, entry.count)), entry.first);
            }
        }
    }
    for (size_t i = 0; i < known.size(); ++i) {
        result.rates[i] = known[i] > 0 ? result.rates[i] / known[i] : unknownRate;
    }
    return result;
}

} // namespace

void RateHistory::add(std::shared_ptr<const Frame> frame)
{
    m_fine.push_back(std::move(frame));
    const Frame& newest = *m_fine.back();
    const bool large = newest.rates.size() > largeClusterPartitions;
    const qint64 stepMs = large ? 3 * coarseStepMs : coarseStepMs;
    while (m_fine.front()->endMs < newest.endMs - (large ? 120'000 : fineMs) - stepMs) {
        coarsenOldest(stepMs);
    }
    while (!m_coarse.empty() && m_coarse.front()->endMs < newest.endMs - keptMs) {
        m_coarse.pop_front();
    }

    // Longer samples are steadier, so fewer are averaged.
    const qint64 samples = std::clamp<qint64>(10'000 / std::max<qint64>(newest.spanMs, 1), 1, smoothedSamples);
    m_current = mean(m_fine.end() - std::min<qsizetype>(samples, std::ssize(m_fine)), m_fine.end());
    for (size_t i = 0; i < newest.rates.size(); ++i) {
        if (std::isnan(newest.rates[i])) {
            m_current.rates[i] = unknownRate;
        }
    }
}

void RateHistory::coarsenOldest(qint64 stepMs)
{
    const qint64 startMs = m_fine.front()->startMs();
    const auto end = std::find_if(m_fine.begin() + 1, m_fine.end(), [startMs, stepMs](const auto& frame) {
        return frame->endMs - frame->spanMs / 2 > startMs + stepMs;
    });
    m_coarse.push_back(std::make_shared<Frame>(mean(m_fine.begin(), end)));
    m_fine.erase(m_fine.begin(), end);
}

Frame RateHistory::meanOver(qint64 spanMs) const
{
    if (m_fine.empty()) {
        return {};
    }
    return mean(std::ranges::lower_bound(m_fine, m_fine.back()->endMs - spanMs, {}, &Frame::endMs), m_fine.end());
}

RateSeries RateHistory::series(const QString& topic, qint64 spanMs) const
{
    RateSeries series;
    const Layout* layout = nullptr;
    const Layout::Entry* entry = nullptr;
    QString id;
    const auto addBackwards = [&](const std::deque<std::shared_ptr<const Frame>>& frames) {
        for (const auto& frame : std::views::reverse(frames)) {
            if (frame->layout.get() != layout) {
                layout = frame->layout.get();
                entry = layout->find(topic);
            }
            if (!entry || !sameTopicId(id, entry->id) || frame->endMs < m_current.endMs - spanMs) {
                return false;
            }
            id = id.isEmpty() ? entry->id : id;
            series.push_back({frame, entry->of(frame->rates)});
        }
        return true;
    };
    if (addBackwards(m_fine)) {
        addBackwards(m_coarse);
    }
    std::ranges::reverse(series);
    return series;
}

QByteArray seriesCsv(const QString& topic, const RateSeries& series, const QByteArray& rateTitle)
{
    QByteArray csv = "time,topic,partition," + rateTitle + '\n';
    const QByteArray name = csvCell(topic);
    for (const RateSlice& slice : series) {
        const QByteArray prefix =
            QDateTime::fromMSecsSinceEpoch(slice.frame->endMs).toUTC().toString(Qt::ISODateWithMs).toLatin1() + ',' +
            name + ',';
        int partition = 0;
        for (const float rate : slice.rates) {
            csv += prefix + QByteArray::number(partition++) + ',';
            csv += (std::isnan(rate) ? QByteArray() : QByteArray::number(rate, 'f', 2)) + '\n';
        }
    }
    return csv;
}

} // namespace topicscope
