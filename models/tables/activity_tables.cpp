#include "models/tables/activity_tables.h"

#include <QSet>

#include <ranges>

namespace topicscope {

namespace {

Tone toneOf(ChangeOutcome outcome)
{
    switch (outcome) {
    case ChangeOutcome::Done:
        return Tone::Good;
    case ChangeOutcome::Failed:
        return Tone::Bad;
    case ChangeOutcome::Blocked:
        return Tone::Muted;
    case ChangeOutcome::Unknown:
    case ChangeOutcome::Partial:
        break;
    }
    return Tone::Warning;
}

Tone toneOf(JobState state)
{
    switch (state) {
    case JobState::Done:
        return Tone::Good;
    case JobState::Failed:
        return Tone::Bad;
    case JobState::Incomplete:
        return Tone::Warning;
    case JobState::Stopped:
        return Tone::Muted;
    case JobState::Running:
    case JobState::Stopping:
        break;
    }
    return Tone::Normal;
}

QString detailOf(const Activity& activity, const Gate& gate)
{
    if (!activity.finished) {
        return gate.inProgress(activity.id)
                   ? ""
                   : "No outcome was logged. Topicscope was closed during the change, or the change is still running.";
    }
    if (activity.outcome == ChangeOutcome::Blocked && activity.detail.isEmpty()) {
        return "The connection is read-only.";
    }
    if (!activity.detail.isEmpty() || activity.values.empty()) {
        return activity.detail;
    }
    constexpr size_t mostNamed = 3;
    QStringList named;
    for (const ValueChange& value : activity.values | std::views::take(mostNamed)) {
        named.append(value.item + " = " + value.before.value_or("none"));
    }
    return "Before: " + named.join(", ") + (activity.values.size() > mostNamed ? ", …" : "");
}

Cell valueCell(const std::optional<QString>& value)
{
    return value ? Cell{*value, Tone::Normal, *value} : Cell{"none", Tone::Muted};
}

Cell jobStateCell(const JobRow& row)
{
    const QString& name = jobStateNames[static_cast<int>(row.state)];
    if (row.state == JobState::Running && !std::isnan(row.progress)) {
        return {.text = name + ", " + format::percent(row.progress), .bar = row.progress};
    }
    return {name, toneOf(row.state)};
}

QString startText(const QDateTime& time)
{
    return time.toLocalTime().toString("yyyy-MM-dd HH:mm:ss");
}

} // namespace

std::vector<Column<Activity>> activityColumns(const Gate& gate)
{
    using Row = Activity;
    const auto outcomeCell = [&gate](const Row& row) {
        if (!row.finished && gate.inProgress(row.id)) {
            return Cell{"in progress"};
        }
        return Cell{outcomeNames[static_cast<int>(row.outcome)], toneOf(row.outcome)};
    };
    return {
        {"Time", 19, [](const Row& row) { return Cell{startText(row.time)}; }},
        {"Connection", 16,
         [](const Row& row) { return Cell{row.connection, Tone::Normal, row.servers + '\n' + row.login}; }},
        sentenceColumn<Row>("Change", -36, &Row::action),
        {"Outcome", 16, outcomeCell},
        sentenceColumn<Row>("Detail", -30, [&gate](const Row& row) { return detailOf(row, gate); }),
    };
}

std::function<bool(const Activity&)> clusterFilter(const Profile& profile, const Metadata& metadata)
{
    // A tunnel at the end of a list applies to each of its addresses.
    const auto addressesIn = [](const QString& list) {
        QStringList addresses = list.section(" via ", 0, 0).toLower().remove(' ').split(',', Qt::SkipEmptyParts);
        for (QString& address : addresses) {
            address += ' ' + list.section(" via ", 1);
        }
        return QSet<QString>(addresses.begin(), addresses.end());
    };
    QSet<QString> known = addressesIn(profile.serversWithTunnel());
    for (const Broker& broker : metadata.brokers) {
        known += addressesIn(profile.withTunnel(broker.address()));
    }
    return [=, name = profile.name, clusterId = metadata.clusterId](const Activity& activity) {
        return activity.servers.isEmpty() || activity.connection == name ||
               (!clusterId.isEmpty() && activity.clusterId == clusterId) ||
               known.intersects(addressesIn(activity.servers));
    };
}

QString activityText(const Activity& activity, const Gate& gate)
{
    constexpr qsizetype longestAction = 400;
    const QString action = activity.action.left(longestAction) + (activity.action.size() > longestAction ? "…" : "");
    QStringList lines{action, detailOf(activity, gate)};
    if (activity.valuesLeftOut > 0) {
        lines.append(QString("Only the first %1 old values were logged, and %2 more were left out.")
                         .arg(format::count(std::ssize(activity.values)), format::count(activity.valuesLeftOut)));
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

std::vector<ValueRow> valueRows(const Activity& activity)
{
    std::vector<ValueRow> rows;
    rows.reserve(activity.values.size());
    for (const ValueChange& value : activity.values) {
        rows.push_back({value});
    }
    return rows;
}

std::vector<Column<ValueRow>> valueColumns()
{
    using Row = ValueRow;
    return {
        textColumn<Row>("Item", -24, &Row::item),
        {"Old value", -20, [](const Row& row) { return valueCell(row.before); }},
        {"New value", -20, [](const Row& row) { return valueCell(row.after); }},
    };
}

std::vector<JobRow> jobRows(const Jobs& jobs)
{
    std::vector<JobRow> rows;
    for (const Job& job : std::views::reverse(jobs.all())) {
        rows.push_back({job.id(), job.startedMs(), job.title(), job.state(), job.progress(), job.text()});
    }
    return rows;
}

std::vector<Column<JobRow>> jobColumns()
{
    using Row = JobRow;
    return {
        {"Started", 19, [](const Row& row) { return Cell{startText(QDateTime::fromMSecsSinceEpoch(row.startedMs))}; }},
        textColumn<Row>("Job", -26, &Row::title),
        {"State", 16, jobStateCell},
        sentenceColumn<Row>("Detail", -46, [](const Row& row) { return row.text.simplified(); }),
    };
}

} // namespace topicscope
