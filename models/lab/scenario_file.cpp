#include "models/lab/scenario_file.h"

#include "models/base/files.h"
#include "models/cluster/limits.h"
#include "models/lab/sample_value.h"
#include "models/routing/partitioner.h"
#include "models/routing/readers.h"

#include <QDir>
#include <QJsonArray>

namespace topicscope {
namespace {

const JsonFormat scenarioFormat{"topicscope-scenario", 1, 64 << 20};
const QString examplesFolder = ":/scenarios";

/// Lists the file format's fields, for both reading and writing.
template <class Fields>
void describe(Fields& top, Scenario& scenario)
{
    top.text("title", scenario.title);
    top.text("notes", scenario.notes);
    top.text("tab", scenario.tab);
    top.number("partitions", scenario.partitions, 1, limits::partitions);
    top.texts("partitioners", scenario.partitioners);
    top.section("workload", [&workload = scenario.workload](Fields& fields) {
        fields.choice("keys", workload.pattern, keyPatternNames);
        fields.choice("encoding", workload.encoding, keyEncodingNames);
        fields.choice("empty_text", workload.emptyText, emptyTextNames);
        fields.text("template", workload.keyTemplate);
        fields.number("distinct_keys", workload.distinctKeys, 1, limits::workloadRecords);
        fields.number("zipf_exponent", workload.zipfExponent, 0, 5);
        fields.number("records", workload.records, 1, limits::workloadRecords);
        fields.number("value_bytes", workload.valueBytes, SampleStamp::bytes, limits::valueBytes);
        fields.number("rate", workload.rate, 1, limits::recordsPerSecond);
        fields.number("seed", workload.seed, 0, std::numeric_limits<int>::max());
        fields.text("pasted", workload.pasted);
        fields.text("file", workload.file);
        fields.text("column", workload.column);
        fields.text("sampled_topic", workload.sampledTopic);
        fields.keys("sampled_hex", workload.sampled);
    });
    top.section("producers", [&senders = scenario.senders](Fields& fields) {
        fields.number("count", senders.count, 1, limits::parallelism);
        fields.number("batch_size", senders.batchBytes, 1, limits::batchBytes);
        fields.number("linger_ms", senders.lingerMs, 0, limits::lingerMs);
    });
    top.section("flink", [&flink = scenario.flink](Fields& fields) {
        fields.text("partitioner", flink.partitioner);
        fields.number("parallelism", flink.parallelism, 1, limits::parallelism);
        fields.flag("keyed", flink.keyed);
        fields.number("added_partitions", flink.addedPartitions, 0, limits::partitions);
        fields.number("brokers", flink.brokers, 1, limits::parallelism);
    });
    top.section("script", [&script = scenario.script](Fields& fields) {
        fields.text("source", script.source);
        fields.text("value", script.value);
        fields.text("headers", script.headers);
    });
    top.section("readers", [&readers = scenario.readers](Fields& fields) {
        fields.text("partitioner", readers.partitioner);
        fields.text("assignment", readers.assignment);
        fields.number("count", readers.count, 1, limits::parallelism);
        fields.text("topic", readers.topic);
        fields.text("consumer_name", readers.consumerName);
        fields.number("max_parallelism", readers.maxParallelism, 1, 32'768);
    });
    top.section("run", [&run = scenario.run](Fields& fields) {
        fields.text("partitioner", run.partitioner);
        fields.flag("one_thread", run.oneThread);
        fields.flag("shared_producer", run.sharedProducer);
        fields.flag("separate_producers", run.separateProducers);
        fields.number("threads", run.threads, 2, limits::runThreads);
        fields.flag("paced", run.paced);
        fields.choice("until", run.bound, {"workload", "records", "seconds"});
        fields.number("records", run.records, 1, limits::runRecords);
        fields.number("seconds", run.seconds, 1, limits::runSeconds);
        for (auto setting = run.values.begin(); setting != run.values.end(); ++setting) {
            fields.text(setting.key(), setting.value());
        }
    });
}

struct Writer {
    QJsonObject object;

    void text(const QString& name, const QString& value) { object[name] = value; }
    void texts(const QString& name, const QStringList& values) { object[name] = QJsonArray::fromStringList(values); }
    void flag(const QString& name, bool value) { object[name] = value; }
    void number(const QString& name, double value, int, int) { object[name] = value; }
    void number(const QString& name, std::optional<int> value, int, int)
    {
        object[name] = value ? *value : QJsonValue();
    }
    void choice(const QString& name, auto value, const QStringList& names)
    {
        object[name] = names[static_cast<int>(value)];
    }

    void keys(const QString& name, const KeyList& keys)
    {
        QJsonArray array;
        for (const auto& key : keys) {
            array.append(key ? QJsonValue(QString(key->toHex())) : QJsonValue());
        }
        object[name] = array;
    }

    void section(const QString& name, const auto& describeSection)
    {
        Writer inner;
        describeSection(inner);
        object[name] = inner.object;
    }
};

/// Removes each field from the object once read, so that any remaining field is unknown.
struct Reader {
    QJsonObject object;
    QString prefix;
    QStringList& problems;

    /// `assign` returns whether the value was what `expected` says.
    void read(const QString& name, const QString& expected, const std::function<bool(const QJsonValue&)>& assign)
    {
        if (const QJsonValue value = object.take(name); !value.isUndefined() && !value.isNull() && !assign(value)) {
            problems.append(QString("\"%1%2\" must be %3.").arg(prefix, name, expected));
        }
    }

    void text(const QString& name, QString& target)
    {
        read(name, "text", [&](const QJsonValue& value) {
            target = value.toVariant().toString();
            return !value.isArray() && !value.isObject();
        });
    }

    void texts(const QString& name, QStringList& target)
    {
        read(name, "a list", [&](const QJsonValue& value) {
            target = value.toVariant().toStringList();
            return value.isArray();
        });
    }

    void flag(const QString& name, bool& target)
    {
        read(name, "true or false", [&](const QJsonValue& value) {
            target = value.toBool();
            return value.isBool();
        });
    }

    template <class Number>
    void number(const QString& name, Number& target, int least, int most)
    {
        constexpr bool whole = !std::is_same_v<Number, double>;
        read(name, QString("a %1number from %2 to %3").arg(whole ? "whole " : "").arg(least).arg(most),
             [&](const QJsonValue& value) {
                 const double given = whole ? value.toInt(-1) : value.toDouble(-1);
                 target = static_cast<std::conditional_t<whole, int, double>>(given);
                 return given >= least && given <= most;
             });
    }

    template <class Enum>
    void choice(const QString& name, Enum& target, const QStringList& names)
    {
        read(name, "one of " + names.join(", "), [&](const QJsonValue& value) {
            const auto index = names.indexOf(value.toString().toLower());
            target = static_cast<Enum>(std::max<qsizetype>(index, 0));
            return index >= 0;
        });
    }

    void keys(const QString& name, KeyList& target)
    {
        read(name, "a list of hex texts and nulls", [&](const QJsonValue& list) {
            for (const QJsonValue value : list.toArray()) {
                const auto key = encodeKey(value.toString().toStdString(), KeyEncoding::Hex);
                if (!key || !(value.isNull() || value.isString())) {
                    return false;
                }
                target.append(value.isNull() ? std::nullopt : std::optional(QByteArray::fromStdString(*key)));
            }
            return list.isArray();
        });
    }

    void section(const QString& name, const auto& describeSection)
    {
        read(name, "an object", [&](const QJsonValue& value) {
            Reader inner{value.toObject(), name + '.', problems};
            describeSection(inner);
            inner.finish();
            return value.isObject();
        });
    }

    void finish() const
    {
        for (const QString& name : object.keys()) {
            problems.append(QString("\"%1%2\" is not a field of a scenario.").arg(prefix, name));
        }
    }
};

/// Also normalises each partitioner id to the registry's spelling.
void checkNames(Scenario& scenario, QStringList& problems)
{
    const auto check = [&problems](QString& id) {
        if (const auto found = findPartitioner(id)) {
            id = (*found)->id;
        } else {
            problems.append(found.error().summary);
        }
    };
    std::ranges::for_each(scenario.partitioners, check);
    scenario.partitioners.removeDuplicates();
    check(scenario.flink.partitioner);
    for (QString* optional : {&scenario.readers.partitioner, &scenario.run.partitioner}) {
        if (!optional->isEmpty()) {
            check(*optional);
            if (!scenario.partitioners.contains(*optional)) {
                problems.append(QString("'%1' must also be in \"partitioners\".").arg(*optional));
            }
        }
    }
    if (!scenario.flink.partitioner.startsWith("flink-") || scenario.flink.partitioner == "flink-keyby") {
        problems.append("\"flink.partitioner\" must be one of a Flink sink.");
    }
    if (scenario.partitioners.size() > limits::comparedPartitioners) {
        problems.append(QString("At most %1 partitioners can be compared.").arg(limits::comparedPartitioners));
    }
    if (const auto rule = findReaderRule(scenario.readers.assignment); !rule) {
        problems.append(rule.error().summary);
    }
    if (!labTabNames.contains(scenario.tab)) {
        problems.append("\"tab\" must be one of " + labTabNames.join(", ") + '.');
    }
}

} // namespace

Result<Scenario> loadScenario(const QString& path)
{
    auto content = scenarioFormat.read(path);
    if (!content) {
        return Failure(content.error());
    }
    content->remove("format");
    content->remove("version");
    Scenario scenario;
    QStringList problems;
    Reader reader{*content, {}, problems};
    describe(reader, scenario);
    reader.finish();
    checkNames(scenario, problems);
    if (!problems.isEmpty()) {
        return fail(ErrorKind::Storage, QString("%1 is not a valid scenario.").arg(path),
                    problems.mid(0, 5).join('\n').left(1000));
    }
    if (!scenario.workload.file.isEmpty()) {
        scenario.workload.file = QDir::cleanPath(QFileInfo(path).absoluteDir().filePath(scenario.workload.file));
    }
    scenario.scriptAllowed = scenario.script.source == Script::example;
    return scenario;
}

Result<> saveScenario(const Scenario& scenario, const QString& path)
{
    Scenario saved = scenario;
    if (!saved.workload.file.isEmpty()) {
        saved.workload.file =
            QFileInfo(path).absoluteDir().relativeFilePath(QFileInfo(saved.workload.file).absoluteFilePath());
    }
    // Keys sampled from a real topic are saved only if the workload uses them.
    if (saved.workload.pattern != KeyPattern::Sampled) {
        saved.workload.sampled.clear();
        saved.workload.sampledTopic.clear();
    }
    Writer writer;
    describe(writer, saved);
    return scenarioFormat.write(path, writer.object);
}

QStringList exampleScenarios()
{
    QStringList paths;
    for (const QFileInfo& file : QDir(examplesFolder).entryInfoList(QDir::Files, QDir::Name)) {
        paths.append(file.filePath());
    }
    return paths;
}

} // namespace topicscope
