#include "models/diagnosis/causes.h"

#include "models/base/format.h"

#include <numeric>

namespace topicscope {
namespace {

using Kind = Cause::Kind;
using Verdict = Authorship::Verdict;
using format::percent;

constexpr int fewestRecords = 20;

std::vector<int> idlePartitions(const KeyCensus& census)
{
    std::vector<int> idle;
    for (int partition = 0; partition < std::ssize(census.partitions()); ++partition) {
        if (census.partitions()[partition].share == 0) {
            idle.push_back(partition);
        }
    }
    return idle;
}

bool keysDoNotDecide(const KeyCensus& census, const Authorship& authorship)
{
    return census.nullShare() >= 0.5 || authorship.verdict == Verdict::KeysIgnored ||
           authorship.verdict == Verdict::NoRule;
}

/// Detects a partition that is hot by bytes because its records are larger, not more numerous.
std::optional<Cause> largeRecords(const TopicSample& sample, const KeyCensus& census)
{
    std::vector<double> bytes(sample.partitions);
    for (const SampledRecord& record : sample.records) {
        bytes[record.partition] += record.weight * record.bytes;
    }
    const Load load = Load::of(bytes);
    const auto heaviest = static_cast<int>(std::ranges::max_element(bytes) - bytes.begin());
    const double share = load.share(load.most);
    if (std::ssize(sample.records) < fewestRecords || !(load.skew() >= 1.8) ||
        share < 1.8 * census.partitions()[heaviest].share) {
        return std::nullopt;
    }
    std::vector<double> ofKey(sample.keys.size() + 1);
    for (const SampledRecord& record : sample.records) {
        ofKey[record.key + 1] += record.partition == heaviest ? record.weight * record.bytes : 0;
    }
    const auto top = std::ranges::max_element(ofKey);
    const bool oneKey = top != ofKey.begin() && *top > load.most / 2;
    return Cause{
        Kind::LargeRecords,
        QString("Large records: partition %1 receives %2 of the bytes but only %3 of the records%4.")
            .arg(QString::number(heaviest), percent(share), percent(census.partitions()[heaviest].share),
                 oneKey ? ", mostly under the key " + sample.keyLabel(top - ofKey.begin() - 1) : ""),
        "The other figures count records, so they do not show this skew. Compress or shrink the large values."};
}

class CauseFinder {
public:
    CauseFinder(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship)
        : m_sample(sample), m_census(census), m_authorship(authorship), m_loads(census.loads()),
          m_load(Load::of(m_loads)), m_evenShare(1.0 / m_load.known),
          m_busiest(static_cast<int>(std::ranges::find(m_loads, m_load.most) - m_loads.begin())),
          m_excess(m_load.most - m_evenShare), m_idle(idlePartitions(census))
    {
    }

    [[nodiscard]] std::vector<Cause> causes() const
    {
        const auto records = std::ssize(m_sample.records);
        if (m_sample.partitions == 1) {
            return {{Kind::Even, "The topic has one partition, which takes all of the traffic.",
                     "More partitions would let more consumers share the work."}};
        }
        const bool withinChance = m_excess < 4 * std::sqrt(m_evenShare * (1 - m_evenShare) / records);
        const bool level = m_load.skew() < notableSkew && (m_idle.empty() || records * m_evenShare < 15);
        if (records < fewestRecords || (withinChance && !level && m_idle.size() * 15.0 > records * m_evenShare)) {
            return {{Kind::TooFewRecords,
                     QString("The sample has only %1: too few to show how load spreads over %2 partitions.")
                         .arg(format::counted(records, "record"))
                         .arg(m_sample.partitions)}};
        }
        if (level || (withinChance && m_idle.empty())) {
            return {{Kind::Even, QString("The load is %1: the busiest partition, %2, carries %3.")
                                     .arg(level ? "even" : "as even as can be expected in so small a sample",
                                          QString::number(m_busiest), againstEven())}};
        }
        std::vector<Cause> found;
        for (const auto& cause : {hotKeys(), tooFewKeys(), grown(), unwritten(), stickyBatches()}) {
            if (cause) {
                found.push_back(*cause);
            }
        }
        return found.empty() ? std::vector{unexplained()} : found;
    }

private:
    [[nodiscard]] QString againstEven() const
    {
        return QString("%1 of the traffic (an even share would be %2)").arg(percent(m_load.most), percent(m_evenShare));
    }

    /// Some clients spread the empty key as they spread the null key.
    [[nodiscard]] bool isBlank(int key) const
    {
        return m_sample.keys[key].empty() && m_census.placementsOf(key).size() > 1;
    }

    /// Whether the key is much busier than the others, and `share`, its traffic in one partition, is a large part of
    /// its total.
    [[nodiscard]] bool isHot(int key, double share) const
    {
        const double whole = m_census.shareOf(key);
        const int others = m_census.keyCount() - 1;
        return (others == 0 || whole >= 2 * (1 - m_census.nullShare() - whole) / others) && share >= 0.25 * whole &&
               !isBlank(key) && m_authorship.verdict != Verdict::KeysIgnored;
    }

    /// Names the keys that each overload a partition other than the busiest.
    [[nodiscard]] QString hotElsewhere() const
    {
        QStringList parts;
        for (const RankedKey& each : m_census.hottest(4)) {
            for (const auto& [key, partition, share, records] : m_census.placementsOf(each.key)) {
                if (partition != m_busiest && share >= std::max(m_evenShare, m_load.most / 2) && isHot(key, share)) {
                    parts.append(QString("%1 (%2 of all traffic, on partition %3)")
                                     .arg(m_sample.keyLabel(key), percent(share), QString::number(partition)));
                }
            }
        }
        return parts.isEmpty() ? "" : " Also hot: " + parts.join(", ") + '.';
    }

    /// The few keys that stand out from the others, and make up half of the busiest partition's excess.
    [[nodiscard]] std::optional<Cause> hotKeys() const
    {
        QStringList names;
        double together = 0;
        for (const auto& [key, share] : m_census.hottest(4, m_busiest)) {
            if ((together < m_excess / 2 || share >= together / 2) && isHot(key, share)) {
                names.append(m_sample.keyLabel(key));
                together += share;
            }
        }
        if (names.isEmpty() || together < m_excess / 2) {
            return std::nullopt;
        }
        const QString load = QString("That partition carries %1 in total, %2 the average")
                                 .arg(percent(m_load.most), format::skew(m_load.skew()));
        const QString split = "add one of a few suffixes to it (salting), or choose a more specific key. The key's "
                              "records then lose their order.";
        const QString elsewhere = hotElsewhere();
        if (names.size() > 1) {
            return Cause{
                Kind::HotKey,
                QString("Hot keys share a partition: %1 put %2 of all traffic on partition %3. %4.")
                        .arg(names.join(", "), percent(together), QString::number(m_busiest), load) +
                    elsewhere,
                "A different partition count may separate these keys: check the resize preview. To spread a key, " +
                    split};
        }
        return Cause{Kind::HotKey,
                     QString(elsewhere.isEmpty() ? "One" : "A") +
                         QString(" hot key: %1 puts %2 of all traffic on partition %3. %4.")
                             .arg(names.front(), percent(together), QString::number(m_busiest), load) +
                         elsewhere,
                     QString("More partitions will not split a key: its partition would still carry at least %1 of the "
                             "traffic. To spread the key, %2")
                         .arg(percent(together), split)};
    }

    [[nodiscard]] std::optional<Cause> tooFewKeys() const
    {
        const int keys = m_census.keyCount();
        const double mean = keys * m_evenShare;
        const double surplus = m_census.partitions()[m_busiest].keys - mean;
        const bool unlucky = mean <= 100 && surplus <= 5 * std::sqrt(mean) + 1 && surplus / keys >= m_excess / 2;
        // If few keys repeat, the sample has seen only a fraction of the topic's keys.
        const bool allSeen = m_census.repeatedCount() * 2 > keys;
        if (keysDoNotDecide(m_census, m_authorship) || !allSeen || (mean > 1 && !unlucky) ||
            !m_authorship.growths.empty()) {
            return std::nullopt;
        }
        const QString empty = m_idle.empty() ? "" : QString(", leaving %1 without traffic").arg(m_idle.size());
        // Some keys must share a partition, but that forces a notable skew only if there are very few of them.
        const auto fewestInBusiest = static_cast<qint64>(std::ceil(mean - 1e-9));
        const QString statement =
            fewestInBusiest >= notableSkew * mean
                ? QString("Too few keys: %1 cannot spread evenly over %2 partitions%3.")
                      .arg(format::counted(keys, "key"), format::count(m_sample.partitions), empty)
                : QString("Too few keys for hashing to spread them evenly: %1 on %2 partitions%3. An even split would "
                          "put at most %4 on each partition.")
                      .arg(format::counted(keys, "key"), format::count(m_sample.partitions), empty,
                           format::count(fewestInBusiest));
        return Cause{Kind::TooFewKeys,
                     statement + QString(" Partition %1 has %2 and carries %3.")
                                     .arg(QString::number(m_busiest),
                                          format::counted(m_census.partitions()[m_busiest].keys, "key"), againstEven()),
                     QString(m_census.partitions()[m_busiest].keys > 1
                                 ? "A different partition count may separate these keys, but only by luck, and would "
                                   "leave more partitions empty."
                                 : "More partitions will not help: they would stay empty.") +
                         " Choose a key with more distinct values, or assign each key its own partition."};
    }

    [[nodiscard]] std::optional<Cause> grown() const
    {
        if (m_authorship.growths.empty()) {
            return std::nullopt;
        }
        const int earlier = m_authorship.growths.back().from;
        double share = 0;
        double surplus = 0;
        for (const Writer& writer : m_authorship.writers) {
            share += writer.partitions <= earlier ? writer.share : 0;
            surplus += m_busiest < writer.partitions ? writer.share * (1.0 / writer.partitions - m_evenShare) : 0;
        }
        if (surplus < m_excess / 3 || (!m_idle.empty() && m_idle.back() >= earlier && share > 0.99)) {
            return std::nullopt;
        }
        return Cause{Kind::Grown,
                     QString("The older partitions hold more: %1 of the keyed records were partitioned as if the topic "
                             "had %2 partitions or fewer. It now has %3.")
                         .arg(percent(share), format::count(earlier), format::count(m_sample.partitions)),
                     "The skew will fade as those records expire, unless a producer still uses the old partition "
                     "count. Sample a shorter period to see the current spread."};
    }

    [[nodiscard]] std::optional<Cause> unwritten() const
    {
        const bool pinned = looksPinned(m_sample, m_census, m_authorship);
        const bool stale =
            !m_authorship.growths.empty() && !m_idle.empty() && m_idle.back() >= m_authorship.growths.back().from;
        const double keysEach = m_census.keyCount() * m_evenShare;
        const bool keyless = m_census.nullShare() >= 0.5;
        if (m_idle.empty() || !(pinned || stale || (!keyless && keysEach >= 10))) {
            return std::nullopt;
        }
        const QString statement =
            QString("Nothing writes to %1 of the %2 partitions (%3)")
                .arg(format::count(std::ssize(m_idle)), format::count(m_sample.partitions), format::ranges(m_idle));
        const QString futile = "More partitions will not help until that changes. ";
        if (stale) {
            return Cause{Kind::UnwrittenPartitions,
                         QString("%1: keys are placed as if the topic had only %2.")
                             .arg(statement, format::count(m_authorship.growths.back().from)),
                         "If the topic grew just now, producers notice within about five minutes. Otherwise, restart "
                         "the producers, or look for a hard-coded partition count in their code. More partitions will "
                         "not help until then."};
        }
        if (pinned) {
            return Cause{
                Kind::UnwrittenPartitions,
                QString("%1, and the key does not decide the partition. A Flink sink with the fixed partitioner and a "
                        "parallelism of %2 writes like this, as do producers that set the partition explicitly.")
                    .arg(statement, format::count(m_idle.front())),
                "Each producer writes only to its own partitions. " + futile +
                    "In Flink, set sink.partitioner to default, or raise the parallelism."};
        }
        return Cause{Kind::UnwrittenPartitions,
                     QString("%1, although there are %2.").arg(statement, format::counted(m_census.keyCount(), "key")),
                     "Producers choose partitions themselves, or send bursts without regard to keys. " + futile +
                         "Make the producers partition by key."};
    }

    /// How many records in a row go to one partition. Only a complete sample shows that.
    [[nodiscard]] QString runsText() const
    {
        std::vector<std::pair<std::int64_t, int>> order;
        for (const SampledRecord& record : m_sample.records) {
            if (record.key == SampledRecord::nullKey && record.timeMs >= 0) {
                order.emplace_back(record.timeMs, record.partition);
            }
        }
        std::ranges::sort(order);
        qint64 runs = 1;
        for (size_t i = 1; i < order.size(); ++i) {
            runs += order[i].second != order[i - 1].second ? 1 : 0;
        }
        const qint64 mean = std::ssize(order) / runs;
        return m_sample.complete && mean >= 5
                   ? QString(" and go to one partition about %1 at a time").arg(format::count(mean))
                   : "";
    }

    [[nodiscard]] std::optional<Cause> stickyBatches() const
    {
        double keyless = m_census.nullShare();
        double surplus = m_census.partitions()[m_busiest].keyless;
        for (const Placement& placement : m_census.placements()) {
            const double blank = isBlank(placement.key) ? placement.share : 0;
            keyless += blank;
            surplus += placement.partition == m_busiest ? blank : 0;
        }
        surplus -= keyless * m_evenShare;
        if (surplus < m_excess / 2 || looksPinned(m_sample, m_census, m_authorship)) {
            return std::nullopt;
        }
        return Cause{Kind::StickyBatches,
                     QString("Records without a key are unevenly spread, which suggests sticky partitioning: %1 of the "
                             "records have no key%2. Partition %3 carries %4.")
                         .arg(percent(keyless), (keyless > m_census.nullShare() ? " or an empty one" : "") + runsText(),
                              QString::number(m_busiest), againstEven()),
                     "More partitions will not help. A client fills a batch for one partition before it moves on, so "
                     "bursts or a slow broker skew the load. Use smaller batches, a key or round-robin partitioning. "
                     "Also check that no producer sets the partition explicitly."};
    }

    [[nodiscard]] Cause unexplained() const
    {
        const QString load = QString("Partition %1 carries %2").arg(QString::number(m_busiest), againstEven());
        if (m_authorship.verdict == Verdict::Identified && m_authorship.background[m_busiest] < m_excess / 2) {
            return {Kind::Unexplained,
                    load + ". No key stands out: many moderately busy keys happen to hash to this partition.",
                    "A different partition count would redistribute the keys: check the resize preview."};
        }
        return {Kind::Unexplained, load + ", and no key accounts for that.",
                "Look for a producer that sets the partition explicitly, has a custom partitioner, or sends bursts "
                "without regard to keys. More partitions help only if that producer uses them."};
    }

    const TopicSample& m_sample;
    const KeyCensus& m_census;
    const Authorship& m_authorship;
    std::vector<double> m_loads;
    Load m_load;
    double m_evenShare;
    int m_busiest;
    double m_excess;
    std::vector<int> m_idle;
};

} // namespace

std::vector<Cause> findCauses(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship)
{
    std::vector<Cause> causes = CauseFinder(sample, census, authorship).causes();
    if (const auto heavy = largeRecords(sample, census)) {
        causes.insert(causes.front().isFault() ? causes.end() : causes.begin(), *heavy);
    }
    return causes;
}

bool looksPinned(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship)
{
    const std::vector<int> idle = idlePartitions(census);
    if (idle.empty() || idle.front() + std::ssize(idle) != sample.partitions || !keysDoNotDecide(census, authorship)) {
        return false;
    }
    // A burst or two of sticky batches can hit just the first partitions too, but only by luck.
    const auto [oldest, newest] = std::ranges::minmax(sample.records, {}, &SampledRecord::timeMs);
    const bool lasting = newest.timeMs - oldest.timeMs >= 10'000;
    const double arrangements = std::lgamma(sample.partitions + 1.0) - std::lgamma(idle.front() + 1.0) -
                                std::lgamma(static_cast<double>(idle.size()) + 1);
    return lasting || arrangements >= std::log(20.0) + (idle.front() == 1 ? 3 : 0);
}

} // namespace topicscope
