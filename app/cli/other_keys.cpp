#include "app/cli/other_keys.h"

#include "app/cli/command.h"
#include "models/tables/candidate_table.h"

namespace topicscope::cli {

void OtherKeyArguments::declare(Options& options)
{
    options.parsed("--key-by", "path", keyBy, KeyPath::parse,
                   "Try another key: $.field or header:NAME. Put key+ in front to combine it with the current key. "
                   "Nothing is changed.");
    options.number("--salt", "n", salt, 1, limits::salt, "Try spreading each hot key over this many suffixes.");
    options.flag("--suggest-keys", suggest,
                 "Rank candidate keys, best first: fields, headers, combinations and salted keys.");
    options.flag("--by-bytes", byBytes, "Weigh other keys' loads by bytes, not by records.");
    options.number(
        "--consumers", "n", consumers, 1, limits::parallelism,
        "The consumer count, for the busiest consumer's load. Default: the size of the largest group, or else 4.");
}

Result<OtherKeys> tryOtherKeys(Scenario scenario, const OtherKeyArguments& given, const std::stop_token& stop)
{
    scenario.weighByBytes = given.byBytes;
    const auto ranking = KeyRanking::prepare(scenario.workload, stop);
    const auto today = ranking.and_then([&](const auto& prepared) { return prepared->attempt(scenario, {}, 0, stop); });
    if (!today) {
        return Failure(today.error());
    }
    OtherKeys tried{.scenario = scenario, .today = *today, .notes = (*ranking)->notes()};
    if (given.keyBy || given.salt) {
        const auto asked =
            (*ranking)->attempt(scenario, given.keyBy.value_or(KeyPath()).text(), given.salt.value_or(0), stop);
        if (!asked) {
            return Failure(asked.error());
        }
        tried.asked = *asked;
    }
    if (given.suggest) {
        tried.ranked = (*ranking)->rank(scenario, stop);
    }
    return stop.stop_requested() ? cancelled() : Result<OtherKeys>(std::move(tried));
}

void OtherKeys::addTo(QJsonObject& diagnosis) const
{
    const auto json = [this](const KeyCandidate& candidate) {
        const KeyChoice& choice = candidate.choice;
        return QJsonObject{
            {"key_by", choice.keyBy.isEmpty() ? QJsonValue() : choice.keyBy},
            {"salt", choice.salt > 0 ? choice.salt : QJsonValue()},
            {"salted_keys_hex", toJson(choice.hotKeys, [](const auto& key) { return QString(key->toHex()); })},
            {"kind", candidateKindNames[static_cast<int>(candidate.kind)]},
            {"partitioner", KeyRanking::partitionerOf(scenario).id},
            {"loads", toJson(candidate.loads)},
            {"skew", candidate.skew()},
            {"consumers", scenario.readers.count},
            {"busiest_consumer_share", candidate.busiestConsumer},
            {"unordered_share", candidate.unorderedShare},
            {"missing_share", candidate.missingShare},
            {"stranded_tombstone_share", candidate.strandedTombstones},
            {"distinct_values", knownOrNull(candidate.distinctValues)}};
    };
    diagnosis["rekey"] = asked ? json(*asked) : QJsonValue();
    diagnosis["candidates"] = ranked ? toJson(*ranked, json) : QJsonValue();
    diagnosis["caveats"] = QJsonArray::fromVariantList(diagnosis["caveats"].toArray().toVariantList() +
                                                       toJson(warnings + notes).toVariantList());
}

OtherKeys::Sections OtherKeys::sections(int top) const
{
    const QString setting =
        QString(" (%1, %2, %3)")
            .arg(KeyRanking::partitionerOf(scenario).name(), format::counted(scenario.partitions, "partition"),
                 format::counted(scenario.readers.count, "consumer"));
    Sections sections;
    if (asked) {
        sections.append({"Keyed by " + asked->choice.name() + setting,
                         {candidateStatement(*asked, today),
                          QString("The busiest consumer goes from %1 to %2 of the traffic.")
                              .arg(format::percent(today.busiestConsumer), format::percent(asked->busiestConsumer))}});
    }
    if (ranked) {
        const auto line = [](const KeyCandidate& each) {
            return format::skew(each.skew()).rightJustified(6) +
                   format::percent(each.busiestConsumer).rightJustified(18) +
                   format::percent(each.unorderedShare).rightJustified(16) +
                   format::percent(each.missingShare).rightJustified(9) + "  " + each.choice.name() + " (" +
                   each.remark() + ')';
        };
        QStringList lines{"  SKEW  BUSIEST CONSUMER  ORDER LOST FOR  MISSING  KEY (KEEPS TOGETHER)", line(today)};
        // The salt is the one choice that keeps today's keys, so it is shown wherever it ranks.
        for (int place = 0; const KeyCandidate& each : *ranked) {
            if (place++ < top || each.choice.salt > 0) {
                lines.append(line(each));
            }
        }
        if (const auto hidden = std::ssize(*ranked) + 2 - lines.size(); hidden > 0) {
            lines.append(QString("%1 more. Raise --top to list them.").arg(hidden));
        }
        if (std::ranges::any_of(*ranked, [](const KeyCandidate& each) { return each.strandedTombstones > 0; })) {
            lines.append("The topic has tombstones. With some of these keys, tombstones would no longer delete their "
                         "records. Check a key with --key-by.");
        }
        sections.append({"Other keys, best first" + setting, lines + notes});
    }
    sections.last().second += warnings;
    return sections;
}

} // namespace topicscope::cli
