#include "app/cli/scan_arguments.h"

namespace topicscope::cli {
namespace {

Result<std::optional<std::int64_t>> timeOf(const std::optional<QString>& text, const ScanArguments& given)
{
    if (!text) {
        return std::nullopt;
    }
    return parseTime(*text, given.utc ? Qt::UTC : Qt::LocalTime);
}

Result<ScanStart> parseOffset(const QString& text)
{
    using Kind = ScanStart::Kind;
    const QString offset = text.toLower();
    if (offset == "earliest" || offset == "latest") {
        return ScanStart{offset == "earliest" ? Kind::Beginning : Kind::End};
    }
    if (const auto id = MessageId::parse(offset)) {
        return ScanStart{Kind::Offset, 0, id};
    }
    bool isNumber = false;
    const qint64 number = offset.toLongLong(&isNumber);
    return isNumber && number >= 0 ? Result<ScanStart>({Kind::Offset, number})
                                   : invalid("Give a number from 0, a message id, earliest or latest.",
                                             "--newest counts back from the end.");
}

ScanStart startOf(const ScanArguments& given, std::optional<std::int64_t> fromMs, bool follow)
{
    using Kind = ScanStart::Kind;
    if (given.newest) {
        return {Kind::Newest, *given.newest};
    }
    if (fromMs) {
        return {Kind::Time, *fromMs};
    }
    // From the end to the end there would be nothing to read.
    return given.offset.value_or(ScanStart{given.fromBeginning || !follow ? Kind::Beginning : Kind::End});
}

} // namespace

void ScanArguments::declare(Options& options, bool tails)
{
    Options::once(options.text("--topic", "name", topic, "The topic to read."));
    options.list("--include,--whitelist", "regex", include,
                 "Read the topics that match. Commas separate alternatives.");
    options.list("--exclude,--blacklist", "regex", exclude, "Leave out the topics that match.");
    options.list("--partition", "list", partitions, "Read only these partitions, such as 0,3,8-11.");
    Options::exclusive({options.flag("--from-beginning", fromBeginning,
                                     tails ? "Start at the oldest record. Default: at the end."
                                           : "Start at the oldest record, which is the default."),
                        options.parsed("--offset", "n", offset, parseOffset,
                                       "Start at this offset or Pulsar message id, or at earliest or latest."),
                        options.number("--newest", "n", newest, 1, limits::newestRecords,
                                       "Start at the newest n records of all partitions together."),
                        options.text("--from-time", "time", fromTime,
                                     "Only records of this time or later: ISO 8601, or milliseconds since 1970.")});
    auto* until = options.text("--to-time", "time", toTime, "Only records from before this time.");
    Options::needs(options.flag("--scan-to-end", scanToEnd,
                                "With --to-time: scan to the end of the log, to find out-of-order timestamps."),
                   until);
    options.flag("--utc", utc, "A time without a zone is in UTC. Default: local.");
    options.flag("--exit-at-end", exitAtEnd,
                 QString("Stop at the end offsets that the log had when the read began. ") +
                     (tails ? "Default: keep tailing." : "This command always stops there."));
    options.number("--max-messages", "n", maxMessages, 1, INT32_MAX, "Stop after this many records.");
    options.choice("--isolation-level", "level", isolation, {"read_committed", "read_uncommitted"},
                   tails ? "read_committed or read_uncommitted (the default)."
                         : "read_committed (the default) or read_uncommitted.");
    Options::once(
        options.text("--contains", "text", contains, "Only records with this text in the key, the value or a header."));
    Options::once(options.text("--regex", "regex", regex, "Like --contains, with a regular expression."));
    options.flag("--ignore-case", ignoreCase, "Ignore case in --contains and --regex.");
    auto* keyOption = Options::once(options.text("--key", "key", key, "Only records with this key."));
    auto* partitionerOption =
        options.parsed("--partitioner", "id", partitioner, findPartitioner,
                       "With --key: read only the partition that this partitioner chooses for the key.");
    Options::needs(partitionerOption, keyOption);
    Options::once(options.text("--header", "name[=value]", header, "Only records with this header."));
    options.list("--where", "condition", conditions,
                 "Only JSON values that meet this condition, such as '$.amount > 100'.");
    options.flag("--unreadable", unreadable,
                 "Select the records that the search cannot decode, instead of the matches.");
    options.flag("--latest-per-key", latestOfEachKey,
                 "Only the last record of each key in the range, if that matches.");
    formats.declare(options);
}

Result<ScanRequest> ScanArguments::request(bool tails) const
{
    const auto from = timeOf(fromTime, *this);
    const auto until = timeOf(toTime, *this);
    const auto listed = parsePartitions(partitions.join(','));
    const auto chosenFormats = formats.formats();
    const Query query{contains, regex, ignoreCase, key, header, JsonFilter::allOf(conditions), unreadable};
    if (const auto error = firstError(from, until, listed, chosenFormats, Matcher::compile(query))) {
        return Failure(*error);
    }
    if (topic.isEmpty() == (include.isEmpty() && exclude.isEmpty())) {
        return invalid("Give either --topic, or --include and --exclude.");
    }
    if (partitioner && !listed->isEmpty()) {
        return invalid("--partitioner cannot be combined with --partition.");
    }
    const bool follow = tails && !exitAtEnd && !toTime && !latestOfEachKey;
    return ScanRequest{.topics = {topic, anyOfList(include.join('|')), anyOfList(exclude.join('|'))},
                       .partitions = *listed,
                       .start = startOf(*this, *from, follow),
                       .follow = follow,
                       .untilMs = *until,
                       .scanToEnd = scanToEnd,
                       .maxMatches = maxMessages,
                       .isolation = static_cast<Isolation>(isolation.value_or(tails ? 1 : 0)),
                       .query = query,
                       .keyPartitioner = partitioner,
                       .formatsOf = [chosen = *chosenFormats](const QString&) { return chosen; },
                       .latestOfEachKey = latestOfEachKey};
}

} // namespace topicscope::cli
