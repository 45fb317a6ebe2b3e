#include "tests/support/kafka_clients.h"
#include "tests/support/wire_messages.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

using namespace topicscope;
using namespace topicscope::kafka::wire;
using namespace topicscope::test;

namespace {

/// A message's fields in one version, a line each, such as "Topics.Name string".
struct Layout {
    QStringList fields;
    /// Of these two, a declaration may have fewer than the specification.
    QStringList tagged;
    QStringList nullable;
};

template <class Value>
void describe(const QString& path, const QString& prefix, int tag, int version, Layout& layout)
{
    const auto add = [&](const QString& type) {
        tag < 0 ? layout.fields.append(path + ' ' + prefix + type)
                : layout.tagged.append(QString("%1 %2%3 #%4").arg(path, prefix, type).arg(tag));
    };
    if constexpr (isNullable<Value>) {
        layout.nullable.append(path);
        describe<typename Value::value_type>(path, prefix, tag, version, layout);
    } else if constexpr (isArray<Value>) {
        describe<typename Value::value_type>(path, "[]", tag, version, layout);
    } else if constexpr (std::is_integral_v<Value>) {
        add(std::is_same_v<Value, bool> ? "bool"
                                        : QString(std::is_signed_v<Value> ? "int%1" : "uint%1").arg(8 * sizeof(Value)));
    } else if constexpr (std::is_same_v<Value, double>) {
        add("float64");
    } else if constexpr (std::is_same_v<Value, std::string> || std::is_same_v<Value, Uuid>) {
        add(std::is_same_v<Value, Uuid> ? "uuid" : "string");
    } else if constexpr (std::is_same_v<Value, Blob> || std::is_same_v<Value, Records>) {
        add(std::is_same_v<Value, Blob> ? "bytes" : "records");
    } else {
        add("struct");
        const auto visit = [&]<class Member>(const char* name, Member& /*member*/, Presence presence = {}) {
            if (presence.in(version)) {
                describe<Member>(path + '.' + name, "", presence.tag < 0 ? tag : presence.tag, version, layout);
            }
        };
        Value().fields(visit);
    }
}

/// The text is such as "3+", "0-12", "2" or "none".
bool within(const QJsonValue& versions, int version)
{
    const auto match = QRegularExpression(R"(^(\d+)(?:(\+)|-(\d+))?$)").match(versions.toString());
    return match.hasMatch() && version >= match.captured(1).toInt() &&
           (match.captured(2) == "+" || version <= match.captured(match.lastCapturedIndex()).toInt());
}

void describe(const QJsonObject& spec, const QJsonObject& field, const QString& path, int tag, int version,
              Layout& layout)
{
    QString type = field["type"].toString();
    QJsonArray members = field["fields"].toArray();
    for (const QJsonValue common : spec["commonStructs"].toArray()) {
        members = common["name"] == QString(type).remove("[]") ? common["fields"].toArray() : members;
    }
    if (!members.isEmpty()) {
        type = type.startsWith("[]") ? "[]struct" : "struct";
    }
    tag < 0 ? layout.fields.append(path + ' ' + type)
            : layout.tagged.append(QString("%1 %2 #%3").arg(path, type).arg(tag));
    if (within(field["nullableVersions"], version)) {
        layout.nullable.append(path);
    }
    for (const QJsonValue member : members) {
        if (within(member["versions"], version)) {
            describe(spec, member.toObject(), path + '.' + member["name"].toString(),
                     member["tag"].isUndefined() ? tag : member["tag"].toVariant().toInt(), version, layout);
        }
    }
}

} // namespace

/// Compares each message's declaration with the specification in Kafka's own client jar.
class WireSpecTest : public QObject {
    Q_OBJECT

    QMap<QString, QJsonObject> m_specs;

    template <class Message>
    void compare(const QString& name, const Api& api)
    {
        const QJsonObject spec = m_specs.value(name);
        for (int version = api.lowest; version <= api.highest; ++version) {
            const QString where = QString("%1 v%2").arg(name).arg(version);
            QVERIFY2(within(spec["validVersions"], version), qPrintable(where));
            QVERIFY2(within(spec["flexibleVersions"], version) == (version >= api.flexibleFrom), qPrintable(where));
            Layout ours;
            Layout theirs;
            describe<Message>(where, "", -1, version, ours);
            describe(spec, spec, where, -1, version, theirs);
            QCOMPARE(ours.fields, theirs.fields);
            for (const QString& field : ours.tagged + ours.nullable) {
                QVERIFY2(theirs.tagged.contains(field) || theirs.nullable.contains(field), qPrintable(field));
            }
        }
    }

private slots:
    void initTestCase()
    {
        QStringList names{"ConsumerProtocolAssignment"};
        forEachRequest([&](const auto& request) {
            names << request.api.name + QString("Request") << request.api.name + QString("Response");
        });
        const QRegularExpression comments(R"(^\s*//.*$)", QRegularExpression::MultilineOption);
        for (QString text : realKafka(QStringList("specs") + names).out.split('\f', Qt::SkipEmptyParts)) {
            const QJsonObject spec = QJsonDocument::fromJson(text.remove(comments).toUtf8()).object();
            m_specs.insert(spec["name"].toString(), spec);
        }
        names.removeDuplicates();
        names.sort();
        QCOMPARE(m_specs.keys(), names);
    }

    void everyFieldListIsKafkas()
    {
        forEachRequest([this]<class Request>(const Request& /*request*/) {
            const QString name = Request::api.name;
            QCOMPARE(m_specs[name + "Request"]["apiKey"].toInt(), Request::api.key);
            compare<Request>(name + "Request", Request::api);
            compare<typename Request::Response>(name + "Response", Request::api);
        });
        compare<ConsumerProtocolAssignment>("ConsumerProtocolAssignment", {.lowest = 0, .highest = 3});
    }

    void noDeclaredRequestIsLeftOut()
    {
        qsizetype declared = 0;
        for (const QFileInfo& header : QDir(SOURCE_DIR "/models/kafka/wire").entryInfoList({"*.h"})) {
            declared += contentOf(header.filePath()).count("static constexpr Api api");
        }
        qsizetype listed = 0;
        forEachRequest([&](const auto&) { ++listed; });
        QCOMPARE(listed, declared);
    }
};

QTEST_GUILESS_MAIN(WireSpecTest)
#include "wire_spec_test.moc"
