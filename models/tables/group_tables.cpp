#include "models/tables/group_tables.h"

namespace topicscope {
namespace {

template <class Row>
Column<Row> paceColumn(double Pace::* rate)
{
    return {{},
            9,
            [rate](const Row& row) {
                if (!row.pace.complete && !std::isnan(row.pace.*rate)) {
                    return Cell{"≥ " + format::rate(row.pace.*rate), Tone::Warning,
                                "Leaves out the partitions that could not be read."};
                }
                return Cell{format::rate(row.pace.*rate), row.pace.*rate > 0 ? Tone::Normal : Tone::Muted};
            },
            [rate](const Row& row) { return row.pace.*rate; }};
}

template <class Row>
Column<Row> lagTimeColumn()
{
    return {
        {},
        10,
        [](const Row& row) { return Cell{row.lagTime.text(), row.lagTime.seconds > 0 ? Tone::Normal : Tone::Muted}; },
        [](const Row& row) { return row.lagTime.figure(); }};
}

double numberOf(const LagTotal& total)
{
    return total.known > 0 ? static_cast<double>(total.sum) : unknownNumber;
}

Cell totalCell(const LagTotal& total)
{
    if (!total.complete()) {
        return {total.text(), Tone::Warning,
                QString("Leaves out %1 whose committed offset is missing, is out of range or could not be read.")
                    .arg(format::counted(total.holes, "partition"))};
    }
    if (total.sum > 0 && total.sum == total.maybeMarkers) {
        return {total.text() + " (marker?)", Tone::Muted, markerExplanation};
    }
    return {total.text(), total.known > 0 ? Tone::Normal : Tone::Muted};
}

Cell outlookCell(const GroupRow& row)
{
    if (row.age.late() && !row.error) {
        return {"read " + row.age.text(), Tone::Muted, "These figures are not current."};
    }
    if (row.stall != Stall::None) {
        return {row.stall == Stall::Stuck ? "▲ stuck" : "▲ open transaction", Tone::Warning};
    }
    if (row.keepsRebalancing) {
        return {"▲ keeps rebalancing", Tone::Warning};
    }
    const Outlook outlook = Outlook::of(row.lag, row.pace);
    if (outlook.kind < Outlook::Kind::Steady) {
        return {outlook.text(), outlook.kind == Outlook::Kind::CatchingUp ? Tone::Normal : Tone::Muted};
    }
    const bool stalled = outlook.kind == Outlook::Kind::Stalled;
    if (stalled && row.betweenCommits) {
        return {"between commits", Tone::Muted, "The group commits rarely, and has not missed a commit."};
    }
    if (stalled && !row.active) {
        return {"no consumers", Tone::Muted};
    }
    return {"▲ " + (stalled && row.kind == GroupKind::Subscription ? "no acks" : outlook.text()), Tone::Warning};
}

Cell groupStateCell(const GroupRow& row)
{
    if (row.error) {
        return {"✖ error", Tone::Bad, row.error->text()};
    }
    return {row.state, row.active ? Tone::Normal : Tone::Muted, row.state};
}

Cell assignmentCell(const QString& text, const QString& whenEmpty)
{
    return text.isEmpty() ? Cell{whenEmpty, Tone::Muted} : Cell{text, Tone::Normal, text};
}

Cell readerCell(const LagRow& row)
{
    if (!row.groupRead) {
        return {format::unknown, Tone::Muted};
    }
    if (!row.lag.member) {
        return {"unassigned", Tone::Muted};
    }
    if (row.lag.cursor) {
        return {row.lag.readers > 1 ? QString("shared by %1").arg(row.lag.readers) : row.member.id};
    }
    return {row.member.clientId + " …" + row.member.id.right(4), Tone::Normal,
            row.member.id + "\non " + row.member.host};
}

Cell lagCell(const LagRow& row)
{
    const PartitionLag& partition = row.lag;
    if (const auto lag = partition.lag(); lag && row.stall != Stall::None) {
        return {format::count(*lag) + (row.stall == Stall::Stuck ? " (stuck)" : " (transaction)"),
                Tone::Warning,
                {},
                static_cast<double>(*lag) / row.most};
    }
    if (const auto lag = partition.lag()) {
        return {format::count(*lag) + (partition.maybeMarker() ? " (marker?)" : ""),
                *lag > 1 ? Tone::Normal : Tone::Muted, partition.explanation(),
                *lag > 1 ? static_cast<double>(*lag) / row.most : unknownNumber};
    }
    return {lagStatusTitles[static_cast<int>(partition.status)], partition.isHole() ? Tone::Warning : Tone::Muted,
            partition.explanation()};
}

} // namespace

std::vector<GroupRow> groupRows(const GroupPoller& poller, const QString& topic)
{
    std::vector<GroupRow> rows;
    for (const auto& [name, watched] : poller.groups()) {
        const Group& group = watched.lag.group;
        const Age age = poller.ageOf(watched);
        if (const QStringList topics = watched.lag.topics(); topic.isEmpty() || topics.contains(topic)) {
            rows.push_back({name, group.state, group.protocol, group.active, watched.read, watched.lag.error,
                            static_cast<int>(group.members.size()), topics, watched.lag.total(topic),
                            age.late() ? Pace() : watched.history.pace(topic), group.localName, group.kind, age,
                            watched.progress.lagTime(topic), watched.progress.stall(topic),
                            watched.progress.keepsRebalancing(), watched.progress.isBetweenCommits()});
        }
    }
    return rows;
}

std::vector<Column<GroupRow>> groupColumns(bool withTopics, const Dialect& dialect)
{
    using Row = GroupRow;
    const auto nameCell = [](const Row& row) {
        return Cell{row.kind == GroupKind::Subscription ? row.localName : row.name, Tone::Normal, row.name};
    };
    const auto topics = [](const Row& row) {
        return row.topics.size() == 1 ? shortName(row.topics[0]) : row.topics.join(", ");
    };
    const auto lagOfGroup = [](const Row& row) {
        Cell cell = row.read ? totalCell(row.lag) : Cell{"…", Tone::Muted};
        // The outlook column shows the age, so a stale lag is only muted.
        cell.tone = row.age.late() ? Tone::Muted : cell.tone;
        return cell;
    };
    const auto urgency = [](const Row& row) {
        const Outlook outlook = Outlook::of(row.lag, row.pace);
        return static_cast<int>(row.stall) * 1e14 + static_cast<int>(outlook.kind) * 1e12 +
               std::fmax(outlook.seconds, 0);
    };
    const ColumnCatalog<Row> catalog{
        {Field::Name, {{}, -18, nameCell}},
        {Field::State, {{}, -8, groupStateCell}},
        {Field::Protocol, textColumn<Row>({}, -8, &Row::protocol)},
        {Field::Members,
         countColumn<Row>({}, 8, [](const Row& row) { return row.read && !row.error ? row.members : -1; })},
        {Field::Topic, textColumn<Row>({}, -10, topics)},
        {Field::Lag, {{}, -11, lagOfGroup, [](const Row& row) { return numberOf(row.lag); }}},
        {Field::LagTime, lagTimeColumn<Row>()},
        {Field::ConsumeRate, paceColumn<Row>(&Pace::consume)},
        {Field::ProduceRate, paceColumn<Row>(&Pace::produce)},
        {Field::Outlook, {.width = -12, .cell = outlookCell, .number = urgency, .align = Qt::AlignLeft}},
    };
    std::vector<ColumnChoice> choices = dialect.columns(TableKind::Groups);
    std::erase_if(choices, [&](const ColumnChoice& choice) { return !withTopics && choice.field == Field::Topic; });
    return chosenColumns(choices, catalog);
}

std::vector<LagRow> lagRows(const WatchedGroup& group, const QString& topic, const Age& age)
{
    std::vector<LagRow> rows;
    double most = 0;
    for (const PartitionLag& partition : group.lag.partitions) {
        if (topic.isEmpty() || partition.place.topic == topic) {
            rows.push_back({.lag = partition,
                            .pace = age.late() ? Pace() : group.history.pace(partition.place),
                            .groupRead = !group.lag.error,
                            .lagTime = {group.progress.lagSeconds(partition.place)},
                            .stall = group.progress.stall(partition.place)});
            if (partition.member) {
                const GroupMember& member = group.lag.group.members[*partition.member];
                rows.back().member = {member.id, member.clientId, member.host};
            }
            most = std::max<double>(most, partition.lag().value_or(0));
        }
    }
    for (LagRow& row : rows) {
        row.most = most;
    }
    return rows;
}

std::vector<Column<LagRow>> lagColumns(const Dialect& dialect)
{
    using Row = LagRow;
    const ColumnCatalog<Row> catalog{
        {Field::Topic, textColumn<Row>({}, -12, [](const Row& row) { return row.lag.place.topic; })},
        {Field::Partition, partitionColumn<Row>([](const Row& row) { return row.lag.place.partition; })},
        {Field::Committed, countColumn<Row>({}, -9, [](const Row& row) { return row.lag.committed; })},
        {Field::End, countColumn<Row>({}, -9, [](const Row& row) { return row.lag.end; })},
        {Field::Cursor,
         textColumn<Row>({}, 18,
                         [](const Row& row) { return row.lag.cursor ? row.lag.cursor->text() : format::unknown; })},
        {Field::Lag,
         {{}, -12, lagCell, [](const Row& row) { return static_cast<double>(row.lag.lag().value_or(-1)); }}},
        {Field::LagTime, lagTimeColumn<Row>()},
        {Field::ConsumeRate, paceColumn<Row>(&Pace::consume)},
        {Field::ProduceRate, paceColumn<Row>(&Pace::produce)},
        {Field::Member, {{}, -12, readerCell}},
    };
    return chosenColumns(dialect.columns(TableKind::Lags), catalog);
}

std::vector<MemberRow> memberRows(const GroupLag& lag)
{
    std::vector<MemberRow> rows;
    rows.reserve(lag.group.members.size());
    for (const GroupMember& member : lag.group.members) {
        rows.push_back({member});
    }
    for (const PartitionLag& partition : lag.partitions) {
        if (partition.member) {
            rows[*partition.member].lag.add(partition);
        }
    }
    return rows;
}

std::vector<Column<MemberRow>> memberColumns(const Dialect& dialect)
{
    using Row = MemberRow;
    const auto memberCell = [](const Row& row) {
        const GroupMember& member = row.member;
        return Cell{member.instanceId.isEmpty() ? member.id : member.instanceId + " (static)", Tone::Normal, member.id};
    };
    const auto partitionsCell = [](const Row& row) {
        return assignmentCell(assignmentText(row.member.assignment).section(": ", -1), "standing by");
    };
    const auto hashRangesCell = [](const Row& row) {
        const QString text = hashRangesText(row.member);
        return Cell{text.section(": ", 0, 0), Tone::Normal, text};
    };
    const ColumnCatalog<Row> catalog{
        {Field::Member, {{}, -20, memberCell}},
        {Field::Client, textColumn<Row>({}, -14, [](const Row& row) { return row.member.clientId; })},
        {Field::Host, textColumn<Row>({}, 16, [](const Row& row) { return row.member.host; })},
        {Field::Lag,
         {{},
          21,
          [](const Row& row) { return row.member.assignment.empty() ? Cell() : totalCell(row.lag); },
          [](const Row& row) { return numberOf(row.lag); }}},
        {Field::Assignment,
         {{}, -20, [](const Row& row) { return assignmentCell(assignmentText(row.member.assignment), "none"); }}},
        {Field::Unacknowledged,
         countColumn<Row>({}, 15, [](const Row& row) { return row.member.unacknowledged.value_or(-1); })},
        {Field::Partitions, {{}, 20, partitionsCell}},
        {Field::HashRanges, {{}, -30, hashRangesCell}},
    };
    return chosenColumns(dialect.columns(TableKind::Members), catalog);
}

std::vector<Column<ResetRow>> resetColumns(const Dialect& dialect)
{
    using Row = ResetRow;
    const auto before = [](const Row& row) { return row.step.current.value_or(unknownOffset); };
    const auto after = [](const Row& row) { return row.step.target.value_or(unknownOffset); };
    const auto readBack = [](const Row& row) {
        return row.step.readBack.value_or(unknownOffset).value_or(unknownOffset);
    };
    const auto lagAt = [](const Row& row, std::int64_t offset) {
        return offset < 0 ? offset : std::max<std::int64_t>(row.step.end - offset, 0);
    };
    const auto beforeCell = [](const Row& row) {
        return row.step.current ? Cell{format::count(*row.step.current)} : Cell{"no commit", Tone::Muted};
    };
    const auto noteCell = [](const Row& row) {
        return Cell{row.step.remark(), row.step.failed() ? Tone::Bad : Tone::Muted, row.step.remark()};
    };
    const ColumnCatalog<Row> catalog{
        {Field::Topic, textColumn<Row>({}, -10, [](const Row& row) { return row.step.place.topic; })},
        {Field::Partition, partitionColumn<Row>([](const Row& row) { return row.step.place.partition; })},
        {Field::OffsetBefore, {{}, 13, beforeCell, before}},
        {Field::OffsetAfter, countColumn<Row>({}, 13, after)},
        {Field::OffsetReadBack, countColumn<Row>({}, 13, readBack)},
        {Field::LagBefore,
         countColumn<Row>({}, 13,
                          [=](const Row& row) { return lagAt(row, before(row)) - row.step.acknowledgedAhead; })},
        {Field::LagAfter, countColumn<Row>({}, 12, [=](const Row& row) { return lagAt(row, after(row)); })},
        {Field::LagReadBack, countColumn<Row>({}, 13, [=](const Row& row) { return lagAt(row, readBack(row)); })},
        {Field::Note, {{}, -22, noteCell}},
    };
    return chosenColumns(dialect.columns(TableKind::Reset), catalog);
}

} // namespace topicscope
