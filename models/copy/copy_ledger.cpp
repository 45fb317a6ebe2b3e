#include "models/copy/copy_ledger.h"

#include <set>

namespace topicscope {
namespace {

enum class Delivery : char { Stored, NotStored, Unknown };

/// Collects the marks of one partition into spans.
struct SpanBuilder {
    std::vector<MarkSpan> spans;
    /// The claim's span of the record before, if that was taken. Records in different ones have others between them.
    std::optional<size_t> openSpan;

    void next(const CopyLedger::Claim& claim, bool taken)
    {
        if (taken && openSpan == claim.span) {
            spans.back().last = claim.mark;
        } else if (taken) {
            spans.push_back({claim.mark, claim.mark});
        }
        openSpan = taken ? std::optional(claim.span) : std::nullopt;
    }
};

struct PartitionOutcome {
    SpanBuilder owed;
    SpanBuilder doubtful;
    std::set<std::int64_t> failedTargets;
    std::optional<LogMark> reached;
};

void mergeSpans(std::vector<MarkSpan>& spans)
{
    std::ranges::sort(spans, {}, &MarkSpan::first);
    std::vector<MarkSpan> merged;
    for (const MarkSpan& span : spans) {
        if (!merged.empty() && span.first <= merged.back().last.next()) {
            merged.back().last = std::max(merged.back().last, span.last);
        } else {
            merged.push_back(span);
        }
    }
    spans = std::move(merged);
}

} // namespace

std::optional<CopyLedger::Claim> CopyLedger::claim(PartitionProgress& partition, const LogMark& mark)
{
    if (mark >= partition.untried.first) {
        return mark <= partition.untried.last ? std::optional(Claim{&partition, mark, partition.owed.size()})
                                              : std::nullopt;
    }
    const auto span = std::ranges::lower_bound(partition.owed, mark, {}, &MarkSpan::last);
    if (span == partition.owed.end() || mark < span->first) {
        return std::nullopt;
    }
    return Claim{&partition, mark, static_cast<size_t>(span - partition.owed.begin())};
}

void CopyLedger::settle(const std::vector<ProducerReport>& reports, const std::vector<PartitionProgress*>& readToEnd)
{
    // Only failures are named, so a record counts as stored only if the reports account for all.
    std::int64_t reported = 0;
    for (const ProducerReport& report : reports) {
        reported += report.delivered + report.failed();
    }
    const bool accounted = reports.empty() || reported >= nextNumber();
    std::vector<Delivery> deliveries(m_entries.size(), accounted ? Delivery::Stored : Delivery::Unknown);
    for (const ProducerReport& report : reports) {
        for (const auto& [error, count, numbers] : report.failures) {
            const Delivery delivery = error.leavesDoubt() ? Delivery::Unknown : Delivery::NotStored;
            for (const std::int64_t number : numbers) {
                if (number >= m_firstNumber) {
                    deliveries.at(number - m_firstNumber) = delivery;
                }
            }
        }
    }
    std::map<PartitionProgress*, PartitionOutcome> outcomes;
    for (size_t i = 0; i < m_entries.size(); ++i) {
        const auto& [claim, target] = m_entries[i];
        PartitionOutcome& outcome = outcomes[claim.partition];
        if (deliveries[i] != Delivery::Stored) {
            outcome.failedTargets.insert(target);
        }
        const bool owed = outcome.failedTargets.contains(target);
        outcome.owed.next(claim, owed);
        outcome.doubtful.next(claim, owed && deliveries[i] != Delivery::NotStored);
        outcome.reached = claim.mark;
    }
    for (PartitionProgress* partition : readToEnd) {
        outcomes[partition].reached = partition->untried.last;
    }
    for (auto& [partition, outcome] : outcomes) {
        const LogMark unreached = outcome.reached->next();
        for (const MarkSpan& span : partition->owed) {
            if (span.last >= unreached) {
                outcome.owed.spans.push_back({std::max(span.first, unreached), span.last});
            }
        }
        partition->owed = std::move(outcome.owed.spans);
        partition->untried.first = std::max(partition->untried.first, unreached);
        std::ranges::copy(outcome.doubtful.spans, std::back_inserter(partition->doubtful));
        mergeSpans(partition->doubtful);
    }
    m_firstNumber = nextNumber();
    m_entries.clear();
}

} // namespace topicscope
