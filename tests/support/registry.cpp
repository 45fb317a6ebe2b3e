#include "tests/support/registry.h"

#include <QJsonDocument>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QTest>

namespace topicscope::test {

RealRegistry::RealRegistry()
{
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.start(SOURCE_DIR "/tests/support/registry.sh", QStringList());
    QString log;
    const auto answers = [&] {
        const QString host = QRegularExpression(R"(Listening on: (http://127\.0\.0\.1:\d+)\s)")
                                 .match(log += m_process.readAll())
                                 .captured(1);
        m_address = host + "/apis/ccompat/v6";
        return !host.isEmpty() && ask("/subjects").isArray();
    };
    if (!QTest::qWaitFor(answers, 260'000)) {
        qFatal("The registry did not start: %s", qPrintable(log));
    }
}

QJsonValue RealRegistry::ask(const QString& path, const QJsonObject& body) const
{
    QNetworkAccessManager network;
    network.setProxy(QNetworkProxy::NoProxy);
    QNetworkRequest request(m_address + path);
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/vnd.schemaregistry.v1+json");
    QNetworkReply* reply = body.isEmpty() ? network.get(request) : network.post(request, QJsonDocument(body).toJson());
    if (!QTest::qWaitFor([&] { return reply->isFinished(); }, 60'000)) {
        qFatal("The registry did not answer on %s", qPrintable(path));
    }
    return QJsonDocument::fromJson('[' + reply->readAll() + ']')[0];
}

int RealRegistry::publish(const QString& subject, const QByteArray& schema, const QString& type,
                          const QJsonArray& references) const
{
    const QJsonValue answer = ask("/subjects/" + subject + "/versions",
                                  {{"schema", QString(schema)}, {"schemaType", type}, {"references", references}});
    if (answer["id"].toInt() == 0) {
        qFatal("%s was not registered: %s", qPrintable(subject), QJsonDocument(answer.toObject()).toJson().constData());
    }
    return answer["id"].toInt();
}

void RealRegistry::stop()
{
    m_process.kill();
    m_process.waitForFinished();
}

void RegistryStub::add(int id, const QByteArray& schema, const QString& type)
{
    replies["/schemas/ids/" + QString::number(id)] = {{"schema", QString(schema)}, {"schemaType", type}};
}

Reply RegistryStub::answer(const QByteArray& request)
{
    requests.append(request);
    const QString target = QUrl::fromPercentEncoding(request.split(' ').value(1));
    if (target.endsWith("/subjects")) {
        return {200, "[]"};
    }
    if (!failures.isEmpty()) {
        return {failures.takeFirst(), "{}"};
    }
    const QJsonObject reply = replies.value(target, replies.value(target.section('?', 0, 0)));
    return {reply.isEmpty() ? 404 : 200, QJsonDocument(reply).toJson()};
}

} // namespace topicscope::test
