#include "models/formats/registry_client.h"

#include "models/base/bytes.h"
#include "models/base/clock.h"

namespace topicscope {
namespace {

using namespace std::chrono_literals;

/// As many as Confluent's client makes by default.
constexpr int mostRegistryRetries = 3;

Result<Json> registryAnswer(const HttpReply& reply, const RegistryClient::Request& request, const QUrl& address)
{
    auto json = reply.status == 204 ? Json() : Json::parse(reply.body);
    if (reply.status / 100 == 2 && json) {
        return json;
    }
    Error error{.detail = QString("HTTP %1 %2")
                              .arg(reply.status)
                              .arg(json ? toText(json->textOf("message")).left(2000) : "")
                              .trimmed()};
    if (reply.status == 404 && json) {
        error.kind = ErrorKind::NotFound;
        error.summary = QString("The schema registry has no %1.").arg(request.what);
    } else if (reply.status == 401 || reply.status == 403) {
        error.kind = ErrorKind::NotAuthorized;
        error.summary = QString("The schema registry refuses access to %1.").arg(request.what);
        error.advice = "Check the registry's user name and password, or its token.";
    } else if (QList<long>{408, 429, 500, 502, 503, 504}.contains(reply.status)) {
        error.summary = QString("The schema registry is busy or failing, and gave no answer on %1.").arg(request.what);
        error.temporary = true;
        error.inconclusive = reply.status != 429;
    } else if (reply.status / 100 == 4 && json) {
        error.kind = ErrorKind::InvalidConfig;
        error.summary = QString("The schema registry refuses the request on %1.").arg(request.what);
    } else {
        error.kind = ErrorKind::WrongProtocol;
        error.summary = QString("%1 does not seem to be a schema registry.").arg(address.toString());
        error.advice = "Check the address, and its path.";
    }
    return Failure(error);
}

} // namespace

QString RegistryClient::contextOf(const QString& subject)
{
    return subject.startsWith(":.") ? subject.left(subject.indexOf(':', 1) + 1) : QString();
}

QString RegistryClient::subjectPath(const QString& subject)
{
    return "/subjects/" + QUrl::toPercentEncoding(subject);
}

QString RegistryClient::versionPath(const QString& subject, int version)
{
    return subjectPath(subject) + "/versions/" + (version > 0 ? QString::number(version) : "latest");
}

Result<Json> RegistryClient::tryEachAddress(const Request& request, std::chrono::seconds timeout,
                                            const std::stop_token& stop) const
{
    thread_local HttpClient http;
    Result<Json> answer;
    const qsizetype first = m_current;
    for (qsizetype tried = 0; tried < m_addresses.size(); ++tried) {
        const qsizetype index = (first + tried) % m_addresses.size();
        const QUrl& address = m_addresses[index];
        auto reply = http.send({.url = QUrl::fromEncoded(address.toEncoded() + request.path.toUtf8()),
                                .method = request.method,
                                .body = QByteArray::fromStdString(request.body ? request.body->compact() : ""),
                                .timeout = timeout,
                                .mostMebibytes = 64,
                                .contentType = "application/vnd.schemaregistry.v1+json"},
                               m_access, stop);
        if (!reply && !stop.stop_requested()) {
            reply.error().summary.prepend("The schema registry cannot be reached. ");
            // A time-out has cost enough time already.
            reply.error().temporary = reply.error().kind == ErrorKind::Unreachable;
        }
        answer = reply.and_then([&](const HttpReply& got) { return registryAnswer(got, request, address); });
        const bool answered =
            answer || (reply && !answer.error().temporary && answer.error().kind != ErrorKind::WrongProtocol);
        if (answered || stop.stop_requested() || (!request.repeatable && answer.error().leavesDoubt())) {
            m_current = index;
            break;
        }
    }
    return answer;
}

Result<Json> RegistryClient::call(const Request& request, const std::stop_token& stop) const
{
    auto answer = tryEachAddress(request, 10s, stop);
    for (int retry = 0; retry < mostRegistryRetries && request.repeatable && !answer && answer.error().temporary;
         ++retry) {
        if (!sleepUntil(Clock::now() + 200ms * (1 << retry), stop)) {
            break;
        }
        answer = tryEachAddress(request, 10s, stop);
    }
    return answer;
}

Result<Json> RegistryClient::getWithFallback(const QString& path, const QString& fallbackPath, const QString& what,
                                             const std::stop_token& stop) const
{
    auto answer = call({path, what}, stop);
    // An account may be allowed to read a schema under another subject than the one that was guessed.
    const bool missed =
        !answer && (answer.error().kind == ErrorKind::NotFound || answer.error().kind == ErrorKind::NotAuthorized);
    return missed ? call({fallbackPath, what}, stop) : answer;
}

Result<Json> RegistryClient::getUnderSubject(const QString& path, const QString& subject, const QString& what,
                                             const std::stop_token& stop) const
{
    const auto under = [&](const QString& name) { return path + "?subject=" + QUrl::toPercentEncoding(name); };
    // In another context, the same id is another schema.
    const QString context = contextOf(subject);
    return getWithFallback(under(subject), context.isEmpty() ? path : under(context), what, stop);
}

Result<> RegistryClient::check(const std::stop_token& stop) const
{
    return tryEachAddress({"/subjects", "list of subjects at that address"}, 3s, stop).map([](const Json&) {});
}

} // namespace topicscope
