#include "models/diagnosis/diagnosis.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

using Verdict = Authorship::Verdict;

QString growthText(const Growth& growth, const std::vector<Writer>& writers)
{
    const QString from = format::count(growth.from);
    const QString to = format::count(growth.to);
    if (!growth.timeMs) {
        return QString("Some records were partitioned as if the topic had %1 partitions, not %2. Either partitions "
                       "were added, or a producer uses a hard-coded count.")
            .arg(from, to);
    }
    QString text =
        QString("The topic grew from %1 to %2 partitions at about %3.").arg(from, to, format::moment(*growth.timeMs));
    // Clients refresh their metadata every five minutes by default.
    constexpr std::int64_t graceMs = 360'000;
    for (const Writer& writer : writers) {
        if (writer.partitions == growth.from && writer.lastMs > *growth.timeMs + graceMs) {
            return text + QString(" A producer still used the old count of %1 at %2.")
                              .arg(from, format::moment(writer.lastMs));
        }
    }
    return text;
}

/// The ways to make the two largest writers with different rules agree.
QString mismatchText(const std::vector<Writer>& writers)
{
    const Writer& main = writers.front();
    const auto other = std::ranges::find_if(
        writers, [&](const Writer& each) { return std::ranges::count(each.rules, main.likeliest) == 0; });
    if (other == writers.end()) {
        return {};
    }
    const auto [older, newer] = main.lastMs < other->lastMs ? std::pair(&main, &*other) : std::pair(&*other, &main);
    QString text = "Producers disagree on where a key belongs.";
    if (older->lastMs >= 0 && older->lastMs < newer->firstMs) {
        text = QString("%1 took over from %2 at about %3.")
                   .arg(rulesName({newer->likeliest}), rulesName({older->likeliest}), format::moment(newer->firstMs));
    } else if (const auto ways = waysToMatch(typicalUser(*main.likeliest), typicalUser(*other->likeliest));
               !ways.empty() && ways.front().size() == 1) {
        text += QString(" To make them agree, configure the %1 producer with %2.")
                    .arg(ways[0][0]->client, ways[0][0]->setting.section(" //", 0, 0));
    }
    return text;
}

/// Names other clients that use the same rules: a rule is named after one client, but does not identify the client.
QString otherClientsText(const std::vector<Writer>& writers)
{
    QStringList parts;
    for (const Writer& writer : writers) {
        QStringList clients;
        std::ranges::transform(partitionersOf({writer.likeliest}), std::back_inserter(clients), &Partitioner::client);
        clients.removeDuplicates();
        clients.removeAll(typicalUser(*writer.likeliest).client);
        if (!clients.isEmpty()) {
            parts.append(QString("%1 in %2%3")
                             .arg(writer.likeliest->name.section(',', 0, 0), clients.mid(0, 3).join(", "),
                                  clients.size() > 3 ? " and others" : ""));
        }
    }
    parts.removeDuplicates();
    return parts.isEmpty() ? "" : "Other clients can partition the same way: " + parts.join("; ") + '.';
}

} // namespace

Diagnosis::Diagnosis(TopicSample taken, const std::stop_token& stop)
    : sample(withoutWindows(std::move(taken))), census(sample), authorship(findWriters(sample, census, stop)),
      causes(findCauses(sample, census, authorship))
{
}

QString Diagnosis::figures() const
{
    return QString("%1%2, %3 null, skew %4")
        .arg(sample.complete || census.keyCount() == 0 ? "" : "At least ",
             format::counted(census.keyCount(), "distinct key"), format::percent(census.nullShare()),
             format::skew(Load::of(census.loads()).skew()));
}

QString Diagnosis::writersStatement() const
{
    const QString keys = format::counted(census.keyCount(), "key");
    switch (authorship.verdict) {
    case Verdict::NoKeys:
        return "The records have no keys, so the partitioner cannot be identified.";
    case Verdict::OnePartition:
        return "With one partition, every partitioner gives the same result.";
    case Verdict::TooLittleEvidence:
        return QString("Too little evidence: the partitioner cannot be identified from %1.").arg(keys);
    case Verdict::KeysIgnored:
        return census.splitCount() > 0
                   ? QString("Keys were ignored: %1 of the %2 repeated keys appear in several partitions, and no known "
                             "partitioner explains that.")
                         .arg(format::count(census.splitCount()), format::count(census.repeatedCount()))
                   : QString("Keys were ignored: all %1 are in partition %2.")
                         .arg(keys, QString::number(census.placements().front().partition));
    case Verdict::UnknownRule:
        return "Each key stays in one partition, but no known partitioner matches. The producers use a custom "
               "partitioner, or set the partition explicitly.";
    case Verdict::NoRule:
        return QString("No known partitioner matches the %1: keys were ignored, or a custom partitioner placed them.")
            .arg(keys);
    case Verdict::Identified:
        break;
    }
    QStringList parts;
    for (const Writer& writer : authorship.writers) {
        parts.append(format::percent(writer.share) + ' ' + authorship.nameOf(writer));
    }
    if (authorship.unexplained > 0) {
        parts.append(format::percent(authorship.unexplained) + " unidentified");
    }
    return "Partitioners in use: " + parts.join(", ") + '.';
}

QStringList Diagnosis::writersDetails() const
{
    QStringList details;
    if (authorship.verdict == Verdict::TooLittleEvidence) {
        details.append(authorship.possible.empty() ? "No single known partitioner matches all the keys."
                                                   : QString("Not ruled out: %1.").arg(rulesName(authorship.possible)));
    }
    for (const Growth& growth : authorship.growths) {
        details.append(growthText(growth, authorship.writers));
    }
    if (!authorship.writers.empty()) {
        details.append(mismatchText(authorship.writers));
    }
    if (std::ranges::any_of(authorship.writers,
                            [](const Writer& writer) { return writer.rules.size() > 1 || writer.likeCounting; })) {
        details.append(
            "Partitioners joined by \"or\" put these keys in the same partitions, so they cannot be told apart.");
    }
    if (census.splitCount() > 0) {
        details.append(QString("Ordering is not guaranteed for %1 found in more than one partition.")
                           .arg(format::counted(census.splitCount(), "key")));
    }
    details.append(otherClientsText(authorship.writers));
    details.removeAll(QString());
    return details;
}

Scenario Diagnosis::scenario(const QString& fallback) const
{
    Scenario scenario{.partitions = sample.partitions, .partitioners = {}};
    for (const Writer& writer : authorship.writers) {
        scenario.partitioners.append(typicalUser(*writer.likeliest).id);
    }
    if (scenario.partitioners.isEmpty()) {
        const auto& possible = authorship.possible;
        const bool ruledOut =
            !possible.empty() && std::ranges::count(possible, (*findPartitioner(fallback))->keyRule) == 0;
        scenario.partitioners.append(ruledOut ? typicalUser(*possible.front()).id : fallback);
    }
    scenario.partitioners.removeDuplicates();
    sample.fill(scenario.workload);
    return scenario;
}

Result<SharedDiagnosis> diagnose(Cluster& cluster, const Topic& topic, const SampleRequest& request,
                                 const std::stop_token& stop, const std::function<void(double)>& progress)
{
    return sampleTopic(cluster, topic, request, stop, progress).and_then([&](TopicSample sample) {
        auto diagnosis = std::make_shared<const Diagnosis>(std::move(sample), stop);
        return stop.stop_requested() ? cancelled() : Result<SharedDiagnosis>(diagnosis);
    });
}

} // namespace topicscope
