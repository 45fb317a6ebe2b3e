#include "models/lab/key_ranking.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/lab/rekey.h"
#include "models/routing/readers.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

using CandidateKind = KeyCandidate::Kind;

/// In lower case: "id" for both `$.order_id` and `$.orderID`.
QString lastWordOf(const QString& path)
{
    static const QRegularExpression word(R"(([A-Z]?[a-z]+|[A-Z]+)[^A-Za-z]*\z)");
    return word.match(path).captured(1).toLower();
}

/// Amounts and times repeat by coincidence, so they do not make records related.
bool looksLikeMeasure(const KeyField& field)
{
    static const QStringList words{"amount",    "price", "total", "cost",     "quantity", "qty",
                                   "size",      "bytes", "count", "duration", "latency",  "time",
                                   "timestamp", "date",  "ts",    "at",       "ms"};
    static const QRegularExpression value(R"(\A(-?\d+\.\d+([eE].*)?|\d{4}-\d\d-\d\d[T ].*)\z)");
    return words.contains(lastWordOf(field.path())) || value.match(toText(field.value(field.size() / 2))).hasMatch();
}

bool isInexactNumber(std::string_view value)
{
    constexpr size_t exactDigits = 15;
    return value.find_first_not_of("-+.eE0123456789") == std::string_view::npos &&
           (value.size() > exactDigits || value.find_first_of(".eE") != std::string_view::npos);
}

KeyCandidate describeField(const KeyField& field, const KeyStream& today)
{
    const Contents& contents = *today.contents();
    QHash<QByteArrayView, std::uint32_t> lastKeys;
    double records = 0;
    double repeats = 0;
    double sameKey = 0;
    bool inexactNumbers = false;
    for (size_t index = 0; index < field.size(); ++index) {
        const std::uint32_t record = field.record(index);
        // A sampled record that stands for several is no evidence of repeating values.
        if (record > 0 && contents[record] == contents[record - 1]) {
            continue;
        }
        std::uint32_t& lastKey = lastKeys[QByteArrayView(field.value(index))];
        const std::uint32_t key = today.records()[record] + 1;
        ++records;
        inexactNumbers = inexactNumbers || (lastKey == 0 && isInexactNumber(field.value(index)));
        repeats += lastKey > 0 ? 1 : 0;
        sameKey += std::exchange(lastKey, key) == key ? 1 : 0;
    }
    const bool oneKeyDominates = std::ranges::max(today.weights()) >= 0.9 * today.records().size();
    const bool refines = repeats >= 0.02 * records && sameKey >= 0.98 * repeats && !oneKeyDominates;
    const bool groups = refines || (repeats >= 0.1 * records && !looksLikeMeasure(field));
    return {.choice = {field.path()},
            .kind = groups ? CandidateKind::Grouping : CandidateKind::Unique,
            .distinctValues = lastKeys.size(),
            .refinesKey = refines,
            .inexactNumbers = inexactNumbers};
}

/// Works out the loads of candidates under one scenario. Thread-safe.
class KeyJudge {
public:
    KeyJudge(const Scenario& scenario, const KeyStream& today)
        : m_scenario(scenario), m_today(today), m_partitioner(KeyRanking::partitionerOf(scenario)),
          m_contentBytes(today.records().size())
    {
        const ReaderRule* rule = *findReaderRule(scenario.readers.assignment);
        rule = rule->unit == ReaderRule::Unit::Partition ? rule : *findReaderRule("range");
        const Dispatcher readerOf = rule->start(
            {scenario.readers.count, scenario.partitions, scenario.readers.topic, scenario.readers.consumerName});
        for (int partition = 0; partition < scenario.partitions; ++partition) {
            m_readers.push_back(readerOf(partition, std::nullopt));
        }
        std::ranges::transform(*today.contents(), m_contentBytes.begin(), &RecordContent::size);
    }

    [[nodiscard]] KeyCandidate judged(KeyCandidate candidate, const KeyField* field) const
    {
        constexpr int unseen = -2;
        constexpr int scattered = -1;
        std::vector<int> homes(m_today.keyCount(), unseen);
        std::vector<double> loadOfKey(m_today.keyCount());
        candidate.loads.assign(m_scenario.partitions, 0);
        double total = 0;
        double keyless = 0;
        Rekeyer rekeyer(m_today, field, candidate.choice);
        for (size_t record = 0; const std::uint32_t todaysKey : m_today.records()) {
            const Key key = rekeyer.next();
            const bool salted = candidate.choice.salt > 0 && !field && key != m_today.key(todaysKey);
            candidate.strandedTombstones +=
                (rekeyer.lacksField() || salted) && !(*m_today.contents())[record]->value ? 1 : 0;
            const double weight = weightOf(record++, key);
            const int partition =
                m_scenario.partitions == 1 ? 0 : m_partitioner.place(key, m_scenario.partitions).value_or(scattered);
            (partition == scattered ? keyless : candidate.loads[partition]) += weight;
            homes[todaysKey] = homes[todaysKey] == unseen || homes[todaysKey] == partition ? partition : scattered;
            loadOfKey[todaysKey] += weight;
            candidate.missingShare += rekeyer.lacksField() ? weight : 0;
            total += weight;
        }
        for (size_t key = 0; key < homes.size(); ++key) {
            const bool orderedToday = m_today.key(key) && m_partitioner.place(m_today.key(key), 1);
            candidate.unorderedShare += homes[key] == scattered && orderedToday ? loadOfKey[key] : 0;
        }
        candidate.unorderedShare /= total;
        candidate.missingShare /= total;
        candidate.strandedTombstones /= static_cast<double>(m_today.records().size());
        std::vector<double> consumers(m_scenario.readers.count);
        for (size_t partition = 0; partition < candidate.loads.size(); ++partition) {
            double& load = candidate.loads[partition];
            load = (load + keyless / m_scenario.partitions) / total;
            consumers[m_readers[partition]] += load;
        }
        candidate.busiestConsumer = std::ranges::max(consumers);
        return candidate;
    }

    /// The keys that each bring more than a partition's even share, or else the hottest one. Hottest first.
    [[nodiscard]] KeyList hotKeys(const KeyField* field, const QString& keyBy) const
    {
        QHash<QByteArray, double> loads;
        double total = 0;
        Rekeyer rekeyer(m_today, field, {keyBy});
        for (size_t record = 0; record < m_today.records().size(); ++record) {
            const Key key = rekeyer.next();
            total += weightOf(record, key);
            if (key) {
                loads[QByteArrayView(*key).toByteArray()] += weightOf(record, key);
            }
        }
        std::vector<std::pair<double, QByteArray>> ranked;
        for (const auto& [key, load] : loads.asKeyValueRange()) {
            ranked.emplace_back(load, key);
        }
        std::ranges::sort(ranked, std::greater());
        KeyList hot;
        for (const auto& [load, key] : ranked) {
            // With many partitions, an ordinary key can exceed the even share too.
            const bool standsOut =
                load * m_scenario.partitions > total && (load * ranked.size() >= 2 * total || ranked.size() <= 32);
            if (!hot.isEmpty() && (!standsOut || hot.size() == 32)) {
                break;
            }
            hot.append(key);
        }
        return hot;
    }

    /// The fewest suffixes that do nearly as well as the most.
    [[nodiscard]] std::optional<KeyCandidate> bestSalt() const
    {
        const KeyList hot = hotKeys(nullptr, {});
        std::vector<KeyCandidate> tried;
        for (int salt = 2; !hot.isEmpty() && salt <= std::min(8 * m_scenario.partitions, limits::salt); salt *= 2) {
            tried.push_back(judged({.choice = {{}, salt, hot}, .kind = CandidateKind::Salted}, nullptr));
        }
        if (tried.empty()) {
            return std::nullopt;
        }
        const double best = std::ranges::min(tried, {}, &KeyCandidate::skew).skew();
        return *std::ranges::find_if(tried, [best](const KeyCandidate& each) { return !(each.skew() > 1.1 * best); });
    }

private:
    [[nodiscard]] double weightOf(size_t record, Key key) const
    {
        return m_scenario.weighByBytes ? static_cast<double>(m_contentBytes[record] + key.value_or("").size()) : 1;
    }

    const Scenario& m_scenario;
    const KeyStream& m_today;
    const Partitioner& m_partitioner;
    std::vector<int> m_readers;
    std::vector<size_t> m_contentBytes;
};

/// Lower is better. docs/lab.md gives the reasoning.
auto rankOf(const KeyCandidate& candidate)
{
    constexpr std::array handicaps{1.0, 1.0, 1.2, 1.25, 1.5};
    const bool namesAThing =
        candidate.refinesKey || QStringList{"id", "key", "number", "no"}.contains(lastWordOf(candidate.choice.keyBy));
    const double doubt = candidate.kind == CandidateKind::Grouping && !namesAThing ? 1.05 : 1;
    // Once the load is even, a still lower skew is not worth giving anything up for.
    const double score = std::max(candidate.skew(), notableSkew) * handicaps[static_cast<size_t>(candidate.kind)] *
                         doubt * (1 + candidate.missingShare / 2);
    return std::tuple(std::llround(100 * score), !candidate.refinesKey, std::llround(20 * candidate.unorderedShare),
                      candidate.skew());
}

} // namespace

QString KeyCandidate::remark() const
{
    const QString values = format::counted(distinctValues, "value");
    switch (kind) {
    case Kind::Today:
        return "the current keys";
    case Kind::Salted:
        return (choice.keyBy.isEmpty() ? "every key except " : "every value except ") +
               (choice.hotKeys.size() == 1 ? keyText(choice.hotKeys.front()->toStdString())
                                           : format::counted(choice.hotKeys.size(), "hot key"));
    case Kind::Unique:
        return "no related records: " + values;
    case Kind::Joined:
        return "each key, split by " + values;
    case Kind::Grouping:
        break;
    }
    return format::counted(distinctValues, "group") + (refinesKey ? ", each within one key" : "");
}

Result<std::shared_ptr<const KeyRanking>> KeyRanking::prepare(const Workload& workload, const std::stop_token& stop)
{
    if (workload.pattern != KeyPattern::Sampled || !workload.contents) {
        return fail(ErrorKind::NotFound, "Trying another key needs records sampled from a topic.", {},
                    "Set Source to Live topic, choose a topic and press Sample.");
    }
    Workload today = workload;
    today.rekey = {};
    return generateKeys(today, stop)
        .and_then([&](const std::shared_ptr<const KeyStream>& keys) -> Result<std::shared_ptr<const KeyRanking>> {
            auto ranking = std::make_shared<KeyRanking>();
            ranking->m_contents = workload.contents;
            ranking->m_today = *keys;
            ranking->m_fields = readKeyFields(*workload.contents, stop);
            const auto& fields = ranking->m_fields.fields;
            ranking->m_described.resize(fields.size());
            inParallel(std::ssize(fields),
                       [&](qsizetype index) { ranking->m_described[index] = describeField(fields[index], *keys); });
            if (stop.stop_requested()) {
                return cancelled();
            }
            return ranking;
        });
}

const Partitioner& KeyRanking::partitionerOf(const Scenario& scenario)
{
    const auto hashing = std::ranges::find_if(
        scenario.partitioners, [](const QString& id) { return (*findPartitioner(id))->keyRule != nullptr; });
    return **findPartitioner(hashing == scenario.partitioners.end() ? "java" : *hashing);
}

std::vector<KeyCandidate> KeyRanking::rank(const Scenario& scenario, const std::stop_token& stop) const
{
    const bool hasKeys = m_today.keyCount() > (m_today.hasNullKey() ? 1 : 0);
    std::vector<KeyCandidate> candidates;
    std::vector<const KeyField*> fields;
    for (size_t index = 0; index < m_described.size(); ++index) {
        KeyCandidate described = m_described[index];
        candidates.push_back(described);
        // Joined to a field that is unique, or that has one value, today's key adds nothing.
        if (hasKeys && described.kind == CandidateKind::Grouping && described.distinctValues > 1) {
            described.kind = CandidateKind::Joined;
            described.choice.keyBy = KeyPath{true, described.choice.keyBy}.text();
            candidates.push_back(described);
        }
        fields.resize(candidates.size(), &m_fields.fields[index]);
    }
    const KeyJudge judge(scenario, m_today);
    inParallel(std::ssize(candidates), [&](qsizetype index) {
        if (!stop.stop_requested()) {
            candidates[index] = judge.judged(candidates[index], fields[index]);
        }
    });
    if (stop.stop_requested()) {
        return {};
    }
    if (const auto salted = judge.bestSalt()) {
        candidates.push_back(*salted);
    }
    std::ranges::stable_sort(candidates, {}, rankOf);
    return candidates;
}

Result<KeyCandidate> KeyRanking::attempt(const Scenario& scenario, const QString& keyBy, int salt,
                                         const std::stop_token& stop) const
{
    return fieldFor(m_today, keyBy, stop).and_then([&](const std::optional<KeyField>& found) -> Result<KeyCandidate> {
        const KeyField* field = found ? &*found : nullptr;
        const KeyPath path = *KeyPath::parse(keyBy);
        const KeyJudge judge(scenario, m_today);
        KeyCandidate candidate = field ? describeField(*field, m_today) : KeyCandidate();
        candidate.choice.keyBy = path.text();
        candidate.kind = path.joined ? CandidateKind::Joined : candidate.kind;
        if (salt > 0) {
            candidate.choice = {path.text(), salt, judge.hotKeys(field, path.text())};
            candidate.kind = CandidateKind::Salted;
            if (candidate.choice.hotKeys.isEmpty()) {
                return invalid("The records have no keys to salt.");
            }
        }
        return judge.judged(candidate, field);
    });
}

} // namespace topicscope
